import { type Field, integerOf, longField, type Table, textField, textOf } from '../protocol/index.ts';
import { DIED, type Message } from './message.ts';
import { extraKeys } from './route.ts';

export type DeathReason = 'rejected' | 'expired' | 'maxlen' | 'delivery_limit';

/** The deaths that the broker recorded, newest first. */
function deathsOf(message: Message): Table[] {
  const list = message.flags & DIED ? message.properties.headers?.get('x-death') : undefined;
  return list?.type === 'A' ? list.value.flatMap((death) => (death.type === 'F' ? [death.value] : [])) : [];
}

function firstDeath(message: Message, queue: string, reason: DeathReason): Table {
  const keys = [message.rawRoutingKey, ...extraKeys(message, ['CC'])];
  const death = new Map<string, Field>([
    ['count', longField(1)],
    ['reason', textField(reason)],
    ['queue', textField(queue)],
    ['time', { type: 'T', value: BigInt(Math.floor(Date.now() / 1000)) }],
    ['exchange', textField(message.exchange)],
    ['routing-keys', { type: 'A', value: keys.map(textField) }],
  ]);
  const { expiration } = message.properties;
  return expiration === undefined ? death : death.set('original-expiration', textField(expiration));
}

export interface DeadLetter {
  message: Message;
  /** The queues it has died in since a client last rejected it. Going back to one would be an endless cycle. */
  cycle: Set<string>;
}

/** The message as it is published to a dead-letter exchange. */
export function recordDeath(
  message: Message,
  queue: string,
  reason: DeathReason,
  exchange: string,
  routingKey: string | undefined,
): DeadLetter {
  const earlier = deathsOf(message);
  const same = earlier.find((death) => textOf(death.get('queue')) === queue && textOf(death.get('reason')) === reason);
  const latest = same
    ? new Map(same).set('count', longField((integerOf(same.get('count')) ?? 0) + 1))
    : firstDeath(message, queue, reason);
  const deaths = [latest, ...earlier.filter((death) => death !== same)];

  const headers = new Map(message.properties.headers);
  headers.set('x-death', { type: 'A', value: deaths.map((value) => ({ type: 'F', value })) });
  for (const prefix of earlier.length === 0 ? ['x-first-death', 'x-last-death'] : ['x-last-death']) {
    headers.set(`${prefix}-exchange`, textField(message.exchange));
    headers.set(`${prefix}-queue`, textField(queue));
    headers.set(`${prefix}-reason`, textField(reason));
  }
  if (routingKey !== undefined) for (const name of ['CC', 'BCC']) headers.delete(name);
  const dead = message.rewritten({ ...message.properties, headers, expiration: undefined }, exchange, routingKey);
  dead.flags |= DIED;

  const cycle = new Set<string>();
  for (const death of deaths) {
    if (textOf(death.get('reason')) === 'rejected') break;
    cycle.add(textOf(death.get('queue')) ?? '');
  }
  return { message: dead, cycle };
}
