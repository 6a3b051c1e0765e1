import type { MessageEvent } from '../../contract/index.ts';
import {
  type Consumer,
  type Disposition,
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

/** A consumer's messages take the same few steps again and again, and each is made when it is first taken. */
interface UsualSteps extends Partial<Record<'delivered' | 'redelivered' | Disposition, Step>> {
  scope: Scope;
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

function settlementOf(queue: Queue, entry: Entry, verdict: Disposition): StepEvent {
  const about = { queue: queue.name, consumer: consumerIdOf(queue, entry) };
  if (verdict === 'ack' || verdict === 'reject') return { type: verdict === 'ack' ? 'acked' : 'rejected', ...about };
  return { type: 'requeued', ...about, cause: verdict === 'closed' ? 'closed' : 'nack' };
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
    const at = vhost.clock.wall();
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

  function deliveryOf(queue: Queue, entry: Entry, autoAck: boolean): StepEvent {
    const { redelivered } = entry;
    const [consumer, clientName] = [consumerIdOf(queue, entry), holderName(profiles, entry)];
    const event = { type: 'delivered', queue: queue.name, consumer, clientName, redelivered, autoAck } as const;
    return autoAck && queue.type === 'stream' ? { ...event, isKept: true } : event;
  }

  /** A get has no consumer, and so remembers nothing. */
  function usualStepsOf(queue: Queue, { consumer }: Entry): UsualSteps {
    const known = consumer && usualSteps.get(consumer);
    if (known) return known;
    const usual = { scope: scopes.of(owningVhost(queue)) };
    if (consumer) usualSteps.set(consumer, usual);
    return usual;
  }

  return {
    published(publisher, message, route, mandatory) {
      const state = publisher.sampling as Sampling;
      const { scope, author } = state;
      const { history, followers } = scope;
      const id = message.traceId;
      const at = scope.vhost.clock.wall();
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
      const id = entry.message.traceId;
      const isStream = queue.type === 'stream';
      const usual = usualStepsOf(queue, entry);
      const { scope } = usual;
      const step = (usual[entry.redelivered ? 'redelivered' : 'delivered'] ??= scope.steps.other(
        id,
        deliveryOf(queue, entry, autoAck),
        isStream,
      ));
      tell(scope, id, crossings.left(scope.history, step, queue, entry), entry.deliveryTag);
      if (autoAck && !isStream) scope.history.leave(id, queue.name);
    },

    settled(queue, entry, verdict) {
      const id = entry.message.traceId;
      const isStream = queue.type === 'stream';
      const usual = usualStepsOf(queue, entry);
      const { scope } = usual;
      tell(scope, id, (usual[verdict] ??= scope.steps.other(id, settlementOf(queue, entry, verdict), isStream)));
      if ((verdict === 'ack' || verdict === 'reject') && !isStream) scope.history.leave(id, queue.name);
    },

    discarded(queue, { traceId: id }, reason) {
      tellLeaving(queue, id, { type: 'discarded', queue: queue.name, reason });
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

    deadLettered(queue, letter) {
      const { message, route } = letter;
      const id = message.traceId;
      if (id === 0) return;
      const scope = scopes.of(owningVhost(queue));
      const { history, steps } = scope;
      const isMultiplying = route !== undefined && route.queues.length > 1;
      const isFollowed = !isMultiplying || (history.courseOf(id)?.copies.length ?? Infinity) <= MOST_COPIES_FOLLOWED;
      const step = steps.deadLetter(id, queue, letter);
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
      const step = steps.other(id, { type: 'discarded', queue: queue.name, reason: 'multiplied' });
      history.addStep(id, step, queue.vhost.clock.wall());
      history.leave(id, queue.name);
    },

    moved(from, to, { traceId: id }) {
      const { history } = tellIn(from, id, { type: 'moved', queue: from.name, to: to.name });
      history.leave(id, from.name);
      history.enter(id, to);
    },
  };
}
