import type { Socket } from 'node:net';
import rhea, { type AmqpError, type Delivery, type EventContext, type Message, type Sender } from 'rhea';
import type { Actor, Producer, SpeaksOf } from '../../contract/index.ts';
import { ActorError } from '../failure.ts';
import type { Dial, Received, Verdict } from './speaker.ts';

/** A link has no unlimited credit, so a prefetch of 0 is this much. */
const AMPLE_CREDIT = 1000;
const VERDICTS: Record<string, Verdict> = { accepted: true, released: 'returned', rejected: false };
const OUTCOMES = { ack: 'accept', requeue: 'release', reject: 'reject' } as const;

const settingsOf = ({ speaks }: Actor): SpeaksOf<'amqp10'> => speaks as SpeaksOf<'amqp10'>;

function told(error: unknown): ActorError | undefined {
  if (!error) return undefined;
  const { condition, description = '' } = error as AmqpError;
  const reply = `${condition} ${description}`;
  return new ActorError({ cause: 'told', reply }, reply);
}

function messageOf(to: string, content: Buffer, producer: Producer): Message {
  const { subject, section } = settingsOf(producer);
  return {
    to,
    subject,
    durable: producer.persistent,
    content_type: producer.contentType,
    application_properties: producer.headers,
    body: section === 'data' ? (rhea.message.data_section(content) as unknown) : content.toString(),
  };
}

function contentOf(body: unknown): Buffer {
  const { content = body } = (body ?? {}) as { content?: unknown };
  return Buffer.isBuffer(content)
    ? content
    : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content ?? null));
}

/** AMQP 1.0 through rhea. A producer has one link with no address, so that each message can name its own. */
export const dial: Dial = async ({ actor, endpoint, port, vhost, end }) => {
  const { host, username, password } = endpoint;
  const connection = rhea.create_container().connect({
    host,
    port,
    username,
    password,
    hostname: `vhost:${vhost}`,
    reconnect: false,
    idle_time_out: actor.heartbeatSeconds * 1000,
    properties: { warren_actor: actor.name, connection_name: actor.name, product: 'rhea' },
  });
  const socket = connection.socket as Socket;
  socket.setNoDelay();
  const closed = new Promise<void>((resolve) => socket.once('close', resolve));
  const failed = new Promise<never>((_, reject) => {
    const fail = (cause: Error = new Error('the connection was closed')): void => {
      end(cause);
      reject(cause);
    };
    connection.on('error', fail).on('protocol_error', fail);
    connection.on('disconnected', ({ error }: EventContext) => fail(error));
    for (const part of ['connection', 'session', 'sender', 'receiver'] as const)
      for (const event of ['error', 'close'])
        connection.on(`${part}_${event}`, (context: EventContext) => fail(told(context[part]?.error ?? context.error)));
  });
  const next = (event: string): Promise<unknown> =>
    Promise.race([new Promise((resolve) => connection.once(event, resolve)), failed]);

  const waiting = new Map<Delivery | undefined, (verdict: Verdict) => void>();
  for (const [outcome, verdict] of Object.entries(VERDICTS))
    connection.on(outcome, ({ delivery }: EventContext) => {
      waiting.get(delivery)?.(verdict);
      waiting.delete(delivery);
    });
  const sender = actor.kind === 'producer' ? connection.open_sender({ target: {} }) : undefined;
  await next(sender ? 'sendable' : 'connection_open').catch((error: unknown) => {
    socket.destroy();
    throw error;
  });

  return {
    publish: (to, content, producer) =>
      new Promise((resolve) => waiting.set((sender as Sender).send(messageOf(to, content, producer)), resolve)),
    // Every message is sent unsettled, and has had its outcome by now.
    flush: () => Promise.resolve(),
    async subscribe(consumer, receive) {
      if (consumer.queue === '') return;
      const isAuto = consumer.ack === 'auto';
      const source = `/queues/${encodeURIComponent(consumer.queue)}`;
      const receiver = connection.open_receiver({
        source,
        credit_window: 0,
        autoaccept: false,
        snd_settle_mode: isAuto ? 1 : 0,
      });
      const renew = (): void => {
        if (settingsOf(consumer).renewsCredit) receiver.add_credit(1);
      };
      receiver.on('message', ({ message, delivery }: EventContext) => {
        const settle: Received['settle'] = (how) => {
          delivery?.[OUTCOMES[how]]();
          renew();
        };
        const key = String(message?.message_annotations?.['x-routing-key']);
        receive({ key, content: contentOf(message?.body), redelivered: message?.first_acquirer === false, settle });
        if (isAuto) renew();
      });
      receiver.add_credit(consumer.prefetch || AMPLE_CREDIT);
      await next('receiver_open');
    },
    close() {
      connection.close();
      return closed;
    },
    drop: () => socket.destroy(),
    freeze: () => socket.cork(),
  };
};
