import { isDeepStrictEqual } from 'node:util';
import type { DeathReason } from '#broker/contract';
import type { Missing } from '../contract/index.ts';
import type { Check, Seen, Uses } from '../runner/seen.ts';
import type { Delivery, EventOf, MessageEventType, Trail } from '../runner/trail.ts';
import { missing } from './checks.ts';
import { about, placesOf, storyOf } from './story.ts';

type Condition = (message: Trail, seen: Seen) => boolean | Missing;

/** Picks the messages that a goal is about, by how they were published. */
export interface Origin {
  exchange?: string;
  key?: string | RegExp;
  /** A name must be among the queues that it reached, a list is exactly those, and a number says how many. */
  to?: string | readonly string[] | number | ((queues: string[]) => boolean);
  where?: Condition;
}

/** Finds one thing that happens to a message after a position, and returns the position at which it did. */
export interface Leg {
  find(message: Trail, after: number, seen: Seen): number | undefined;
  /** Says why the leg did not happen, where the message's own story would not. */
  whyNot?(message: Trail): Missing | undefined;
  /** The leg cannot happen without this queue. */
  queue?: string;
  needsConsumer?: boolean;
}

function hasKey({ key }: Origin, { summary: { routingKey } }: Trail): boolean {
  return key instanceof RegExp ? key.test(routingKey) : (key ?? routingKey) === routingKey;
}

function reaches({ to }: Origin, queues: string[]): boolean {
  if (to === undefined) return true;
  if (typeof to === 'function') return to(queues);
  if (typeof to === 'string') return queues.includes(to);
  return typeof to === 'number' ? queues.length === to : isDeepStrictEqual(queues.toSorted(), to.toSorted());
}

function fits(origin: Origin, message: Trail, seen: Seen): true | Missing {
  const { exchange, routingKey: key } = message.summary;
  const { queues } = message.published.route;
  const wanted = origin.exchange ?? exchange;
  if (wanted !== exchange) {
    if (exchange === '') return about(message, 'viaDefault', { wanted });
    return about(message, wanted === '' ? 'notViaDefault' : 'otherExchange', { exchange, wanted });
  }
  if (!hasKey(origin, message) || !reaches(origin, queues)) {
    const facts = { queues: queues.join(', ') };
    // Naming an empty key would blame it where it plays no part, as at a headers exchange.
    if (key === '' && origin.key === undefined)
      return about(message, queues.length > 0 ? 'reached' : 'reachedNone', facts);
    return missing(queues.length > 0 ? 'lastReached' : 'lastDropped', { key, ...facts });
  }
  return (origin.where?.(message, seen) ?? true) || about(message, 'otherKind');
}

/** Lists the messages of an origin, oldest first. Those that an earlier step left in a queue are among them. */
export function messagesFrom(origin: Origin, seen: Seen): Trail[] {
  return seen.messages.filter((message) => fits(origin, message, seen) === true);
}

function legsDone(message: Trail, legs: readonly Leg[], seen: Seen): number {
  let after: number | undefined = message.published.position;
  for (const [index, leg] of legs.entries()) {
    after = leg.find(message, after, seen);
    if (after === undefined) return index;
  }
  return legs.length;
}

function usesOf({ exchange, to }: Origin, legs: readonly Leg[]): Uses {
  const targets = typeof to === 'string' || typeof to === 'object' ? [to].flat() : [];
  return {
    exchange,
    targets,
    queues: legs.flatMap(({ queue }) => queue ?? []),
    consumed: legs.flatMap(({ queue, needsConsumer }) => (needsConsumer && queue) || []),
  };
}

/** Holds once `need` messages of the origin have each been through these legs, in this order. */
export function followAll(need: number, origin: Origin, ...legs: Leg[]): Check {
  const uses = usesOf(origin, legs);
  return (seen) => {
    const messages = messagesFrom(origin, seen).filter(({ isEarlier }) => !isEarlier || legs.length > 0);
    const progress = messages.map((message) => legsDone(message, legs, seen));
    const have = progress.filter((done) => done === legs.length).length;
    if (have >= need) return true;
    const mostDone = Math.max(...progress);
    const furthest = messages[progress.lastIndexOf(mostDone)];
    if (furthest && need > 1) return { ...missing('count', { have, need }), uses };
    if (furthest) return { ...(legs[mostDone]?.whyNot?.(furthest) ?? storyOf(furthest, seen)), uses };
    const sent = seen.messages.filter(({ isEarlier }) => !isEarlier);
    const last = sent.findLast((message) => !message.cause && hasKey(origin, message)) ?? sent.at(-1);
    const reason = last ? fits(origin, last, seen) : missing('nothingPublished');
    return reason === true || { ...reason, uses };
  };
}

/** Holds once one message of the origin has been through these legs. Until then it says how far the best one got. */
export function follow(origin: Origin, ...legs: Leg[]): Check {
  return followAll(1, origin, ...legs);
}

/** Accepts a message that was sent while the queue had no consumer. */
export function unattended(queue: string): Condition {
  return (message, seen) =>
    seen.consumersOf(queue, message.published.state).length === 0 || about(message, 'wasAttended', { queue });
}

/** Accepts a message that was sent after one of that origin. */
export function sentAfter(origin: Origin): Condition {
  // It is asked of every message, so the search is made once for each state of the vhost.
  const firstIds = new WeakMap<object, number>();
  return ({ id }, seen) => {
    const firstId = firstIds.get(seen.state) ?? messagesFrom(origin, seen)[0]?.id ?? Infinity;
    firstIds.set(seen.state, firstId);
    return firstId < id || (id === firstId && seen.messages.at(-1)?.id === id && missing('nothingSince'));
  };
}

/** Get in Manage delivers and settles too, but it is no consumer. */
function isByClient(each: EventOf, { deliveries }: Trail): boolean {
  return !('consumer' in each) || deliveries.some(({ consumer }) => consumer === each.consumer);
}

/** Makes a leg of any event. Without a queue, it may be in any. */
export function event<Type extends MessageEventType>(
  type: Type,
  queue?: string,
  matches: (event: EventOf<Type>, seen: Seen) => boolean = () => true,
): Leg {
  const isThere = (each: EventOf): boolean => queue === undefined || ('queue' in each && each.queue === queue);
  return {
    queue,
    find: (message, after, seen) =>
      message
        .eventsOf(type)
        .find((each) => each.position > after && isThere(each) && isByClient(each, message) && matches(each, seen))
        ?.position,
  };
}

export function delivered(queue?: string, matches?: (delivery: Delivery, seen: Seen) => boolean): Leg {
  return { ...event('delivered', queue, matches), needsConsumer: true };
}

export function acked(queue: string): Leg {
  return { ...event('acked', queue), needsConsumer: true };
}

/** A client is done with the message, whichever way it acknowledges. */
export function finished(queue: string): Leg {
  const ways = [acked(queue), delivered(queue, ({ autoAck }) => autoAck)];
  return {
    queue,
    needsConsumer: true,
    find: (...given) => ways.map((way) => way.find(...given)).find((position) => position !== undefined),
  };
}

export function requeued(queue: string, cause: 'nack' | 'closed'): Leg {
  return event('requeued', queue, (each) => each.cause === cause);
}

export function rejected(queue: string): Leg {
  return { ...event('rejected', queue), needsConsumer: true };
}

export function expired(queue: string): Leg {
  return event('expired', queue);
}

export function overflowed(queue: string): Leg {
  return event('discarded', queue, ({ reason }) => reason !== 'delivery_limit');
}

export function deadLettered(queue: string, to: string, reason: DeathReason): Leg {
  const leg = event('dead-lettered', queue, (each) => each.reason === reason && each.route.queues.includes(to));
  return { ...leg, queue: to };
}

export function confirmed(ack: boolean): Leg {
  return event('confirmed', undefined, (each) => each.ack === ack);
}

/** The vhost restarts, by the step's button or from Manage. */
export const restart: Leg = { find: (_, after, { restarts }) => restarts.find((position) => position > after) };

/** The consumer that was last given the message has since gone. */
export const consumerLeft: Leg = {
  find({ deliveries }, after, { state }) {
    const last = deliveries.at(-1);
    return last && !state.consumers.has(last.consumer) ? after : undefined;
  },
};

/** The message is ready in the queue now, so this is a path's last leg. */
export function waitingIn(queue: string): Leg {
  return {
    queue,
    find: (message, after, seen) =>
      placesOf(message, seen).some((place) => place.queue.name === queue && place.consumer === null)
        ? after
        : undefined,
  };
}

/** A consumer of the queue publishes something while it works on the message, such as a reply. */
export function produced(queue: string, effect: Origin = {}): Leg {
  return {
    queue,
    needsConsumer: true,
    find: ({ effects }, after, seen) =>
      effects.find(
        (each) =>
          each.published.position > after && each.cause?.delivery.queue === queue && fits(effect, each, seen) === true,
      )?.published.position,
    whyNot(message) {
      const queues = message.effects.findLast(({ cause }) => cause?.delivery.queue === queue)?.published.route.queues;
      if (!queues?.length || reaches(effect, queues)) return undefined;
      return about(message, 'resultElsewhere', { queues: queues.join(', ') });
    },
  };
}

/** All of these happen, in any order. */
export function inAnyOrder(...legs: Leg[]): Leg {
  return {
    find(...given) {
      const positions = legs.flatMap((leg) => leg.find(...given) ?? []);
      return positions.length === legs.length ? Math.max(...positions) : undefined;
    },
  };
}

/** Lists the first delivery of each of the origin's messages from a queue, in the order they were made. */
export function deliveryOrder(queue: string, origin: Origin, seen: Seen): { message: Trail; delivery: Delivery }[] {
  return messagesFrom(origin, seen)
    .flatMap((message) => {
      const delivery = message.deliveries.find((each) => each.queue === queue);
      return delivery ? { message, delivery } : [];
    })
    .sort((a, b) => a.delivery.position - b.delivery.position);
}

/** Judges how the origin's last `total` messages were split between the queue's consumers, largest share first. */
export function shares(queue: string, total: number, accepts: (split: number[]) => boolean, origin?: Origin): Check {
  const from = origin ?? { to: queue };
  const enough = followAll(total, from, delivered(queue));
  return (seen) => {
    const result = enough(seen);
    if (result !== true) return result;
    const counts = new Map<string, number>();
    for (const { delivery } of deliveryOrder(queue, from, seen).slice(-total))
      counts.set(delivery.consumer, (counts.get(delivery.consumer) ?? 0) + 1);
    const split = [...counts.values()].sort((a, b) => b - a);
    return accepts(split) || missing('shares', { split: split.join(', ') });
  };
}

/** Judges the order in which the queue handed out the origin's last `total` messages. */
export function order(queue: string, total: number, origin: Origin, accepts: (messages: Trail[]) => boolean): Check {
  const enough = followAll(total, origin, delivered(queue));
  return (seen) => {
    const result = enough(seen);
    if (result !== true) return result;
    const messages = deliveryOrder(queue, origin, seen)
      .slice(-total)
      .map(({ message }) => message);
    return accepts(messages) || missing('order', { order: messages.map(({ body }) => body).join(', ') });
  };
}

/** Judges whether the last `total` results in a queue came in the order in which their work was sent. */
export function resultOrder(queue: string, total: number, inOrder: boolean): Check {
  return (seen) => {
    const sources = messagesFrom({ to: queue }, seen)
      .flatMap(({ cause }) => cause?.trail ?? [])
      .slice(-total);
    if (sources.length < total) return missing('count', { have: sources.length, need: total });
    const sorted = sources.every(({ id }, index) => id >= (sources[index - 1]?.id ?? 0));
    return sorted === inOrder || missing('order', { order: sources.map(({ body }) => body).join(', ') });
  };
}
