import { createHash } from 'node:crypto';
import {
  type BareStory,
  type DecodedBody,
  type EventBody,
  type FeedEvent,
  type Flow,
  type JourneyStep,
  type MessageDetail,
  type MessagePage,
  type MessageQuery,
  type MessageRow,
  type MessageStory,
  type MessageSummary,
  publisherId,
  type Route,
} from '../contract/index.ts';
import {
  contentOf,
  explainRoute,
  EXTRA_KEYS,
  findRoute,
  FlowIndex,
  Message,
  recordRoute,
  REPLY_TO,
  type RouteRecord,
  type FlowSender,
  summaryOf,
  viewRoute,
} from '../core/index.ts';
import type { Recorder, Stories } from '../core/recording/recorder.ts';
import type { Trace } from './firehose.ts';
import { bindingView, type RemoteState } from './remote-state.ts';
import { RemoteTraffic } from './remote-traffic.ts';
import type { RoutingModel } from './routing-model.ts';
import { bareConsumer, unlistedClient } from './views.ts';

/** Together these keep the history under about 40 MB. */
const MOST_MESSAGES = 2000;
const KEPT_BODY_BYTES = 16 * 1024;
const MOST_STEPS = 100;

interface Kept {
  row: MessageRow;
  message: Message;
}

/** It decodes and searches bodies as Warren's own history does. */
export interface MessageReader {
  decode(kept: Kept): Promise<DecodedBody>;
  search(kept: Kept[], query: MessageQuery): Promise<Omit<MessagePage, 'untraced' | 'forgotten'>>;
}

interface TracedMessage {
  summary: MessageSummary;
  fingerprint: string;
  seenAt: number;
  message: Message;
  route: RouteRecord | undefined;
  outcome: Route['outcome'];
  /** This says, for each queue that the message reached, whether it has been delivered from there. */
  copies: Map<string, boolean>;
  journey: JourneyStep[];
  omittedSteps: number;
}

/** The firehose gives messages no number, so a delivery is matched to the oldest publish that looks the same. */
function fingerprintOf({ exchange_name: exchange, routing_keys: [key], properties, body }: Trace): string {
  return createHash('sha1')
    .update(JSON.stringify([exchange, key, properties.messageId, body.length]))
    .update(body.subarray(0, KEPT_BODY_BYTES))
    .digest('base64');
}

/** The firehose shows no acks, so nothing is known to be held. Its deliveries all count as of an earlier turn. */
function senderOf(client: string): FlowSender {
  return {
    client,
    turn: 1,
    missedAt: undefined,
    mayHoldAny: false,
    mayHoldUnknown: () => true,
    onlyHeld: () => undefined,
  };
}

/** Turns the firehose's copies into the feed's message events, and remembers the latest messages. */
export class TracedMessages {
  /** Each is offered every publish. */
  readonly recorders = new Set<Recorder>();
  readonly stories: Stories = {
    progressOf: (id) => {
      const story = this.#bareStory(id);
      return story && { ...story, steps: story.journey.length + story.omittedSteps };
    },
    storyOf: (id) => this.#bareStory(id),
  };
  readonly traffic: RemoteTraffic;
  readonly #remote: RemoteState;
  readonly #routing: RoutingModel;
  readonly #byId = new Map<number, TracedMessage>();
  readonly #byFingerprint = new Map<string, TracedMessage[]>();
  readonly #flows = new FlowIndex();
  #lastId = 0;
  /** It counts the deliveries whose publish was not seen, and the publishes to an exchange that was not yet known. */
  #unmatched = 0;
  #skipped = 0;

  constructor(remote: RemoteState, routing: RoutingModel) {
    this.#remote = remote;
    this.#routing = routing;
    this.traffic = new RemoteTraffic(remote);
  }

  /** The firehose skipped so many copies after these. */
  see(traces: Trace[], skipped: number): FeedEvent[] {
    const events = this.#remote.apply(
      traces.flatMap((trace) =>
        trace.queue === undefined ? this.#published(trace) : this.#delivered(trace, trace.queue),
      ),
    );
    for (const event of events) {
      if (event.type !== 'published' && event.type !== 'delivered') continue;
      const traced = this.#byId.get(event.message);
      if (traced && traced.journey.length < MOST_STEPS) traced.journey.push(event);
      else if (traced) traced.omittedSteps++;
    }
    this.#skipped += skipped;
    this.#flows.countUntraced(this.#skipped + this.#unmatched);
    this.traffic.hasSkipped ||= skipped > 0;
    return events;
  }

  async detail(id: number, reader: MessageReader): Promise<MessageDetail | undefined> {
    const [story, traced] = [this.#story(id), this.#byId.get(id)];
    if (!story || !traced) return undefined;
    const explanations = traced.route ? [explainRoute(traced.route, this.#routing.vhost)] : [];
    return { ...story, explanations, decoded: await reader.decode({ row: story, message: traced.message }) };
  }

  /** `untraced` counts the firehose's copies that were passed over, those of deliveries too. */
  async search(query: MessageQuery, reader: MessageReader): Promise<MessagePage> {
    const kept = Array.from(this.#byId, ([id, { summary, message }]) => {
      const { at, fate, copies } = this.#bareStory(id) as BareStory;
      return { row: { ...summary, at, fate, copies }, message };
    });
    const missing = { untraced: this.#skipped + this.#unmatched, forgotten: this.#lastId - kept.length };
    return { ...(await reader.search(kept.reverse(), query)), ...missing };
  }

  flow(id: number): Flow | undefined {
    return this.#byId.has(id) ? this.#flows.flowOf(id, (member) => this.#story(member)) : undefined;
  }

  #story(id: number): MessageStory | undefined {
    const [story, message] = [this.#bareStory(id), this.#byId.get(id)?.message];
    return story && message && { ...story, ...contentOf(message.properties, message.body, story.size) };
  }

  #bareStory(id: number): BareStory | undefined {
    const traced = this.#byId.get(id);
    if (!traced) return undefined;
    const { summary, outcome, journey, omittedSteps } = traced;
    const copies = [...traced.copies].map(([queue, isDelivered]) => ({
      queue,
      fate: isDelivered ? ('consumed' as const) : ('waiting' as const),
    }));
    const settled = outcome === 'dropped' || outcome === 'delayed' ? outcome : 'consumed';
    return {
      ...summary,
      at: journey[0]?.at ?? 0,
      fate: copies.some(({ fate }) => fate === 'waiting') ? 'waiting' : settled,
      copies,
      journey,
      omittedSteps,
    };
  }

  #published(trace: Trace): EventBody[] {
    const remote = this.#remote;
    const { connection: client, exchange_name: name, routed_queues: queues } = trace;
    const exchange = this.#routing.vhost.exchanges.get(name);
    // One declared since the latest reading has no place on the canvas yet.
    if (!exchange) {
      this.#unmatched++;
      for (const recorder of this.recorders) recorder.lacks('skipped');
      return [];
    }
    const message = Message.compose(
      name,
      trace.routing_keys[0] ?? '',
      trace.properties,
      trace.body.subarray(0, KEPT_BODY_BYTES),
    );
    if (message.properties.headers?.has('CC')) message.flags |= EXTRA_KEYS;

    // Which queues it reached is RabbitMQ's word. The routing model only says by which bindings.
    const found = findRoute(exchange, message.routingKey, message);
    for (const hop of found.hops)
      hop.matched = hop.matched.filter(
        ({ destination }) => destination.kind === 'exchange' || queues.includes(destination.name),
      );
    const route = { ...recordRoute(found, message), queues };
    const outcome = this.#outcomeOf(trace, message);
    const { deliveryMode, priority } = message.properties;
    const summary: MessageSummary = {
      ...summaryOf(message),
      id: ++this.#lastId,
      client,
      clientName: (remote.state?.clients.get(client) ?? unlistedClient(client)).name,
      size: trace.body.length,
      persistent: deliveryMode === 2,
      priority: priority ?? null,
      mandatory: false,
    };
    const isExplainable = found.hops.every((hop) => this.#routing.isPredictable(hop.exchange));
    // A direct reply never waits, and the firehose does not show its delivery.
    const copies = new Map(queues.map((queue) => [queue, queue.startsWith(REPLY_TO)]));
    this.#flows.countUntraced(this.#skipped + this.#unmatched);
    this.#flows.add(summary.id, message, senderOf(client));
    this.traffic.published(trace, outcome === 'dropped');
    this.#remember({
      summary,
      fingerprint: fingerprintOf(trace),
      seenAt: Date.now(),
      message,
      route: isExplainable ? route : undefined,
      outcome,
      copies,
      journey: [],
      omittedSteps: 0,
    });

    for (const recorder of this.recorders) this.#offer(recorder, summary.id, trace);

    const id = publisherId(client, name);
    return [
      ...remote.shown('client', client, () => unlistedClient(client, trace.user)),
      ...remote.shown('exchange', name),
      ...queues.flatMap((queue) => remote.shown('queue', queue)),
      ...remote.shown('publisher', id, () => ({ id, client, exchange: name, counts: { published: 0 } })),
      ...(name === '' ? (found.hops[0]?.matched ?? []) : []).flatMap((binding) =>
        remote.shown('binding', String(binding.id), () => bindingView(binding)),
      ),
      { type: 'published', message: summary.id, summary, route: viewRoute(route, outcome) },
    ];
  }

  #offer(recorder: Recorder, id: number, trace: Trace): void {
    const row = this.#bareStory(id) as BareStory;
    const { parent = null, link = null } = this.#flows.get(id) ?? {};
    if (!recorder.chooses(row, trace.routed_queues, { parent, link })) return;
    const whole = Message.compose(row.exchange, row.routingKey, trace.properties, trace.body);
    if (recorder.hasRoom) recorder.add({ ...row, at: Date.now() }, whole, { parent, link });
    else recorder.lacks('skipped');
  }

  #outcomeOf({ exchange_name: exchange, routed_queues: queues }: Trace, message: Message): Route['outcome'] {
    // A direct reply reaches its consumer through no queue.
    if (queues.length > 0 || (exchange === '' && message.routingKey.startsWith(REPLY_TO))) return 'routed';
    const isDelaying = this.#remote.state?.exchanges.get(exchange)?.type === 'x-delayed-message';
    return isDelaying && message.properties.headers?.has('x-delay') ? 'delayed' : 'dropped';
  }

  /** The firehose shows no acks, so a delivery is the last that is seen of a copy. */
  #delivered(trace: Trace, queue: string): EventBody[] {
    const remote = this.#remote;
    const alike = this.#byFingerprint.get(fingerprintOf(trace));
    const redelivered = trace.redelivered !== 0;
    const traced = alike?.find(({ copies }) => copies.get(queue) === redelivered);
    if (traced) this.#flows.delivered(traced.summary.id, trace.connection, true, 0);
    else this.#unmatched++;
    if (!traced || !remote.state?.queues.has(queue)) return [];
    traced.copies.set(queue, true);
    const { connection: client } = trace;
    const consumer = bareConsumer(client, trace.channel, queue);
    const clientName = (remote.state.clients.get(client) ?? unlistedClient(client)).name;
    this.traffic.delivered(trace, queue, redelivered ? undefined : Date.now() - traced.seenAt);
    return [
      ...remote.shown('client', client, () => unlistedClient(client, trace.user)),
      ...remote.shown('queue', queue),
      ...remote.shown('consumer', consumer.id, () => consumer),
      {
        type: 'delivered',
        message: traced.summary.id,
        queue,
        consumer: consumer.id,
        clientName,
        deliveryTag: 0,
        redelivered,
        autoAck: true,
      },
    ];
  }

  #remember(traced: TracedMessage): void {
    const alike = this.#byFingerprint.get(traced.fingerprint) ?? [];
    alike.push(traced);
    this.#byFingerprint.set(traced.fingerprint, alike);
    this.#byId.set(traced.summary.id, traced);
    const oldest = this.#byId.get(this.#lastId - MOST_MESSAGES);
    if (!oldest) return;
    this.#byId.delete(oldest.summary.id);
    this.#flows.forget(oldest.summary.id);
    const itsAlike = this.#byFingerprint.get(oldest.fingerprint);
    itsAlike?.shift();
    if (itsAlike?.length === 0) this.#byFingerprint.delete(oldest.fingerprint);
  }
}
