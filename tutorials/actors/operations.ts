import type { Channel } from 'amqplib';
import type { SceneQueue } from '../contract/index.ts';
import { amqplibTable } from './amqplib-fields.ts';
import type { Link } from './connection.ts';

/** One thing for a short-lived client to do. */
export type Errand =
  | { do: 'declare-queue'; queue: SceneQueue }
  | { do: 'publish'; queue: string; body: string }
  /** Consumes on this many channels of its own. */
  | { do: 'consume'; queue: string; channels: number };

export async function runErrands(link: Link, errands: readonly Errand[]): Promise<void> {
  const channel = await link.channel();
  for (const errand of errands) await run(link, channel, errand);
}

async function run(link: Link, channel: Channel, errand: Errand): Promise<unknown> {
  switch (errand.do) {
    case 'declare-queue': {
      // In a scene no type means classic, whatever the vhost's default is.
      const table = { 'x-queue-type': 'classic', ...amqplibTable(errand.queue.arguments) };
      return channel.assertQueue(errand.queue.name, { ...errand.queue, arguments: table });
    }
    case 'publish':
      return channel.sendToQueue(errand.queue, Buffer.from(errand.body));
    case 'consume':
      for (let count = 0; count < errand.channels; count++) {
        await (await link.channel()).consume(errand.queue, () => undefined, { noAck: true });
      }
      return undefined;
  }
}
