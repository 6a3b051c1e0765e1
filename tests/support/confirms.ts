import { tableFromJson } from '../../broker/fields/index.ts';
import { headerFrame, methodFrame, rawClient } from './raw-client.ts';

const PERSISTENT = Buffer.from([0x10, 0, 2]);

/** A publish for each letter: transient, persistent, refused by a full queue, unroutable and returned, or dropped. */
const PUBLISHES = {
  t: { routingKey: 'open' },
  p: { routingKey: 'open', properties: PERSISTENT },
  f: { routingKey: 'full' },
  u: { routingKey: 'nowhere', mandatory: true },
  d: { routingKey: 'nowhere' },
};

/** The frames that RabbitMQ 4.2 most often answers such publishes with. A star is `multiple`. */
export const CONFIRM_ORDERS = {
  t: 'ack1',
  ttt: 'ack3*',
  ppp: 'ack3*',
  uuu: 'return ack1 return ack2 return ack3',
  ddd: 'ack1 ack2 ack3',
  f: 'nack1*',
  fff: 'nack3*',
  pu: 'return ack2 ack1',
  utu: 'return ack1 return ack3 ack2',
  ufu: 'return ack1 return ack3 nack2*',
  pup: 'return ack2 ack3*',
  ptp: 'ack2 ack3*',
  pfp: 'nack2 ack3*',
  tft: 'ack1* ack3 nack2',
};

/** Sends the publishes in one write. Returns the frames that answer them, and the answer that each one got. */
export async function publishInARow(port, letters, vhost = '/') {
  const client = await rawClient(port, { vhost });
  const full = tableFromJson({ 'x-max-length': 0, 'x-overflow': 'reject-publish' });
  await client.call(1, 'queue.declare', { queue: 'open', durable: true });
  await client.call(1, 'queue.declare', { queue: 'full', durable: true, arguments: full });
  await client.call(1, 'confirm.select');
  const publishes = [...letters].map((letter) => PUBLISHES[letter]);
  client.write(...publishes.flatMap((it) => [methodFrame(1, 'basic.publish', it), headerFrame(1, 0, it.properties)]));
  const [frames, answers] = [[], []];
  const unanswered = new Set(publishes.map((_, place) => place + 1));
  while (unanswered.size > 0) {
    const { name, deliveryTag, multiple } = await client.next();
    const answer = name.replace('basic.', '');
    frames.push(`${answer}${deliveryTag ?? ''}${multiple ? '*' : ''}`);
    if (answer === 'return') continue;
    if (!unanswered.has(deliveryTag)) throw new Error(`A second answer: ${frames.join(' ')}`);
    for (const tag of multiple ? [...unanswered].filter((lower) => lower <= deliveryTag) : [deliveryTag]) {
      unanswered.delete(tag);
      answers[tag - 1] = answer;
    }
  }
  client.socket.destroy();
  return { frames, answers };
}
