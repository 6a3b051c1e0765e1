// AMQP 1.0 values as plain JSON, over rhea's codec. A symbol is ':name', a bare number is a uint, any other number or
// bytes is { TYPE: value }, a described list is { $: 'name', ...fields }, and any other object is a map.
import types from 'rhea/lib/types.js';

const COMPOSITES = {
  open: [
    0x10,
    'containerId hostname maxFrameSize channelMax:ushort idleTimeOut outLocales inLocales offered desired properties',
  ],
  begin: [
    0x11,
    'remoteChannel:ushort nextOutgoingId incomingWindow outgoingWindow handleMax offered desired properties',
  ],
  attach: [
    0x12,
    'name handle role sndSettleMode:ubyte rcvSettleMode:ubyte source target unsettled incompleteUnsettled initialDeliveryCount maxMessageSize:ulong offered desired properties',
  ],
  flow: [
    0x13,
    'nextIncomingId incomingWindow nextOutgoingId outgoingWindow handle deliveryCount linkCredit available drain echo properties',
  ],
  transfer: [
    0x14,
    'handle deliveryId deliveryTag messageFormat settled more rcvSettleMode:ubyte state resume aborted batchable',
  ],
  disposition: [0x15, 'role first last settled state batchable'],
  detach: [0x16, 'handle closed error'],
  end: [0x17, 'error'],
  close: [0x18, 'error'],
  error: [0x1d, 'condition description info'],
  received: [0x23, 'sectionNumber sectionOffset:ulong'],
  accepted: [0x24, ''],
  rejected: [0x25, 'error'],
  released: [0x26, ''],
  modified: [0x27, 'deliveryFailed undeliverableHere annotations'],
  source: [
    0x28,
    'address durable expiryPolicy timeout dynamic nodeProperties distributionMode filter defaultOutcome outcomes capabilities',
  ],
  target: [0x29, 'address durable expiryPolicy timeout dynamic nodeProperties capabilities'],
  coordinator: [0x30, 'capabilities'],
  'sasl-mechanisms': [0x40, 'mechanisms'],
  'sasl-init': [0x41, 'mechanism response hostname'],
  'sasl-outcome': [0x44, 'code:ubyte data'],
  header: [0x70, 'durable priority:ubyte ttl firstAcquirer deliveryCount'],
  properties: [
    0x73,
    'messageId userId to subject replyTo correlationId contentType contentEncoding expiryTime creationTime groupId groupSequence replyToGroupId',
  ],
};
const SECTIONS = {
  header: 0x70,
  deliveryAnnotations: 0x71,
  annotations: 0x72,
  properties: 0x73,
  application: 0x74,
  data: 0x75,
  sequence: 0x76,
  value: 0x77,
  footer: 0x78,
};
const NUMBERS = ['ubyte', 'ushort', 'ulong', 'byte', 'short', 'int', 'long', 'float', 'double', 'timestamp', 'char'];
const SYMBOL_32 = 0xb3;

const fieldsOf = (name) =>
  COMPOSITES[name][1]
    .split(' ')
    .filter(Boolean)
    .map((field) => field.split(':'));
const describe = (code, value) => types.described(types.wrap_ulong(code), value);

function wrap(value, numberType = 'uint') {
  if (value === undefined || value === null) return types.Null();
  if (typeof value === 'string') return value[0] === ':' ? types.wrap_symbol(value.slice(1)) : types.wrap_string(value);
  if (typeof value === 'number') return types[`wrap_${numberType}`](value);
  if (typeof value === 'boolean' || Buffer.isBuffer(value)) return types.wrap(value);
  if (Array.isArray(value)) return types.wrap_list(value.map((item) => wrap(item)));
  if (value.$)
    return describe(
      COMPOSITES[value.$][0],
      types.wrap_list(fieldsOf(value.$).map(([name, type]) => wrap(value[name], type))),
    );
  if (value.described) return types.described(wrap(value.described, 'ulong'), wrap(value.value));
  const [[type, inner] = [], ...others] = Object.entries(value);
  if (others.length === 0) {
    if (NUMBERS.includes(type)) return wrap(inner, type);
    if (type === 'binary') return types.wrap_binary(Buffer.from(inner, 'latin1'));
    if (type === 'uuid') return types.wrap_uuid(Buffer.from(inner, 'hex'));
    if (type === 'array')
      return types.wrap_array(
        inner.map((symbol) => symbol.slice(1)),
        SYMBOL_32,
      );
  }
  return types.Map32(
    Object.entries(value)
      .flat()
      .map((item) => wrap(item)),
  );
}

function unwrap(typed, numberType = 'uint') {
  const { descriptor, value } = typed;
  const name = descriptor && Object.keys(COMPOSITES).find((key) => COMPOSITES[key][0] === descriptor.value);
  if (name) {
    const fields = fieldsOf(name).map(([field, type], place) => [field, value[place] && unwrap(value[place], type)]);
    return { $: name, ...Object.fromEntries(fields.filter(([, field]) => field !== undefined && field !== null)) };
  }
  if (descriptor) return { described: unwrap(descriptor, 'ulong'), value: unwrap({ type: typed.type, value }) };
  const type = typed.type.name.toLowerCase().replace(/^small|(utf)?\d+$/g, '');
  if (type === 'str' || type === numberType || type === 'null') return value;
  if (['true', 'false', 'boolean'].includes(type)) return Boolean(value);
  if (type === 'sym') return `:${value}`;
  if (type === 'vbin') return { binary: value.toString('latin1') };
  if (type === 'list') return value.map((item) => unwrap(item));
  if (type === 'array') return { array: value.map((item) => unwrap(item)) };
  if (type !== 'map') return { [type]: Buffer.isBuffer(value) ? value.toString('hex') : Number(value) };
  const items = value.map((item) => unwrap(item));
  return Object.fromEntries(items.flatMap((key, place) => (place % 2 ? [] : [[key, items[place + 1]]])));
}

function written(values) {
  const writer = new types.Writer();
  for (const value of values) writer.write(value);
  return writer.toBuffer();
}

export const encode = (value) => written([wrap(value)]);

/** Returns the first value, and the bytes after it. */
export function decode(bytes) {
  const reader = new types.Reader(bytes);
  return [unwrap(reader.read()), bytes.subarray(reader.position)];
}

/** A message is an object of its sections. `data` is text or a list of texts, and a bare text is one data section. */
export function encodeMessage(message) {
  const sections = typeof message === 'string' ? { data: message } : message;
  return written(
    Object.entries(SECTIONS).flatMap(([name, code]) => {
      if (!(name in sections)) return [];
      if (name === 'data') return [sections.data].flat().map((binary) => describe(code, wrap({ binary })));
      return name in COMPOSITES ? wrap({ $: name, ...sections[name] }) : describe(code, wrap(sections[name]));
    }),
  );
}

export function decodeMessage(bytes) {
  const message = {};
  for (let rest = bytes, section; rest.length > 0;) {
    [section, rest] = decode(rest);
    const { $, ...fields } = section;
    const name = $ ?? Object.keys(SECTIONS).find((key) => SECTIONS[key] === section.described);
    if (name === 'data')
      message.data = 'data' in message ? [message.data, section.value.binary].flat() : section.value.binary;
    else message[name] = $ ? fields : section.value;
  }
  return message;
}
