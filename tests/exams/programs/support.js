import amqp from 'amqplib';

export { setTimeout as sleep } from 'node:timers/promises';

export const PERSISTENT = { persistent: true };

export const connect = () => amqp.connect(process.env.AMQP_URL);
export const json = (value) => Buffer.from(JSON.stringify(value));
export const text = (value) => Buffer.from(String(value));
export const parse = ({ content }) => JSON.parse(content.toString());
export const range = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** A channel on a connection of its own. Its `end` closes both. */
export async function open({ confirms = false, prefetch = 0 } = {}) {
  const connection = await connect();
  const channel = await (confirms ? connection.createConfirmChannel() : connection.createChannel());
  if (prefetch) await channel.prefetch(prefetch);
  channel.end = () => channel.close().then(() => connection.close());
  channel.sibling = () => connection.createChannel();
  return channel;
}

/** Resolves with whether the broker confirmed it. */
export function confirmed(channel, queue, content, options = PERSISTENT) {
  return new Promise((resolve) => channel.sendToQueue(queue, content, options, (error) => resolve(!error)));
}

export async function insist(channel, queue, content, options) {
  while (!(await confirmed(channel, queue, content, options)));
}

/** amqplib has no transactions, so this sends their methods by number. */
export async function transactional(channel) {
  await channel.rpc(0x5a000a, {}, 0x5a000b);
  return () => channel.rpc(0x5a0014, {}, 0x5a0015);
}

/** A program that calls `handle` for each delivery of a queue. */
export function consumer(queue, handle, { noAck = false, ...options } = {}) {
  return async () => {
    const channel = await open(options);
    const memory = { seen: new Set() };
    await channel.consume(queue, (message) => handle(channel, message, memory), { noAck });
  };
}

/** A program that polls a queue, and with `stops` exits when it finds it empty. */
export function poller(queue, handle, { noAck = false, stops = false, ...options } = {}) {
  return async () => {
    const channel = await open(options);
    const memory = { seen: new Set() };
    for (;;) {
      const message = await channel.get(queue, { noAck });
      if (message) await handle(channel, message, memory);
      else if (stops) return channel.end();
      else await new Promise((resolve) => setTimeout(resolve, 50));
    }
  };
}
