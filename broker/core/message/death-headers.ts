import { arrayOfTables, FIRST_TIME, LAST_TIME, tablesOf } from '../../fields/amqp10/index.ts';
import {
  type Field,
  type HeaderChange,
  integerOf,
  longField,
  type Table,
  textField,
  textOf,
} from '../../fields/index.ts';
import { AMQP10, DIED, EXTRA_KEYS, extraKeys, type Message } from './message.ts';

export type DeathReason = 'rejected' | 'expired' | 'maxlen' | 'delivery_limit';

const FIRST = { exchange: 'x-first-death-exchange', queue: 'x-first-death-queue', reason: 'x-first-death-reason' };
const LAST = { exchange: 'x-last-death-exchange', queue: 'x-last-death-queue', reason: 'x-last-death-reason' };

/** Lists the deaths that the broker recorded, newest first. */
function deathsOf(message: Message): Table[] {
  return message.flags & DIED ? tablesOf(message.header('x-death')) : [];
}

function firstDeath(message: Message, queue: string, reason: DeathReason): Map<string, Field> {
  const keys = [message.rawRoutingKey, ...extraKeys(message, ['CC'])];
  const death = new Map<string, Field>([
    ['count', longField(1)],
    ['reason', textField(reason)],
    ['queue', textField(queue)],
    ['time', { type: 'T', value: BigInt(Math.floor(Date.now() / 1000)) }],
    ['exchange', textField(message.exchange)],
    ['routing-keys', { type: 'A', value: keys.map(textField) }],
  ]);
  const { expiration } = message;
  return expiration === undefined ? death : death.set('original-expiration', textField(expiration));
}

interface DeadLetter {
  message: Message;
  count: number;
  /** It has died in these queues since a client last rejected it. Going back to one would be an endless cycle. */
  cycle: Set<string>;
}

/** Returns the message as it is published to a dead-letter exchange. */
export function recordDeath(
  message: Message,
  queue: string,
  reason: DeathReason,
  exchange: string,
  routingKey: string | undefined,
): DeadLetter {
  const earlier = deathsOf(message);
  const same = earlier.find((death) => textOf(death.get('queue')) === queue && textOf(death.get('reason')) === reason);
  const count = (integerOf(same?.get('count')) ?? 0) + 1;
  const latest = same ? new Map(same).set('count', longField(count)) : firstDeath(message, queue, reason);
  if (message.flags & AMQP10) {
    const now = longField(Date.now());
    latest.set(FIRST_TIME, latest.get(FIRST_TIME) ?? now).set(LAST_TIME, now);
  }
  const deaths = [latest, ...earlier.filter((death) => death !== same)];

  const changes: HeaderChange[] = [['x-death', arrayOfTables(deaths)]];
  const from = textField(message.exchange);
  for (const names of earlier.length === 0 ? [FIRST, LAST] : [LAST])
    changes.push([names.exchange, from], [names.queue, textField(queue)], [names.reason, textField(reason)]);
  if (routingKey !== undefined) changes.push(['BCC']);
  const dead = message.withHeaders(changes, { exchange, routingKey: routingKey ?? message.rawRoutingKey });
  dead.flags |= DIED;
  // The new key replaces all the old ones. RabbitMQ 4 leaves the CC header, but no longer routes by it.
  if (routingKey !== undefined) dead.flags &= ~EXTRA_KEYS;

  const cycle = new Set<string>();
  for (const death of deaths) {
    if (textOf(death.get('reason')) === 'rejected') break;
    cycle.add(textOf(death.get('queue')) ?? '');
  }
  return { message: dead, count, cycle };
}
