import type { CrossingChange } from '../../contract/index.ts';
import type { ConfirmRun, Consumer, Entry, Message, Session, SessionSink } from '../../core/index.ts';
import { Refusal } from '../../fields/index.ts';
import { type Connect, LAST_PACKET_ID, type PacketName, type Subscribe, type Will } from './codec/index.ts';
import type { Connection } from './connection.ts';
import { Inbound } from './inbound.ts';
import type { Options } from './options.ts';
import { Outbound } from './outbound.ts';
import { REASON, reasonOf } from './reasons.ts';
import { SessionQueues } from './session-queues.ts';
import { keptOf, routingKeyOf } from './stored-form.ts';
import { Subscriptions } from './subscriptions.ts';
import { publishWill, willChanges, willQueueOf } from './will.ts';

/** As a session expiry, this means never. */
const FOR_EVER = 2 ** 32 - 1;
/** So much of retained messages is sent in one turn, and only while less than that waits for the socket. */
const RETAINED_BYTES_PER_TURN = 2 ** 20;
const RETAINED_WAIT_MS = 2;

const cappedExpiry = (seconds: number, options: Options): number =>
  Math.min(seconds === FOR_EVER ? Infinity : seconds, options.maxSessionExpirySeconds);

type Owner = Pick<Connection, 'client' | 'stream' | 'writer' | 'fail' | 'survives' | 'hangUp'>;

/** What one connection does once it is logged in, over one `Session`. */
export class MqttSession implements SessionSink {
  readonly hearsCancels = false;
  readonly session: Session;
  readonly inbound: Inbound;
  readonly outbound: Outbound;
  /** It is set from the CONNACK until a DISCONNECT takes it back. */
  will: Will | undefined;
  readonly #connection: Owner;
  readonly #options: Options;
  readonly #queues: SessionQueues;
  readonly #subscriptions: Subscriptions;

  constructor(connection: Owner, options: Options, { version, cleanStart, properties }: Connect) {
    const { client, stream, writer } = connection;
    const session = (this.session = client.openSession(1, this));
    const expiry = version === 5 ? (properties.sessionExpiry ?? 0) : cleanStart ? 0 : FOR_EVER;
    this.#connection = connection;
    this.#options = options;
    this.#queues = new SessionQueues(session, options, cappedExpiry(expiry, options));
    this.#subscriptions = new Subscriptions(session, options, this.#queues, version);
    this.inbound = new Inbound(session, options, writer);
    this.outbound = new Outbound(session, options, stream.output, writer, this.#subscriptions);
    this.outbound.mostAliases = Math.min(properties.topicAliasMaximum ?? 0, options.topicAliasMaximum);
    this.#queues.prefetch = Math.min(options.prefetch, properties.receiveMaximum ?? LAST_PACKET_ID);
    session.publishing.enableConfirms();
  }

  /** Takes up or discards what the client id has left, and answers the CONNECT. */
  open({ cleanStart, clientId: given, will }: Connect): void {
    const { client, writer } = this.#connection;
    const [queues, options] = [this.#queues, this.#options];
    const clientId = client.clientId as string;
    const { version } = this.session.vhost;
    queues.discard(willQueueOf(clientId));
    queues.prepare(cleanStart);
    this.#subscriptions.resume();
    const resumed = queues.existing;
    const { expirySeconds } = queues;
    this.#answer(this.session.vhost.version !== version, 'CONNECT', () => {
      writer.connack(resumed.length > 0, 0, {
        maximumPacketSize: options.maxPacketBytes,
        sharedSubscriptionAvailable: 0,
        topicAliasMaximum: options.topicAliasMaximum,
        maximumQos: 1,
        sessionExpiry: Math.min(expirySeconds, FOR_EVER),
        assignedClientId: given === '' ? clientId : undefined,
      });
      this.will = will;
      for (const [qos] of resumed) queues.consume(qos);
      // A queue that has no consumer yet would expire at once if this is 0.
      queues.expireAfter(expirySeconds);
    });
  }

  subscribe({ packetId, filters }: Subscribe): void {
    const { client, writer } = this.#connection;
    const options = this.#options;
    const wantRetained: [key: string, qos: number, id: number | undefined][] = [];
    let fatal: number | undefined;
    const reasons = filters.map(([topic, asked]) => {
      if (fatal !== undefined) return fatal;
      const qos = Math.min(asked.qos, 1);
      try {
        const key = routingKeyOf(topic, options);
        const isNew = this.#subscriptions.add(key, { ...asked, qos });
        this.#queues.consume(qos);
        client.broker.observer.mqttAsked?.(client, {
          action: 'subscribe',
          exchange: options.exchange,
          topic,
          key,
          qos: asked.qos,
          queue: this.#queues.nameOf(qos),
        });
        if (asked.retainHandling === 0 || (asked.retainHandling === 1 && isNew))
          wantRetained.push([key, qos, asked.id]);
        return qos;
      } catch (error) {
        const reason = filterReasonOf(error);
        if (!this.#connection.survives(error, 'SUBSCRIBE', reason)) fatal = reason;
        return reason;
      }
    });
    this.#answer(fatal === undefined && this.#isStored, 'SUBSCRIBE', () => {
      writer.acknowledge('SUBACK', packetId, reasons);
      if (fatal === undefined) this.#sendRetained(options.retained ? wantRetained.reverse() : []);
      else this.#connection.hangUp('error');
    });
  }

  unsubscribe({ packetId, filters }: { packetId: number; filters: string[] }): void {
    const reasons = filters.map((filter) => {
      try {
        return this.#subscriptions.remove(this.#options.keyOf(filter)) ? 0 : REASON.noSubscriptionExisted;
      } catch (error) {
        const reason = filterReasonOf(error);
        this.#connection.survives(error, 'UNSUBSCRIBE', reason, true);
        return reason;
      }
    });
    this.#answer(this.#isStored, 'UNSUBSCRIBE', () =>
      this.#connection.writer.acknowledge('UNSUBACK', packetId, reasons),
    );
  }

  /** A session that was to end with its connection cannot be given longer. */
  disconnect(reason: number, sessionExpiry: number | undefined): void {
    if (reason === 0) this.will = undefined;
    if (sessionExpiry !== undefined && this.#queues.expirySeconds > 0)
      this.#queues.expireAfter(cappedExpiry(sessionExpiry, this.#options));
  }

  publishWill(): void {
    if (!this.will) return;
    try {
      publishWill(this.session, this.will, this.#options, this.#queues.expirySeconds);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const reply = {
        code: reasonOf(error),
        text: `The will was not published: ${error.message}`,
        endsConnection: true,
      };
      this.session.client.report({ session: undefined, error, reply, method: 'Will' });
    }
    this.will = undefined;
  }

  deliver(consumer: Consumer, entry: Entry, message: Message): void {
    this.outbound.deliver(consumer, entry, message);
  }

  got(): void {
    throw new TypeError('MQTT has no get');
  }

  confirmed(runs: readonly ConfirmRun[], oldestWaiting: number): void {
    this.inbound.confirmed(runs, oldestWaiting);
  }

  returned(): void {
    this.inbound.unroutable();
  }

  /** MQTT cannot say that a subscription has ended, so the client loses its connection and subscribes again. */
  cancelled({ queue }: Consumer): void {
    const reason = queue.deleted ? `its queue '${queue.name}' was deleted` : `it may no longer read '${queue.name}'`;
    // The queue is in the middle of ending its consumers.
    process.nextTick(() => this.session.client.close(reason));
  }

  failed(cause: unknown): void {
    this.#connection.fail(cause);
  }

  ended(): void {
    // The session ends only with its client, whose will follows.
  }

  changesIn(message: Message): CrossingChange[] {
    return this.session.closed && this.will ? willChanges(this.will, message) : this.inbound.changes(message);
  }

  changesOut(message: Message): CrossingChange[] {
    return this.outbound.changes(message);
  }

  get #isStored(): boolean {
    return this.#queues.existing.some(([, queue]) => queue.durable);
  }

  #answer(isStored: boolean, request: PacketName, answer: () => void): void {
    this.session.answerChange(isStored, () => {
      try {
        answer();
      } catch (error) {
        this.#connection.fail(error, request);
      }
    });
  }

  /** As in RabbitMQ, a filter finds only the retained message of that very topic, whatever wildcards it has. */
  #sendRetained(wanted: [key: string, qos: number, id: number | undefined][]): void {
    const { session } = this;
    const { retainedMessages } = session.vhost;
    const { output } = this.#connection.stream;
    for (let bytes = output.pendingBytes, next; bytes < RETAINED_BYTES_PER_TURN && (next = wanted.pop());) {
      const [key, qos, id] = next;
      const message = retainedMessages.get(key);
      if (!message) continue;
      bytes += message.packedSize;
      if (keptOf(message).secondsLeft === 0) retainedMessages.delete(key);
      else this.outbound.sendRetained(message, qos, id);
    }
    // One packet can ask for the same large message thousands of times, so the rest wait for room in the socket.
    if (wanted.length > 0)
      setTimeout(
        session.hold(() => this.#sendRetained(wanted)),
        RETAINED_WAIT_MS,
      );
  }
}

function filterReasonOf(error: unknown): number {
  const reason = error instanceof Refusal ? reasonOf(error) : REASON.unspecifiedError;
  return reason === REASON.notAuthorized || reason === REASON.quotaExceeded ? reason : REASON.unspecifiedError;
}
