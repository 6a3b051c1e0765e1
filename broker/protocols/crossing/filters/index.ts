import type { Message } from '../../../core/index.ts';
import { isInteger, type Pair, stringOf, toField, type Value } from '../../../fields/amqp10/index.ts';
import { type Field, type Table, textField } from '../../../fields/index.ts';
import { applicationPropertiesFilter, propertiesFilter } from './property-filter.ts';
import { sqlFilter } from './sql.ts';
import { InvalidFilter, Subject, type Test } from './subject.ts';

/** What the filters of an AMQP 1.0 source come to. */
export interface StreamFilter {
  /** These and `wants` go into the subscription. */
  arguments: Table;
  wants?: (message: Message) => boolean;
  /** The broker's `attach` names these, and so tells the consumer which filters are in place. */
  applied: Pair[];
  ignored: { name: string; why: string }[];
}

function offsetField(value: Value): Field | undefined {
  const isOffset = isInteger(value) && Number(value.value) >= 0;
  return isOffset
    ? { type: 'l', value: BigInt(value.value as number) }
    : ['timestamp', 'string', 'symbol'].includes(value.type)
      ? toField(value)
      : undefined;
}

function filterValues(value: Value): Field | undefined {
  if (value.type !== 'list') return value.type === 'string' ? textField(value.value) : undefined;
  return { type: 'A', value: value.value.flatMap((item) => (item.type === 'string' ? textField(item.value) : [])) };
}

/** These filters are the arguments of a 0-9-1 consumer by other names. */
const ARGUMENTS = new Map<string, [name: string, takes: string, read: (value: Value) => Field | undefined]>([
  ['rabbitmq:stream-offset-spec', ['x-stream-offset', 'an offset, a timestamp or a string', offsetField]],
  ['rabbitmq:stream-filter', ['x-stream-filter', 'a string or a list of strings', filterValues]],
  [
    'rabbitmq:stream-match-unfiltered',
    ['x-stream-match-unfiltered', 'a boolean', (value) => (value.type === 'boolean' ? toField(value) : undefined)],
  ],
]);

const SQL = 'amqp:sql-filter';
const DESCRIPTORS = new Map([
  [0x120n, SQL],
  [0x173n, 'amqp:properties-filter'],
  [0x174n, 'amqp:application-properties-filter'],
]);

function expressionTest(name: string, descriptor: string, value: Value): Test {
  if (descriptor === SQL || name === 'sql-filter') {
    if (descriptor === SQL && name === 'sql-filter' && value.type === 'string' && typeof value.value === 'string')
      return sqlFilter(value.value);
    throw new InvalidFilter(`an SQL filter is a string that is named sql-filter and described by ${SQL}`);
  }
  if (descriptor === 'amqp:properties-filter') return propertiesFilter(value);
  if (descriptor === 'amqp:application-properties-filter') return applicationPropertiesFilter(value);
  throw new InvalidFilter('the broker has no such filter');
}

function unwrapped(name: string, filter: Value): [descriptor: string, value: Value] {
  // Early clients left the descriptor out, and named the filter after it.
  if (filter.type !== 'described') return [ARGUMENTS.has(name) ? name : '', filter];
  const { descriptor, value } = filter;
  return [(descriptor.type === 'ulong' ? DESCRIPTORS.get(descriptor.value) : stringOf(descriptor)) ?? '', value];
}

/** As in RabbitMQ, a filter that is not valid is left out, and of two that exclude each other the later one counts. */
export function streamFilter(filters: Pair[]): StreamFilter {
  const args = new Map<string, Field>();
  const tests = new Map<string, Test>();
  const result: StreamFilter = { arguments: args, applied: [], ignored: [] };

  function apply(name: string, filter: Value): void {
    const [descriptor, value] = unwrapped(name, filter);
    const [argument, takes, read] = ARGUMENTS.get(descriptor) ?? [];
    if (argument) {
      const field = read?.(value);
      if (!field) throw new InvalidFilter(`it takes ${takes}`);
      return void args.set(argument, field);
    }
    if (tests.has(descriptor) || tests.has(SQL) || (descriptor === SQL && tests.size > 0))
      throw new InvalidFilter('a link takes one SQL filter, or one property filter for each section');
    tests.set(descriptor, expressionTest(name, descriptor, value));
  }

  for (const pair of filters.toReversed()) {
    const name = stringOf(pair[0]) ?? '';
    try {
      apply(name, pair[1]);
      result.applied.push(pair);
    } catch (error) {
      if (!(error instanceof InvalidFilter)) throw error;
      result.ignored.push({ name, why: error.message });
    }
  }
  result.applied.reverse();
  const all = [...tests.values()];
  if (all.length > 0)
    result.wants = (message) => {
      const subject = new Subject(message);
      return all.every((test) => test(subject));
    };
  return result;
}
