import type { MessageEvent } from '../../contract/index.ts';
import {
  type Consumer,
  type Entry,
  type Observer,
  owningVhost,
  type Publisher,
  type Queue,
  type Route,
} from '../../core/index.ts';
import { type ClientProfiles, pollerId } from '../clients.ts';
import type { Scope, Scopes } from '../scope.ts';
import { Crossings } from './crossings.ts';
import { Author } from './history.ts';
import { Allowance } from './sampler.ts';
import { eventOf, type Step, type StepEvent, stepOf } from './step.ts';

/** What a publisher keeps at hand, so that sampling and tracing a message look nothing up. */
interface Sampling {
  scope: Scope;
  allowance: Allowance;
  author: Author;
  /** A publisher uses one route for as long as its address and the topology stay the same. */
  lastRoute: Route | undefined;
  lastStep: Step | undefined;
}

/** Nearly every message takes two of these steps at a consumer. */
interface UsualSteps {
  scope: Scope;
  autoAck: boolean;
  delivered: Step;
  ack: Step;
  reject: Step;
}

/** It gives a vhost's feed, unless that has no use for the events of messages just now. */
export type Audience = (vhost: { name: string }) => { emit(event: MessageEvent, at: number): void } | undefined;

const HTTP_CONSUMER = 'http';
/** Dead letters can multiply without end. Past this many copies of one message, further ones are only counted. */
const MOST_COPIES_FOLLOWED = 500;
const ACKED = stepOf({ type: 'confirmed', ack: true });
const NACKED = stepOf({ type: 'confirmed', ack: false });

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
  const clients = new WeakMap<object, Pick<Sampling, 'allowance' | 'author'>>();

  function enrol(publisher: Publisher): Sampling {
    const scope = scopes.of(publisher.vhost);
    const profile = profiles.behind(publisher.requester);
    profile?.publishers.add(publisher);
    const sender = profile && { client: profile.view.id, clientName: profile.view.name };
    // All that comes by HTTP counts as one client.
    const { allowance, author } = clients.get(profile ?? scope) ?? {
      allowance: new Allowance(),
      author: new Author(sender, profile?.program),
    };
    clients.set(profile ?? scope, { allowance, author });
    return (publisher.sampling = { scope, allowance, author, lastRoute: undefined, lastStep: undefined });
  }

  return (publisher, message, route) => {
    const { scope, allowance } = (publisher.sampling as Sampling | undefined) ?? enrol(publisher);
    return scope.sampler.wants(allowance, route, message) ? scope.ids.next() : 0;
  };
}

/** Turns what the broker does with traced messages into steps of their journeys, and into events for the feed. */
export function tracing(scopes: Scopes, profiles: ClientProfiles, audienceOf: Audience): Observer {
  const usualSteps = new WeakMap<Consumer, UsualSteps>();
  const crossings = new Crossings();

  function tell({ history, vhost }: Scope, id: number, step: Step, detail = 0): void {
    const at = Date.now();
    history.addStep(id, step, at, detail);
    const audience = audienceOf(vhost);
    if (audience && history.isDrawn(id)) audience.emit(eventOf(id, { step, at, detail }) as MessageEvent, at);
  }

  /** Tells of a step that happens in a queue, and gives the vhost's scope. */
  function tellIn(queue: Queue, id: number, event: StepEvent): Scope {
    const scope = scopes.of(owningVhost(queue));
    tell(scope, id, scope.steps.other(id, event, queue.type === 'stream'));
    return scope;
  }

  function tellLeaving(queue: Queue, id: number, event: StepEvent): void {
    const { history } = tellIn(queue, id, event);
    if (queue.type !== 'stream') history.leave(id, queue.name);
  }

  function deliveryOf(queue: Queue, entry: Entry, autoAck: boolean, redelivered: boolean): StepEvent {
    const [consumer, clientName] = [consumerIdOf(queue, entry), holderName(profiles, entry)];
    const event = { type: 'delivered', queue: queue.name, consumer, clientName, redelivered, autoAck } as const;
    return autoAck && queue.type === 'stream' ? { ...event, isKept: true } : event;
  }

  function learnSteps(queue: Queue, entry: Entry, consumer: Consumer, autoAck: boolean): UsualSteps {
    const scope = scopes.of(owningVhost(queue));
    const made = (event: StepEvent): Step => scope.steps.other(entry.message.traceId, event, queue.type === 'stream');
    const delivered = made(deliveryOf(queue, entry, autoAck, false));
    const about = { queue: queue.name, consumer: consumerIdOf(queue, entry) };
    const [ack, reject] = [made({ type: 'acked', ...about }), made({ type: 'rejected', ...about })];
    const usual = { scope, autoAck, delivered, ack, reject };
    usualSteps.set(consumer, usual);
    return usual;
  }

  return {
    published(publisher, message, route, mandatory) {
      const state = publisher.sampling as Sampling;
      const { scope, author } = state;
      const { history, followers } = scope;
      const id = message.traceId;
      const at = Date.now();
      const detail = mandatory ? 1 : 0;
      const { isDrawn, keptBodyBytes } = scope.sampler;
      history.add(author, message, isDrawn, keptBodyBytes);
      if (route !== state.lastRoute || route.queues.length === 0)
        state.lastStep = scope.steps.publish(id, route, mandatory);
      state.lastRoute = route;
      const step = crossings.arrived(history, state.lastStep as Step, publisher.requester.session, message);
      history.addStep(id, step, at, detail);
      for (const queue of route.queues) history.enter(id, queue);
      if (isDrawn) audienceOf(scope.vhost)?.emit(eventOf(id, { step, at, detail }) as MessageEvent, at);
      const record = followers.size > 0 ? history.records.get(id) : undefined;
      if (record) for (const follower of followers) follower(record);
    },

    confirmed(vhost, id, ack) {
      tell(scopes.of(vhost), id, ack ? ACKED : NACKED);
    },

    released(exchange, { traceId: id }, route) {
      if (id === 0) return;
      const scope = scopes.of(owningVhost(exchange));
      tell(scope, id, scope.steps.other(id, { type: 'released', exchange: exchange.name }, false, route));
      for (const queue of route.queues) scope.history.enter(id, queue);
    },

    delivered(queue, entry, autoAck) {
      const { consumer, deliveryTag, redelivered } = entry;
      const id = entry.message.traceId;
      const usual = consumer && (usualSteps.get(consumer) ?? learnSteps(queue, entry, consumer, autoAck));
      const scope = usual?.scope ?? scopes.of(owningVhost(queue));
      const step =
        usual?.autoAck === autoAck && !redelivered
          ? usual.delivered
          : scope.steps.other(id, deliveryOf(queue, entry, autoAck, redelivered), queue.type === 'stream');
      tell(scope, id, crossings.left(scope.history, step, queue, entry), deliveryTag);
      if (autoAck && queue.type !== 'stream') scope.history.leave(id, queue.name);
    },

    settled(queue, entry, verdict) {
      const id = entry.message.traceId;
      const isFinal = verdict === 'ack' || verdict === 'reject';
      const usual = entry.consumer && usualSteps.get(entry.consumer);
      if (usual && isFinal) {
        tell(usual.scope, id, usual[verdict]);
        if (queue.type !== 'stream') usual.scope.history.leave(id, queue.name);
        return;
      }
      const about = { queue: queue.name, consumer: consumerIdOf(queue, entry) };
      if (isFinal) tellLeaving(queue, id, { type: verdict === 'ack' ? 'acked' : 'rejected', ...about });
      else tellIn(queue, id, { type: 'requeued', ...about, cause: verdict === 'closed' ? 'closed' : 'nack' });
    },

    discarded(queue, { traceId: id }) {
      tellLeaving(queue, id, { type: 'discarded', queue: queue.name, reason: 'purged' });
    },

    died(queue, { traceId: id }, reason) {
      // A rejection was told when it was settled.
      if (id === 0 || reason === 'rejected') return;
      const about = { queue: queue.name };
      tellLeaving(
        queue,
        id,
        reason === 'expired' ? { type: reason, ...about } : { type: 'discarded', ...about, reason },
      );
    },

    deadLettered(queue, message, reason, route) {
      const id = message.traceId;
      if (id === 0) return;
      const scope = scopes.of(owningVhost(queue));
      const { history, steps } = scope;
      const { exchange, routingKey } = message;
      const isMultiplying = route !== undefined && route.queues.length > 1;
      const isFollowed = !isMultiplying || (history.courseOf(id)?.copies.length ?? Infinity) <= MOST_COPIES_FOLLOWED;
      const isCycle = route?.queues.length === 0 && !route.delayLines && matchedQueue(route);
      const event = { type: 'dead-lettered', queue: queue.name, reason, exchange, routingKey, isCycle } as const;
      const step = steps.other(id, event, false, route);
      tell(scope, id, isFollowed ? step : { ...step, isFollowed }, history.addDeadLetter(id, message));
      history.leave(id, queue.name);
      if (!isFollowed) message.traceId = 0;
      else for (const target of route?.queues ?? []) history.enter(id, target);
    },

    deadLetterRetained(queue, { traceId: id }, obstacle) {
      if (id === 0) return;
      const target = obstacle?.cause === 'full' ? obstacle.target : undefined;
      const cause = obstacle?.cause ?? 'behind';
      tellIn(queue, id, { type: 'retained', queue: queue.name, cause, target }).history.enter(id, queue);
    },

    deadLetterShed(queue, { traceId: id }) {
      if (id === 0) return;
      const { history, steps } = scopes.of(owningVhost(queue));
      history.addStep(id, steps.other(id, { type: 'discarded', queue: queue.name, reason: 'multiplied' }), Date.now());
      history.leave(id, queue.name);
    },

    moved(from, to, { traceId: id }) {
      const { history } = tellIn(from, id, { type: 'moved', queue: from.name, to: to.name });
      history.leave(id, from.name);
      history.enter(id, to);
    },
  };
}
