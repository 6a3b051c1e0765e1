import type { Consumer, Entry, Message } from '../../core/index.ts';
import { EMPTY_TABLE, unlessRefused } from '../../fields/index.ts';
import type { StompHeaders } from '../crossing/stomp.ts';
import type { Conversation } from './conversation.ts';
import { type Destination, destinationOf } from './destination.ts';
import { badValue, integerIn, StompError } from './errors.ts';
import { decoded, encoded, flagOf } from './frame.ts';
import { MessageFrames } from './message-frames.ts';
import { consumerArguments, declarationOf, isDurable, subscriptionQueue } from './queue-headers.ts';

const TEMP_QUEUE = '/temp-queue/';
const ACK_MODES = ['auto', 'client', 'client-individual'];

interface Subscription {
  /** It is the consumer's tag as the client's headers spell it, a character for each byte. */
  tag: string;
  description: string;
  ack: string;
  destination: Destination;
  frames: MessageFrames;
}

/** As in RabbitMQ, a subscription with no id is known by its destination. */
function nameOf(command: string, headers: StompHeaders): Pick<Subscription, 'tag' | 'description'> {
  const [id, destination] = [headers.get('id'), headers.get('destination')];
  if (id === undefined && isDurable(headers))
    throw new StompError('Missing Header', "Header 'id' is required for durable subscriptions");
  if (id?.startsWith(TEMP_QUEUE))
    throw new StompError('Invalid id', `${command} 'id' may not start with ${TEMP_QUEUE}\n`);
  if (id !== undefined) return { tag: `T_${id}`, description: `id='${decoded(id)}'` };
  if (destination !== undefined)
    return { tag: `Q_${destination}`, description: `destination='${decoded(destination)}'` };
  throw new StompError('Missing destination or id', `${command} must include a 'destination' or 'id' header`);
}

/** Keeps a client's subscriptions and the queues behind them, and takes its ACKs and NACKs. */
export class Subscriber {
  readonly #conversation: Conversation;
  /** It lies between the tag and the number in every message's id. */
  readonly #idInfix: string;
  readonly #byTag = new Map<string, Subscription & { consumer: Consumer }>();
  readonly #byConsumer = new Map<Consumer, Subscription>();

  constructor(conversation: Conversation, sessionId: string) {
    this.#conversation = conversation;
    this.#idInfix = `@@${sessionId}@@`;
  }

  subscribe(headers: StompHeaders, done: () => void): void {
    const conversation = this.#conversation;
    const { session, connection } = conversation;
    const destination = destinationOf('SUBSCRIBE', headers.get('destination'), connection.options.topicExchange);
    const name = nameOf('SUBSCRIBE', headers);
    const [ack = 'auto', count] = [headers.get('ack'), headers.get('prefetch-count')];
    if (!ACK_MODES.includes(ack)) throw badValue('ack', decoded(ack), 'auto, client or client-individual');
    const prefetch = count === undefined ? undefined : integerIn('prefetch-count', count, 0, 65_535);
    const args = consumerArguments(headers);
    if (this.#byTag.has(name.tag)) {
      const detail = `A subscription identified by '${decoded(name.tag)}' already exists.`;
      throw new StompError('Duplicated subscription identifier', detail, 'duplicate-id', decoded(name.tag.slice(2)));
    }
    const consume = (queue: string): void => {
      // As in RabbitMQ, it also holds for later subscriptions that name none.
      if (prefetch !== undefined) session.subscriptions.setPrefetch(prefetch, false);
      this.#consume(queue, { ...name, ack, destination }, args, done);
    };
    if (destination.exchange !== '') this.#withOwnQueue(destination, headers, consume);
    else
      conversation.declareOnce(
        destination,
        headers,
        conversation.later(() => consume(destination.key)),
      );
  }

  unsubscribe(headers: StompHeaders, done: () => void): void {
    const { session } = this.#conversation;
    const { tag, description } = nameOf('UNSUBSCRIBE', headers);
    const subscription = this.#byTag.get(tag);
    if (!subscription) {
      const detail = `UNSUBSCRIBE must refer to an existing subscription.\nSubscription to "${description}" not found.\n`;
      throw new StompError('No subscription found', detail);
    }
    const { consumer, destination } = subscription;
    this.#forget(consumer);
    const deleteQueue = (): void =>
      session.declarations.deleteQueue({ queue: consumer.queue.name, ifUnused: false, ifEmpty: false }, done);
    const isEnded = destination.kind === 'topic' && isDurable(headers);
    session.subscriptions.cancel(consumer.tag, isEnded ? this.#conversation.later(deleteQueue) : done);
  }

  /** As in RabbitMQ, `ack:client` settles all that came before on the connection, whatever its subscription. */
  settle(command: 'ACK' | 'NACK', headers: StompHeaders, done: () => void): void {
    const { session, connection } = this.#conversation;
    const header = connection.version === '1.2' ? 'id' : 'message-id';
    const id = headers.get(header);
    if (id === undefined)
      throw new StompError('Missing header', `"${command}" must include the "${header}" header\n`, 'ack', header);
    const numberAt = id.lastIndexOf('@@') + 2;
    const tagEnd = numberAt > 2 ? id.lastIndexOf('@@', numberAt - 4) : -1;
    const deliveryTag = Number(id.slice(numberAt));
    if (tagEnd < 0 || !(deliveryTag > 0))
      throw new StompError('Invalid header', `"${command}" must include a valid "${header}" header\n`, 'ack', header);
    const subscription = this.#byTag.get(id.slice(0, tagEnd));
    if (!subscription) {
      const detail = `Message with id "${decoded(id)}" has no subscription`;
      throw new StompError('Subscription not found', detail, 'late-ack');
    }
    const requeues = command === 'NACK' && (flagOf(headers.get('requeue')) ?? connection.options.nackRequeues);
    const disposition = command === 'ACK' ? 'ack' : requeues ? 'requeue' : 'reject';
    const settle = (): void => {
      // The receipt goes ahead of whatever the settlement lets through.
      done();
      session.deliveries.settle(deliveryTag, subscription.ack === 'client', disposition);
    };
    const transaction = headers.get('transaction');
    if (transaction === undefined) settle();
    else this.#conversation.within(transaction, settle);
  }

  /** Returns the name of the queue behind a `/temp-queue/`, which is made and subscribed to when first named. */
  replyQueue(name: string): string {
    const tag = `T_${TEMP_QUEUE}${encoded(name)}`;
    const known = this.#byTag.get(tag);
    if (known) return known.consumer.queue.name;
    const traits = { passive: false, durable: false, exclusive: true, autoDelete: true, arguments: EMPTY_TABLE };
    const queue = this.#conversation.session.declarations.declareQueue({ queue: '', ...traits });
    const destination = { kind: 'temp_queue', exchange: '', key: queue } as const;
    this.#consume(queue, { tag, description: TEMP_QUEUE + name, ack: 'auto', destination }, EMPTY_TABLE);
    return queue;
  }

  deliver(consumer: Consumer, entry: Entry, message: Message): void {
    (this.#byConsumer.get(consumer) as Subscription).frames.write(entry, message);
  }

  cancelled(consumer: Consumer): void {
    const subscription = this.#byConsumer.get(consumer);
    if (!subscription) return;
    this.#forget(consumer);
    const detail = `The server has canceled a subscription.\nNo more messages will be delivered for "${subscription.description}".\n`;
    const about = { subscription: subscription.tag.slice(2) };
    this.#conversation.connection.sendError({ title: 'Server cancelled subscription', detail }, about);
  }

  /** Declares and binds the queue behind a `/topic/` or an `/exchange/`. If that fails halfway, a new queue goes again. */
  #withOwnQueue(destination: Destination, headers: StompHeaders, consume: (queue: string) => void): void {
    const conversation = this.#conversation;
    const { declarations, vhost } = conversation.session;
    const asked = declarationOf(subscriptionQueue(destination, headers), destination, headers, vhost);
    const isNew = !vhost.queues.has(asked.queue);
    const orUndo = (queue: string, step: () => void): void =>
      conversation.later(() => {
        try {
          step();
        } catch (error) {
          if (isNew) unlessRefused(() => declarations.deleteQueue({ queue, ifUnused: true, ifEmpty: true }));
          throw error;
        }
      })();
    declarations.declareQueue(asked, ({ queue }) => {
      const { exchange: source, key } = destination;
      const binding = { source, destinationKind: 'queue', destination: queue, key, arguments: EMPTY_TABLE } as const;
      orUndo(queue, () => declarations.bind(binding, () => orUndo(queue, () => consume(queue))));
    });
  }

  #consume(queue: string, asked: Omit<Subscription, 'frames'>, args: Consumer['arguments'], done?: () => void): void {
    const { session, connection } = this.#conversation;
    const { tag, ack } = asked;
    const noAck = ack === 'auto';
    const frames = new MessageFrames(connection.stream.output, {
      subscription: tag.startsWith('T_') ? tag.slice(2) : undefined,
      idPrefix: tag + this.#idInfix,
      hasAckHeader: !noAck && connection.version === '1.2',
    });
    session.subscriptions.subscribe(
      { queue, tag: decoded(tag), noAck, exclusive: false, arguments: args },
      (consumer) => {
        const subscription = { ...asked, frames, consumer };
        this.#byTag.set(tag, subscription);
        this.#byConsumer.set(consumer, subscription);
        done?.();
      },
    );
  }

  #forget(consumer: Consumer): void {
    this.#byTag.delete(this.#byConsumer.get(consumer)?.tag ?? '');
    this.#byConsumer.delete(consumer);
  }
}
