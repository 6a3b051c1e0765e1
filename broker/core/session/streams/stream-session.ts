import { Refusal, type Rule, textField } from '../../../fields/index.ts';
import type { Right } from '../../access/permissions.ts';
import type { Stream } from '../../queue/stream.ts';
import type { Client } from '../client.ts';
import type { Session } from '../session.ts';
import { ConsumerGroup, findGroup } from './consumer-group.ts';
import { checkReference, findStream, partitionIndex } from './declarations.ts';
import { StreamPublisher } from './publisher.ts';
import { type StreamPosition, StreamSubscription, type SubscriptionSink } from './subscription.ts';

export interface StreamSink extends SubscriptionSink {
  /** The stream was deleted or may no longer be read. Its publishers and subscriptions here have ended. */
  unavailable(stream: Stream): void;
}

interface SubscribeRequest {
  id: number;
  stream: string;
  from: StreamPosition;
  credit: number;
  properties: ReadonlyMap<string, string>;
}

const byClient = new WeakMap<Client, StreamSession>();

/** It is undefined for a client of another protocol. */
export const streamSessionOf = (client: Client): StreamSession | undefined => byClient.get(client);

const refusal = (rule: Rule, argument: string, text: string, stream?: Stream, value?: string | number): Refusal =>
  new Refusal(argument === 'unknown' ? 'NOT_FOUND' : 'PRECONDITION_FAILED', text, {
    rule,
    argument,
    kind: 'queue',
    name: stream?.name,
    value,
  });

/** The publishers and subscriptions of one stream client, by the numbers that it gave them, and its stored offsets. */
export class StreamSession {
  readonly session: Session;
  readonly publishers = new Map<number, StreamPublisher>();
  readonly subscriptions = new Map<number, StreamSubscription>();
  readonly #sink: StreamSink;
  /** Each stream that is in use here has a listener for its deletion. */
  readonly #listeners = new Map<Stream, () => void>();

  constructor(session: Session, sink: StreamSink) {
    this.session = session;
    this.#sink = sink;
    session.publishing.enableConfirms();
    byClient.set(session.client, this);
  }

  find(name: string, right: Right | 'either'): Stream {
    return findStream(this.session.vhost, this.session.publisher.requester, name, right);
  }

  declarePublisher(id: number, name: string, reference: string): void {
    const stream = this.find(name, 'write');
    checkReference(reference);
    if (this.session.vhost.alarms.includes('disk'))
      throw refusal('stream-publisher', 'alarm', 'no publisher can be declared during a disk alarm', stream);
    if (this.publishers.has(id)) throw refusal('stream-publisher', 'id', `publisher id ${id} is in use`, stream, id);
    if (
      reference !== '' &&
      [...this.publishers.values()].some((one) => one.stream === stream && one.reference === reference)
    ) {
      const text = `this connection has a publisher named '${reference}' on stream '${name}' already`;
      throw refusal('stream-reference', 'taken', text, stream, reference);
    }
    this.publishers.set(id, new StreamPublisher(this.session, id, stream, reference));
    this.#use(stream);
  }

  publisher(id: number): StreamPublisher {
    const publisher = this.publishers.get(id);
    if (publisher) return publisher;
    throw refusal('stream-publisher', 'unknown', `no publisher ${id} on this connection`, undefined, id);
  }

  /** What it has published is confirmed first, unless the disk is failing. */
  deletePublisher(id: number, done: () => void): void {
    const { stream } = this.publisher(id);
    const { publishing, vhost } = this.session;
    const finish = this.session.hold(() => {
      this.publishers.delete(id);
      this.#leaveIfUnused(stream);
      done();
    });
    publishing.confirms?.seal();
    if (publishing.confirms?.outstanding && !vhost.broker.store.failing) vhost.messages.synced(finish);
    else finish();
  }

  /** Answers with the highest publishing id of that name, once its message is on disk. */
  querySequence(name: string, reference: string, done: (publishingId: bigint) => void): void {
    const publishingId = this.find(name, 'read').tracking.sequences.get(reference)?.publishingId ?? 0n;
    this.session.vhost.messages.synced(this.session.hold(() => done(publishingId)));
  }

  /** `done` is called before the first delivery or update. */
  subscribe(asked: SubscribeRequest, done: () => void): void {
    const { id, credit, properties } = asked;
    const stream = this.find(asked.stream, 'read');
    checkReference(properties.get('name') ?? '');
    if (this.subscriptions.has(id))
      throw refusal('stream-subscription', 'id', `subscription id ${id} is in use`, stream, id);
    const makeGroup = this.#groupFor(stream, properties);
    const fitting = [...properties].filter(([name]) => Buffer.byteLength(name) <= 255);
    const args = new Map(fitting.map(([name, value]) => [name, textField(value)]));
    const request = {
      queue: stream.name,
      tag: `stream.subid-${id}`,
      noAck: true,
      exclusive: false,
      credited: true,
      arguments: args,
    };
    this.session.subscriptions.subscribe(request, (consumer) => {
      const subscription = new StreamSubscription(this.session, this.#sink, stream, consumer, asked);
      this.subscriptions.set(id, subscription);
      this.#use(stream);
      done();
      subscription.begin(makeGroup?.());
      subscription.addCredit(credit);
    });
  }

  subscription(id: number): StreamSubscription {
    const subscription = this.subscriptions.get(id);
    if (subscription) return subscription;
    throw refusal('stream-subscription', 'unknown', `no subscription ${id} on this connection`, undefined, id);
  }

  unsubscribe(id: number): void {
    const { stream, consumer } = this.subscription(id);
    this.subscriptions.delete(id);
    this.session.subscriptions.remove(consumer);
    this.#leaveIfUnused(stream);
  }

  storeOffset(name: string, reference: string, offset: bigint): void {
    checkReference(reference);
    this.find(name, 'read').tracking.storeOffset(reference, offset);
  }

  /** Answers once the offset would survive a crash. */
  queryOffset(name: string, reference: string, done: (offset: bigint | undefined) => void): void {
    const { tracking } = this.find(name, 'read');
    const offset = tracking.offsets.get(reference);
    if (offset === undefined) done(offset);
    else tracking.whenSaved(this.session.hold(() => done(offset)));
  }

  /** The protocol has one word for the end of any publisher or subscription, and it ends all those of the stream. */
  lose(stream: Stream): void {
    if (!this.#leave(stream)) return;
    for (const [id, publisher] of this.publishers) if (publisher.stream === stream) this.publishers.delete(id);
    for (const [id, { consumer }] of this.subscriptions) {
      if (consumer.queue !== stream) continue;
      this.subscriptions.delete(id);
      stream.unsubscribe(consumer, 'broker');
    }
    this.#sink.unavailable(stream);
  }

  /** Its session has closed. */
  ended(): void {
    for (const stream of this.#listeners.keys()) this.#leave(stream);
    this.publishers.clear();
    this.subscriptions.clear();
  }

  /** Throws if the subscription cannot join the group that it asks for. Returns the way to that group, if it asks. */
  #groupFor(stream: Stream, properties: SubscribeRequest['properties']): (() => ConsumerGroup) | undefined {
    if (properties.get('single-active-consumer') !== 'true') return undefined;
    const [name, superStream] = [properties.get('name'), properties.get('super-stream')];
    if (name === undefined)
      throw refusal('stream-subscription', 'nameless', 'a single active consumer must have a name', stream);
    const index = superStream === undefined ? -1 : partitionIndex(this.session.vhost, superStream, stream);
    const group = findGroup(stream, name);
    if (!group || group.partitionIndex === index) return () => group ?? new ConsumerGroup(stream, name, index);
    const text = `the consumers named '${name}' must all read '${stream.name}' as a partition of one super stream, or none of them`;
    throw refusal('stream-subscription', 'mixed', text, stream, name);
  }

  #use(stream: Stream): void {
    if (this.#listeners.has(stream)) return;
    const listener = (): void => this.lose(stream);
    this.#listeners.set(stream, listener);
    (stream.deletionListeners ??= new Set()).add(listener);
  }

  #leaveIfUnused(stream: Stream): void {
    const users = [...this.publishers.values(), ...this.subscriptions.values()];
    if (!users.some((one) => one.stream === stream)) this.#leave(stream);
  }

  /** Returns whether it was in use. */
  #leave(stream: Stream): boolean {
    const listener = this.#listeners.get(stream);
    if (listener) stream.deletionListeners?.delete(listener);
    return this.#listeners.delete(stream);
  }
}
