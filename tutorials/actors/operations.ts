import type { Channel } from 'amqplib';
import type { SceneQueue } from '../contract/index.ts';
import { amqplibTable } from './amqplib-fields.ts';
import type { Connection } from './connection.ts';

/** One thing for a short-lived client to do. */
export type Operation =
  | { do: 'declare-queue'; queue: SceneQueue }
  | { do: 'publish'; queue: string; body: string }
  /** Consumes on this many channels of its own. */
  | { do: 'consume'; queue: string; channels: number };

export async function runOperations(connection: Connection, operations: readonly Operation[]): Promise<void> {
  const channel = await connection.channel();
  for (const operation of operations) await run(connection, channel, operation);
}

async function run(connection: Connection, channel: Channel, operation: Operation): Promise<unknown> {
  switch (operation.do) {
    case 'declare-queue': {
      // In a scene no type means classic, whatever the vhost's default is.
      const table = { 'x-queue-type': 'classic', ...amqplibTable(operation.queue.arguments) };
      return channel.assertQueue(operation.queue.name, { ...operation.queue, arguments: table });
    }
    case 'publish':
      return channel.sendToQueue(operation.queue, Buffer.from(operation.body));
    case 'consume':
      for (let count = 0; count < operation.channels; count++) {
        await (await connection.channel()).consume(operation.queue, () => undefined, { noAck: true });
      }
      return undefined;
  }
}
