import { integerOf, longField, textField, textOf } from '../field.ts';
import type { Field, Table } from '../table.ts';
import * as amqp from './value.ts';

/** Only the deaths of a message that is never sent as it is stored have these two, which are in milliseconds. */
export const FIRST_TIME = 'first-time';
export const LAST_TIME = 'last-time';

const itemsOf = (field: Field | undefined): Field[] => (field?.type === 'A' ? field.value : []);

export const tablesOf = (field: Field | undefined): Table[] =>
  itemsOf(field).flatMap((item) => (item.type === 'F' ? [item.value] : []));

export const arrayOfTables = (tables: Table[]): Field => ({
  type: 'A',
  value: tables.map((value) => ({ type: 'F', value })),
});

/** Returns the broker's `x-death` as a 0-9-1 consumer gets it. */
export function withoutExactTimes(deaths: Field): Field {
  const isShown = ([name]: [string, Field]): boolean => name !== FIRST_TIME && name !== LAST_TIME;
  return arrayOfTables(tablesOf(deaths).map((death) => new Map([...death].filter(isShown))));
}

/** Turns the broker's `x-death` into `x-opt-deaths`. */
export function deathsToAnnotation(deaths: Field): amqp.Value {
  const maps = tablesOf(deaths).map((death) => {
    const text = (name: string): string => textOf(death.get(name)) ?? '';
    const time = (name: string): amqp.Value =>
      amqp.timestamp(integerOf(death.get(name)) ?? Number(death.get('time')?.value ?? 0) * 1000);
    const keys = itemsOf(death.get('routing-keys')).map((key) => amqp.string(textOf(key) ?? ''));
    const fields: [string, amqp.Value][] = [
      ['queue', amqp.string(text('queue'))],
      ['reason', amqp.symbol(text('reason'))],
      ['count', amqp.ulong(integerOf(death.get('count')) ?? 1)],
      [FIRST_TIME, time(FIRST_TIME)],
      [LAST_TIME, time(LAST_TIME)],
      ['exchange', amqp.string(text('exchange'))],
      ['routing-keys', amqp.array('string', keys)],
    ];
    if (death.has('original-expiration')) fields.unshift(['ttl', amqp.uint(ttlOf(text('original-expiration')))]);
    return amqp.map(fields.map(([name, value]) => [amqp.symbol(name), value]));
  });
  return amqp.array('map', maps);
}

/** An `expiration` may be longer than the 49 days that a `ttl` can hold. */
export const ttlOf = (expiration: string): number => Math.min(Number(expiration), 2 ** 32 - 1);

/** Turns an `x-opt-deaths` that a client sent into `x-death`. */
export function deathsFromAnnotation(deaths: amqp.Value): Field | undefined {
  if (deaths.type !== 'array' || deaths.of !== 'map') return undefined;
  const tables = deaths.value.map(({ value }) => {
    const get = (name: string): amqp.Value | undefined => amqp.lookUp(value as amqp.Pair[], name);
    const text = (item: amqp.Value | undefined): Field => textField(amqp.stringOf(item) ?? '');
    const [time, keys, ttl] = [get(FIRST_TIME), get('routing-keys'), amqp.numberOf(get('ttl'))];
    const death = new Map<string, Field>([
      ['count', longField(amqp.numberOf(get('count')) ?? 1)],
      ['reason', text(get('reason'))],
      ['queue', text(get('queue'))],
      ['time', { type: 'T', value: time?.type === 'timestamp' ? time.value / 1000n : 0n }],
      ['exchange', text(get('exchange'))],
      ['routing-keys', { type: 'A', value: keys?.type === 'array' ? keys.value.map(text) : [] }],
    ]);
    return ttl === undefined ? death : death.set('original-expiration', textField(String(ttl)));
  });
  return arrayOfTables(tables);
}
