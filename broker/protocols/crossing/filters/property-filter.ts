import { type Pair, type PropertyName, stringOf, type Value } from '../../../fields/amqp10/index.ts';
import { equals, InvalidFilter, type Scalar, scalarOf, type Test } from './subject.ts';

/** It is RabbitMQ's limit. */
const MOST_FIELDS = 16;

const ID: Value['type'][] = ['ulong', 'uuid', 'binary', 'string'];

const TYPES: Record<PropertyName, Value['type'][]> = {
  'message-id': ID,
  'user-id': ['binary'],
  to: ['string'],
  subject: ['string'],
  'reply-to': ['string'],
  'correlation-id': ID,
  'content-type': ['symbol'],
  'content-encoding': ['symbol'],
  'absolute-expiry-time': ['timestamp'],
  'creation-time': ['timestamp'],
  'group-id': ['string'],
  'group-sequence': ['uint'],
  'reply-to-group-id': ['string'],
};

/** A string may start with `&p:` for a prefix, `&s:` for a suffix, or `&&` for one `&`. */
function matcher(reference: Value): (value: Scalar) => boolean {
  const wanted = scalarOf(reference);
  if (reference.type === 'null') return () => true;
  if (reference.type !== 'string' || typeof wanted !== 'string' || !wanted.startsWith('&'))
    return (value) => value !== undefined && equals(wanted, value);
  const affix = wanted.slice(3);
  if (wanted.startsWith('&p:')) return (value) => typeof value === 'string' && value.startsWith(affix);
  if (wanted.startsWith('&s:')) return (value) => typeof value === 'string' && value.endsWith(affix);
  if (wanted.startsWith('&&')) return (value) => value === wanted.slice(1);
  throw new InvalidFilter("a string that starts with '&' must start with '&p:', '&s:' or '&&'");
}

function allOf(fields: Value, testOf: (field: Pair) => Test): Test {
  if (fields.type !== 'map' || fields.value.length === 0 || fields.value.length > MOST_FIELDS)
    throw new InvalidFilter(`it must be a map of 1 to ${MOST_FIELDS} fields`);
  const tests = fields.value.map(testOf);
  return (subject) => tests.every((test) => test(subject));
}

export function propertiesFilter(fields: Value): Test {
  return allOf(fields, ([key, reference]) => {
    const name = stringOf(key) as PropertyName;
    if (key.type !== 'symbol' || !Object.hasOwn(TYPES, name))
      throw new InvalidFilter('each key must be a symbol that names a field of the properties section');
    if (!TYPES[name].includes(reference.type)) throw new InvalidFilter(`${name} must be a ${TYPES[name].join(' or ')}`);
    const matches = matcher(reference);
    return (subject) => matches(subject.property(name));
  });
}

export function applicationPropertiesFilter(fields: Value): Test {
  return allOf(fields, ([key, reference]) => {
    if (key.type !== 'string') throw new InvalidFilter('each key must be a string');
    const [name, matches] = [key.value.toString(), matcher(reference)];
    return (subject) => subject.has(name) && matches(subject.applicationProperty(name));
  });
}
