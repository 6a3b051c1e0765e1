import type { Fate, MessageEvent, Route as RouteView } from '../../contract/index.ts';
import {
  type Entry,
  type Message,
  type Observer,
  owningVhost,
  type Publisher,
  type Queue,
  recordRoute,
  type Route,
  summaryOf,
  type Vhost,
  viewRoute,
} from '../../core/index.ts';
import { type ClientProfiles, pollerId } from '../clients.ts';
import type { Emit, Scope, Scopes } from '../scope.ts';
import { type Copy, MessageRecord } from './record.ts';
import { Allowance } from './sampler.ts';

/** What a publisher keeps at hand, so that sampling a message looks nothing up. */
interface Sampling {
  scope: Scope;
  allowance: Allowance;
}

const HTTP_CONSUMER = 'http';
/** Dead letters can multiply without end. Past this many copies of one message, further ones are only counted. */
const MOST_COPIES_FOLLOWED = 500;

export function consumerIdOf(queue: Queue, { consumer, session }: Entry): string {
  if (consumer) return String(consumer.id);
  return session ? pollerId(session, queue) : HTTP_CONSUMER;
}

export function holderName(profiles: ClientProfiles, { session }: Entry): string {
  return session ? profiles.of(session.client).view.name : 'HTTP API';
}

/** A queue counts even if it was then taken off the route. */
export function matchedQueue({ hops }: Route): boolean {
  return hops.some(({ matched }) => matched.some(({ destination }) => destination.kind === 'queue'));
}

/** It gives out the trace ids, and runs for every message. */
export function sampling(scopes: Scopes, profiles: ClientProfiles): NonNullable<Observer['sample']> {
  const allowances = new WeakMap<object, Allowance>();

  function enrol(publisher: Publisher): Sampling {
    const scope = scopes.of(publisher.vhost);
    const profile = profiles.behind(publisher.requester);
    profile?.publishers.add(publisher);
    // All that comes by HTTP counts as one client.
    const allowance = allowances.get(profile ?? scope) ?? new Allowance();
    allowances.set(profile ?? scope, allowance);
    return (publisher.sampling = { scope, allowance });
  }

  return (publisher, message, route) => {
    const { scope, allowance } = (publisher.sampling as Sampling | undefined) ?? enrol(publisher);
    return scope.sampler.wants(allowance, route, message) ? scope.ids.next() : 0;
  };
}

/** Turns what the broker does with traced messages into events, journeys and fates. */
export function tracing(scopes: Scopes, profiles: ClientProfiles, emit: Emit): Observer {
  const recordOf = (vhost: Vhost, id: number): MessageRecord | undefined => scopes.of(vhost).history.records.get(id);

  function tell(vhost: Vhost, event: MessageEvent): void {
    const at = Date.now();
    recordOf(vhost, event.message)?.addStep(Object.assign(event, { at }));
    emit(vhost, event, at);
  }

  function follow(route: Route, message: Message, how: 'plain' | 'mandatory' | 'dead' = 'plain'): RouteView {
    const vhost = owningVhost(route.exchange);
    const recorded = recordRoute(route, message);
    const record = recordOf(vhost, message.traceId);
    record?.addRoute(recorded);
    if (record) for (const queue of route.queues) scopes.of(vhost).history.hold(record, queue, how === 'dead');
    for (const { exchange } of route.delayLines ?? []) record?.delayedIn.push(exchange.name);
    if (route.queues.length > 0 || route.delayLines)
      return viewRoute(recorded, route.queues.length > 0 ? 'routed' : 'delayed');
    const outcome = how === 'mandatory' ? 'returned' : 'dropped';
    if (record) record.exchangeFate = outcome;
    return viewRoute(recorded, outcome);
  }

  function copyIn(queue: Queue, { traceId }: Message, consumer: string | null): Copy | undefined {
    const record = recordOf(owningVhost(queue), traceId);
    // A stream's copy stays where it is, whoever reads it.
    return (
      record &&
      scopes.of(owningVhost(queue)).history.find(record, queue.name, queue.type === 'stream' ? null : consumer)
    );
  }

  function leave(queue: Queue, copy: Copy | undefined, fate: Fate): void {
    if (copy && queue.type === 'stream') copy.fate = fate;
    else if (copy) scopes.of(owningVhost(queue)).history.release(copy, fate);
  }

  function die(queue: Queue, copy: Copy | undefined, death: NonNullable<Copy['death']>): void {
    leave(queue, copy, death);
    if (copy && queue.type !== 'stream') copy.death = death;
  }

  function deadCopy(queue: Queue, { traceId }: Message): Copy | undefined {
    return [...(recordOf(owningVhost(queue), traceId)?.copies ?? [])].findLast(
      ({ queue: name, death }) => name === queue.name && death,
    );
  }

  return {
    published(publisher, message, route, mandatory) {
      const { vhost } = publisher;
      const { history, followers } = scopes.of(vhost);
      const client = profiles.behind(publisher.requester)?.view;
      const sender = { client: client?.id ?? null, clientName: client?.name ?? null, mandatory };
      const summary = { id: message.traceId, ...sender, ...summaryOf(message) };
      const record = new MessageRecord(summary, message, Date.now());
      history.add(record, route.queues.length);
      // The record's own copy, since a recorded route keeps the headers.
      const view = follow(route, record.message, mandatory ? 'mandatory' : 'plain');
      record.outcome = view.outcome;
      tell(vhost, { type: 'published', message: summary.id, summary, route: view });
      for (const follower of followers) follower(record);
    },

    confirmed(vhost, message, ack) {
      tell(vhost, { type: 'confirmed', message, ack });
    },

    released(exchange, message, route) {
      const [vhost, { name }] = [owningVhost(exchange), exchange];
      if (message.traceId === 0) return;
      recordOf(vhost, message.traceId)?.leaveDelay(name);
      const view = follow(route, message);
      tell(vhost, { type: 'released', message: message.traceId, exchange: name, route: view });
    },

    delivered(queue, entry, autoAck) {
      const { message, deliveryTag, redelivered } = entry;
      const consumer = consumerIdOf(queue, entry);
      const copy = copyIn(queue, message, null);
      if (autoAck || queue.type === 'stream') leave(queue, copy, autoAck ? 'consumed' : 'held');
      else if (copy) Object.assign(copy, { fate: 'held', consumer });
      const delivery = { consumer, clientName: holderName(profiles, entry), deliveryTag, redelivered, autoAck };
      tell(owningVhost(queue), { type: 'delivered', message: message.traceId, queue: queue.name, ...delivery });
    },

    settled(queue, entry, verdict) {
      const consumer = consumerIdOf(queue, entry);
      const copy = copyIn(queue, entry.message, consumer);
      const about = { message: entry.message.traceId, queue: queue.name, consumer };
      if (verdict === 'ack' || verdict === 'reject') {
        const type = verdict === 'ack' ? 'acked' : 'rejected';
        if (type === 'acked') leave(queue, copy, type);
        else die(queue, copy, type);
        tell(owningVhost(queue), { type, ...about });
      } else {
        if (copy) Object.assign(copy, { fate: 'waiting', consumer: null });
        tell(owningVhost(queue), { type: 'requeued', ...about, cause: verdict === 'closed' ? 'closed' : 'nack' });
      }
    },

    died(queue, message, reason) {
      // A rejection was told when it was settled.
      if (message.traceId === 0 || reason === 'rejected') return;
      const about = { message: message.traceId, queue: queue.name };
      die(queue, copyIn(queue, message, null), reason === 'expired' ? 'expired' : 'discarded');
      tell(
        owningVhost(queue),
        reason === 'expired' ? { type: 'expired', ...about } : { type: 'discarded', ...about, reason },
      );
    },

    deadLettered(queue, message, reason, route) {
      if (message.traceId === 0) return;
      // Before the route is followed, which may lead back to this queue.
      const dead = deadCopy(queue, message);
      const { traceId, exchange, routingKey } = message;
      const isMultiplying = route !== undefined && route.queues.length > 1;
      if (isMultiplying && (recordOf(owningVhost(queue), traceId)?.copies.size ?? Infinity) > MOST_COPIES_FOLLOWED)
        message.traceId = 0;
      const view: RouteView = route ? follow(route, message, 'dead') : { hops: [], queues: [], outcome: 'dropped' };
      const isDropped = view.outcome === 'dropped';
      leave(queue, dead, isDropped ? 'dropped' : 'dead-lettered');
      const about = { message: traceId, queue: queue.name, reason, exchange, routingKey };
      const isCycle = isDropped && route !== undefined && matchedQueue(route);
      tell(owningVhost(queue), { type: 'dead-lettered', ...about, route: view, isCycle });
    },

    deadLetterRetained(queue, message, obstacle) {
      if (message.traceId === 0) return;
      const dead = deadCopy(queue, message);
      if (dead) scopes.of(owningVhost(queue)).history.retain(dead);
      const target = obstacle?.cause === 'full' ? obstacle.target : undefined;
      const cause = obstacle?.cause ?? 'behind';
      tell(owningVhost(queue), { type: 'retained', message: message.traceId, queue: queue.name, cause, target });
    },

    deadLetterShed(queue, message) {
      const dead = deadCopy(queue, message);
      leave(queue, dead, 'dropped');
      const about = { message: message.traceId, queue: queue.name, at: Date.now() };
      dead?.record.addStep({ type: 'discarded', ...about, reason: 'multiplied' });
    },

    moved(from, to, message) {
      const copy = copyIn(from, message, null);
      leave(from, copy, 'discarded');
      // The copy in the new queue takes its place.
      copy?.record.copies.delete(copy);
      if (copy) scopes.of(owningVhost(to)).history.hold(copy.record, to);
      tell(owningVhost(from), { type: 'moved', message: message.traceId, queue: from.name, to: to.name });
    },
  };
}
