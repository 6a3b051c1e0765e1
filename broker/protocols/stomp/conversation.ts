import type { CrossingChange } from '../../contract/index.ts';
import type { ConfirmRun, Consumer, Entry, Message, Session, SessionSink } from '../../core/index.ts';
import { changesFromStomp, changesToStomp, type StompHeaders, writeLatin1 } from '../crossing/stomp.ts';
import type { Connection } from './connection.ts';
import type { Destination } from './destination.ts';
import { StompError } from './errors.ts';
import { decoded, escaped, type Head } from './frame.ts';
import { declarationOf } from './queue-headers.ts';
import { Sender } from './sender.ts';
import { Subscriber } from './subscriber.ts';

/** A connection remembers that it has declared so many `/queue/` destinations, and declares any other each time. */
const MOST_DECLARED = 10_000;

/** What a client does once it has logged in. All of it passes through one session, as in RabbitMQ through one channel. */
export class Conversation implements SessionSink {
  readonly hearsCancels = true;
  readonly connection: Connection;
  readonly session: Session;
  readonly subscriber: Subscriber;
  readonly #sender: Sender;
  readonly #declared = new Set<string>();
  /** The receipts that the SENDs of each open transaction asked for. */
  readonly #heldReceipts = new Map<string, string[]>();
  /** A failure that comes late names this command, for which the session is waiting. */
  #command = '';
  #isLeaving = false;

  constructor(connection: Connection, sessionId: string) {
    this.connection = connection;
    this.session = connection.client.openSession(1, this);
    this.subscriber = new Subscriber(this, sessionId);
    this.#sender = new Sender(this);
  }

  /** Returns false if the frame must wait. */
  handle(head: Head, bytes: Buffer, bodyStart: number, bodyEnd: number): boolean {
    const { command, headers } = head;
    if (this.session.waiting) return false;
    this.#command = command;
    if (command === 'SEND') return this.#sender.send(head, bytes, bodyStart, bodyEnd);
    const receipt = headers.get('receipt');
    const done = (): void => this.receipt(receipt);
    if (command === 'DISCONNECT') return this.#disconnect(done);
    if (command === 'ACK' || command === 'NACK') this.subscriber.settle(command, headers, done);
    else if (command === 'SUBSCRIBE') this.subscriber.subscribe(headers, done);
    else if (command === 'UNSUBSCRIBE') this.subscriber.unsubscribe(headers, done);
    else if (command === 'BEGIN' || command === 'COMMIT' || command === 'ABORT') this.#transact(command, headers, done);
    else throw new StompError('Bad command', `Could not interpret command "${decoded(command).slice(0, 100)}"\n`);
    return true;
  }

  receipt(id: string | undefined): void {
    if (id !== undefined)
      writeLatin1(this.connection.stream.output.begin(), `RECEIPT\nreceipt-id:${escaped(id)}\n\n\0\n`);
  }

  /** As in RabbitMQ, a connection declares a `/queue/` only once. `done` is called when the queue is on disk. */
  declareOnce(destination: Destination, headers: StompHeaders, done: () => void): void {
    const { kind, key } = destination;
    if (kind !== 'queue' || this.#declared.has(key)) return done();
    if (this.#declared.size === MOST_DECLARED) this.#declared.clear();
    this.session.declarations.declareQueue(declarationOf(key, destination, headers, this.session.vhost), () => {
      this.#declared.add(key);
      done();
    });
  }

  /** Does the work within the transaction of that name, whose SENDs' receipts it is given. */
  within<Result>(name: string, work: (receipts: string[]) => Result): Result {
    const receipts = this.#heldReceipts.get(name);
    if (receipts) return this.session.publishing.within(name, () => work(receipts));
    throw new StompError('Bad transaction', `Invalid transaction identifier: "${decoded(name)}"\n`);
  }

  /** Wraps a step that may run after the frame has been handled, when nothing else would catch its refusal. */
  later(step: () => void): () => void {
    return () => {
      try {
        step();
      } catch (error) {
        this.failed(error);
      }
    };
  }

  deliver(consumer: Consumer, entry: Entry, message: Message): void {
    this.subscriber.deliver(consumer, entry, message);
  }

  confirmed(runs: readonly ConfirmRun[]): void {
    this.#sender.confirmed(runs);
  }

  cancelled(consumer: Consumer): void {
    this.subscriber.cancelled(consumer);
  }

  failed(cause: unknown): void {
    this.connection.fail(cause, this.#command);
  }

  changesIn(message: Message): CrossingChange[] {
    return changesFromStomp(this.#sender.lastDestination, message);
  }

  changesOut(message: Message): CrossingChange[] {
    return changesToStomp(message);
  }

  got(): void {
    // STOMP cannot ask for a single message.
  }

  returned(): void {
    // Nothing is sent as mandatory.
  }

  ended(): void {
    // The session ends only with its connection.
  }

  #transact(command: string, headers: StompHeaders, done: () => void): void {
    const { publishing, deliveries } = this.session;
    const name = headers.get('transaction');
    if (name === undefined)
      throw new StompError('Missing transaction', `"${command}" must include a 'transaction' header\n`);
    if (command === 'BEGIN') {
      publishing.beginNamed(name);
      this.#heldReceipts.set(name, []);
      return done();
    }
    this.within(name, (receipts) => {
      this.#heldReceipts.delete(name);
      if (command === 'ABORT') return done();
      // What the commit sends to the client's own subscriptions comes after its receipt.
      deliveries.suspend(true);
      publishing.commit(() => {
        done();
        for (const receipt of receipts) this.receipt(receipt);
        deliveries.suspend(false);
      });
    });
    publishing.endNamed(name);
  }

  /** The receipt tells a client that all it has sent is safe, so it follows the sync and every earlier receipt. */
  #disconnect(done: () => void): boolean {
    const { session, connection } = this;
    if (!this.#isLeaving) {
      this.#isLeaving = true;
      session.deliveries.suspend(true);
      session.publishing.awaitStored();
    }
    // While the frame is put off, a client that has already ended its side is still answered.
    if (session.waiting) return false;
    done();
    connection.hangUp('clean');
    return true;
  }
}
