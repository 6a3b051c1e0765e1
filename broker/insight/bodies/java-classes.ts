import { decimalOf, integerIn, uuidOf } from './numbers.ts';

/** An object as its stream has it. */
export interface JavaObject {
  /** The topmost ancestor comes first. */
  classes: string[];
  fields: Map<string, unknown>;
  /** Its classes wrote these objects, and these primitives, beside their fields. */
  objects: unknown[];
  data: Buffer;
}

type Reading = (object: JavaObject) => unknown;

const DAY_MS = 86_400_000;
/** `List.of` and its kin are written with a tag, and this one is a map's. */
const IMMUTABLE_MAP = 3;

const field =
  (name: string): Reading =>
  ({ fields }) =>
    fields.get(name);

const items: Reading = ({ objects }) => objects;

function pairs({ objects }: JavaObject): Map<unknown, unknown> {
  const map = new Map<unknown, unknown>();
  for (let at = 0; at + 1 < objects.length; at += 2)
    if (objects[at] !== null || objects[at + 1] !== null) map.set(objects[at], objects[at + 1]);
  return map;
}

function uuid({ fields }: JavaObject): string {
  const bytes = Buffer.alloc(16);
  bytes.writeBigInt64BE(fields.get('mostSigBits') as bigint);
  bytes.writeBigInt64BE(fields.get('leastSigBits') as bigint, 8);
  return uuidOf(bytes);
}

const dateAt = (data: Buffer, at: number): string =>
  new Date(Date.UTC(data.readInt32BE(at), data.readInt8(at + 4) - 1, data.readInt8(at + 5))).toJSON().slice(0, 10);

/** The last part that is not zero is written inverted, and the rest left out. */
function timeAt(data: Buffer, start: number): { text: string; end: number } {
  const parts = [0, 0, 0];
  let end = start;
  let isOver = false;
  for (let place = 0; place < parts.length && !isOver; place++) {
    const part = data.readInt8(end++);
    isOver = part < 0;
    parts[place] = isOver ? ~part : part;
  }
  const fraction = isOver ? '' : `.${String(data.readInt32BE(end)).padStart(9, '0').replace(/0+$/, '')}`;
  return { text: parts.map((part) => String(part).padStart(2, '0')).join(':') + fraction, end: isOver ? end : end + 4 };
}

function offsetAt(data: Buffer, at: number): string {
  const quarters = data.readInt8(at);
  const ms = 1000 * (quarters === 127 ? data.readInt32BE(at + 1) : quarters * 900);
  return ms === 0 ? 'Z' : (ms < 0 ? '-' : '+') + new Date(Math.abs(ms) % DAY_MS).toJSON().slice(11, 16);
}

/** All of `java.time` is written through one class, whose first byte says which type it is. */
function time({ data }: JavaObject): unknown {
  const [type] = data;
  const seconds = (): number => Number(data.readBigInt64BE(1)) + data.readInt32BE(9) / 1e9;
  if (type === 1) return `PT${seconds()}S`;
  if (type === 2) return new Date(Math.round(seconds() * 1000));
  if (type === 3) return dateAt(data, 1);
  if (type === 4) return timeAt(data, 1).text;
  if (type !== 5 && type !== 6 && type !== 10) return undefined;
  const { text, end } = timeAt(data, 7);
  return `${dateAt(data, 1)}T${text}${type === 5 ? '' : offsetAt(data, end)}`;
}

function each(prefix: string, names: string, reading: Reading): [string, Reading][] {
  return names.split(' ').map((name) => [`java.${prefix}.${name}`, reading]);
}

/** The JDK's own classes are shown as what they stand for. A subclass, such as `LinkedHashMap`, reads as its ancestor. */
const READINGS = new Map<string, Reading>([
  ...each('lang', 'Boolean Byte Character Short Integer Long Float Double', field('value')),
  ...each('util.concurrent.atomic', 'AtomicInteger AtomicLong', field('value')),
  ...each('util', 'ArrayList LinkedList ArrayDeque HashSet PriorityQueue concurrent.CopyOnWriteArrayList', items),
  ...each('util', 'HashMap TreeMap Hashtable EnumMap concurrent.ConcurrentHashMap', pairs),
  ...each('util', 'Collections$EmptyList Collections$EmptySet', () => []),
  ...each('util', 'Collections$SingletonList Collections$SingletonSet', ({ fields }) => [fields.get('element')]),
  ...each('util', 'Collections$UnmodifiableCollection Collections$SynchronizedCollection', field('c')),
  ...each('util', 'Collections$UnmodifiableMap Collections$SynchronizedMap', field('m')),
  ['java.util.Collections$EmptyMap', () => new Map()],
  ['java.util.Collections$SingletonMap', ({ fields }) => new Map([[fields.get('k'), fields.get('v')]])],
  ['java.util.Arrays$ArrayList', field('a')],
  // Its comparator comes first.
  ['java.util.TreeSet', ({ objects }) => objects.slice(1)],
  ['java.util.CollSer', (object) => (object.fields.get('tag') === IMMUTABLE_MAP ? pairs(object) : object.objects)],
  ['java.util.Date', ({ data }) => new Date(Number(data.readBigInt64BE()))],
  ['java.util.UUID', uuid],
  ['java.math.BigInteger', ({ fields }) => integerIn(fields.get('magnitude') as Buffer, fields.get('signum') === -1)],
  ['java.math.BigDecimal', ({ fields }) => decimalOf(fields.get('intVal'), fields.get('scale') as number)],
  ['java.time.Ser', time],
]);

export function meaningOf(object: JavaObject): unknown {
  const { classes, fields, objects, data } = object;
  const meaning = classes.map((name) => READINGS.get(name)).find((reading) => reading !== undefined)?.(object);
  if (meaning !== undefined) return meaning;
  if (objects.length > 0) fields.set('@objects', objects);
  if (data.length > 0) fields.set('@data', data);
  return fields;
}
