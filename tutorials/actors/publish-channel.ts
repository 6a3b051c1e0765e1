import { once } from 'node:events';
import type { Channel, Options } from 'amqplib';
import type { Producer } from '../contract/index.ts';
import type { Connection } from './connection.ts';

export interface Outgoing {
  exchange: string;
  routingKey: string;
  content: Buffer;
  options: Options.Publish;
  /** It has the settings that the message was made with. */
  producer: Producer;
}

export interface Publisher {
  /** Resolves when the next message may be sent. */
  publish(message: Outgoing): Promise<unknown> | undefined;
  /** Resolves when the broker has dealt with everything published. */
  flush(): Promise<unknown>;
}

/** A channel that publishes with one kind of assurance. */
interface PublishChannel extends Publisher {
  channel: Channel;
}

const CONFIRM_WINDOW = 1000;

export const windowOf = (confirms: Producer['confirms']): number => (confirms === 'each' ? 1 : CONFIRM_WINDOW);

/** amqplib has the frames for transactions but no methods, so they are sent by their ids: class, then method. */
const TX = { select: (90 << 16) | 10, commit: (90 << 16) | 20 };

function transact(channel: Channel, method: number): Promise<unknown> {
  const raw = channel as unknown as { rpc(method: number, fields: object, reply: number): Promise<unknown> };
  return raw.rpc(method, {}, method + 1);
}

export async function openPublishChannel(
  connection: Connection,
  confirms: Producer['confirms'],
  onConfirm: (accepted: boolean) => void,
): Promise<PublishChannel> {
  if (confirms === 'each' || confirms === 'batch') {
    return confirmingChannel(connection, windowOf(confirms), onConfirm);
  }
  const channel = await connection.channel();
  channel.setMaxListeners(0);
  if (confirms === 'transaction') await transact(channel, TX.select);
  return {
    channel,
    publish({ exchange, routingKey, content, options }) {
      const hasRoom = channel.publish(exchange, routingKey, content, options);
      if (confirms === 'transaction') return transact(channel, TX.commit).then(() => onConfirm(true));
      return hasRoom ? undefined : once(channel, 'drain', { signal: connection.ended });
    },
    // A channel's methods take effect in order, so the answer to any of them comes after the publishes.
    flush: () => channel.prefetch(0),
  };
}

async function confirmingChannel(
  connection: Connection,
  window: number,
  onConfirm: (accepted: boolean) => void,
): Promise<PublishChannel> {
  const channel = await connection.confirmChannel();
  const answered = ({ exchange, routingKey, content, options }: Outgoing): Promise<void> => {
    let resolve = (): void => undefined;
    const answer = new Promise<void>((given) => (resolve = given));
    channel.publish(exchange, routingKey, content, options, (error: unknown) => {
      if (!connection.ended.aborted) onConfirm(!error);
      resolve();
    });
    return answer;
  };
  return { channel, ...windowed(window, answered) };
}

/** Keeps at most `window` publishes waiting for their answers. */
export function windowed(window: number, publish: (message: Outgoing) => Promise<void>): Publisher {
  const inFlight = new Set<Promise<unknown>>();
  return {
    publish(message) {
      const answer: Promise<unknown> = publish(message).finally(() => inFlight.delete(answer));
      // Whoever waits for it hears of a failure, and the connection's end tells the rest.
      answer.catch(() => undefined);
      inFlight.add(answer);
      return inFlight.size < window ? undefined : inFlight.values().next().value;
    },
    flush: () => Promise.all(inFlight),
  };
}
