import {
  array,
  described,
  list,
  malformed,
  NULL,
  numberOf,
  type Pair,
  stringOf,
  symbol,
  type Value,
} from '../../../fields/amqp10/index.ts';

/** Each kind of field is read as this. */
interface Kinds {
  boolean: boolean;
  ubyte: number;
  ushort: number;
  uint: number;
  ulong: bigint;
  string: string;
  symbol: string;
  symbols: string[];
  binary: Buffer;
  map: Pair[];
  any: Value;
}

const CAPABILITIES = { offeredCapabilities: 'symbols', desiredCapabilities: 'symbols', properties: 'map' } as const;
const TERMINUS = {
  address: 'string',
  durable: 'uint',
  expiryPolicy: 'symbol',
  timeout: 'uint',
  dynamic: 'boolean',
  dynamicNodeProperties: 'map',
} as const;

/** The standard's described lists, each with its code and its fields in wire order. */
export const COMPOSITES = {
  open: [
    0x10,
    {
      containerId: 'string',
      hostname: 'string',
      maxFrameSize: 'uint',
      channelMax: 'ushort',
      idleTimeOut: 'uint',
      outgoingLocales: 'symbols',
      incomingLocales: 'symbols',
      ...CAPABILITIES,
    },
  ],
  begin: [
    0x11,
    {
      remoteChannel: 'ushort',
      nextOutgoingId: 'uint',
      incomingWindow: 'uint',
      outgoingWindow: 'uint',
      handleMax: 'uint',
      ...CAPABILITIES,
    },
  ],
  attach: [
    0x12,
    {
      name: 'string',
      handle: 'uint',
      role: 'boolean',
      sndSettleMode: 'ubyte',
      rcvSettleMode: 'ubyte',
      source: 'any',
      target: 'any',
      unsettled: 'map',
      incompleteUnsettled: 'boolean',
      initialDeliveryCount: 'uint',
      maxMessageSize: 'ulong',
      ...CAPABILITIES,
    },
  ],
  flow: [
    0x13,
    {
      nextIncomingId: 'uint',
      incomingWindow: 'uint',
      nextOutgoingId: 'uint',
      outgoingWindow: 'uint',
      handle: 'uint',
      deliveryCount: 'uint',
      linkCredit: 'uint',
      available: 'uint',
      drain: 'boolean',
      echo: 'boolean',
      properties: 'map',
    },
  ],
  transfer: [
    0x14,
    {
      handle: 'uint',
      deliveryId: 'uint',
      deliveryTag: 'binary',
      messageFormat: 'uint',
      settled: 'boolean',
      more: 'boolean',
      rcvSettleMode: 'ubyte',
      state: 'any',
      resume: 'boolean',
      aborted: 'boolean',
      batchable: 'boolean',
    },
  ],
  disposition: [
    0x15,
    { role: 'boolean', first: 'uint', last: 'uint', settled: 'boolean', state: 'any', batchable: 'boolean' },
  ],
  detach: [0x16, { handle: 'uint', closed: 'boolean', error: 'any' }],
  end: [0x17, { error: 'any' }],
  close: [0x18, { error: 'any' }],
  error: [0x1d, { condition: 'symbol', description: 'string', info: 'map' }],
  received: [0x23, { sectionNumber: 'uint', sectionOffset: 'ulong' }],
  accepted: [0x24, {}],
  rejected: [0x25, { error: 'any' }],
  released: [0x26, {}],
  modified: [0x27, { deliveryFailed: 'boolean', undeliverableHere: 'boolean', messageAnnotations: 'map' }],
  source: [
    0x28,
    {
      ...TERMINUS,
      distributionMode: 'symbol',
      filter: 'map',
      defaultOutcome: 'any',
      outcomes: 'symbols',
      capabilities: 'symbols',
    },
  ],
  target: [0x29, { ...TERMINUS, capabilities: 'symbols' }],
  coordinator: [0x30, { capabilities: 'symbols' }],
  'sasl-mechanisms': [0x40, { saslServerMechanisms: 'symbols' }],
  'sasl-init': [0x41, { mechanism: 'symbol', initialResponse: 'binary', hostname: 'string' }],
  'sasl-challenge': [0x42, { challenge: 'binary' }],
  'sasl-response': [0x43, { response: 'binary' }],
  'sasl-outcome': [0x44, { code: 'ubyte', additionalData: 'binary' }],
} as const satisfies Record<string, readonly [number, Record<string, keyof Kinds>]>;

export type CompositeName = keyof typeof COMPOSITES;
type Layout<N extends CompositeName> = (typeof COMPOSITES)[N][1];
/** A field that is null is undefined. */
export type Fields<N extends CompositeName> = { -readonly [F in keyof Layout<N>]?: Kinds[Layout<N>[F] & keyof Kinds] };
export type Composite = { [N in CompositeName]: { kind: N; fields: Fields<N> } }[CompositeName];

const NAMES = new Map<number | string, CompositeName>();
const LAYOUTS = {} as Record<CompositeName, [string, keyof Kinds][]>;
for (const name of Object.keys(COMPOSITES) as CompositeName[]) {
  NAMES.set(COMPOSITES[name][0], name).set(`amqp:${name}:list`, name);
  LAYOUTS[name] = Object.entries(COMPOSITES[name][1]);
}

const HIGHEST = { ubyte: 0xff, ushort: 0xffff, uint: 0xffff_ffff };

/** A descriptor is a code or a name. */
export const nameOf = (descriptor: number | string | undefined): CompositeName | undefined =>
  NAMES.get(descriptor ?? '');

/** Returns undefined if the value is not of the kind. */
function readField(kind: keyof Kinds, value: Value): unknown {
  switch (kind) {
    case 'any':
      return value;
    case 'string':
    case 'symbol':
      return stringOf(value);
    case 'symbols':
      if (value.type === 'symbol') return [stringOf(value)];
      return value.type === 'array' ? value.value.flatMap((item) => stringOf(item) ?? []) : undefined;
    case 'ubyte':
    case 'ushort':
    case 'uint': {
      const number = numberOf(value) ?? -1;
      return number >= 0 && number <= HIGHEST[kind] ? number : undefined;
    }
    default:
      return value.type === kind ? value.value : undefined;
  }
}

/** Returns undefined for a value that is none of them, and throws if one has a field of the wrong type. */
export function compositeOf(value: Value | undefined): Composite | undefined {
  if (value?.type !== 'described' || value.value.type !== 'list') return undefined;
  const name = nameOf(numberOf(value.descriptor) ?? stringOf(value.descriptor));
  if (!name) return undefined;
  const items = value.value.value;
  const fields: Record<string, unknown> = {};
  LAYOUTS[name].forEach(([field, kind], place) => {
    const item = items[place];
    if (!item || item.type === 'null') return;
    fields[field] = readField(kind, item);
    if (fields[field] === undefined) throw malformed(`the field ${field} of ${name} cannot be a ${item.type}`);
  });
  return { kind: name, fields };
}

export function composite<N extends CompositeName>(name: N, fields: Fields<N> = {}): Value {
  const items = LAYOUTS[name].map(([field, kind]): Value => {
    const value = (fields as Record<string, unknown>)[field];
    if (value === undefined) return NULL;
    if (kind === 'symbols') return array('symbol', (value as string[]).map(symbol));
    return (kind === 'any' ? value : { type: kind, value }) as Value;
  });
  while (items.at(-1) === NULL) items.pop();
  return described(COMPOSITES[name][0], list(items));
}

export function required<Field>(value: Field | undefined, name: string): Field {
  if (value === undefined) throw malformed(`the mandatory field ${name} is missing`);
  return value;
}
