import fc from 'fast-check';

const bytes = (minLength, maxLength = minLength) => fc.uint8Array({ minLength, maxLength }).map(Buffer.from);
const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.string({ minLength: 250, maxLength: 260 }));
const signed = fc.oneof(fc.bigInt(-130n, 130n), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n));

const SCALARS = {
  null: fc.constant(null),
  boolean: fc.boolean(),
  ubyte: fc.nat(255),
  ushort: fc.nat(65535),
  uint: fc.oneof(fc.nat(260), fc.integer({ min: 0, max: 2 ** 32 - 1 })),
  ulong: fc.oneof(fc.bigInt(0n, 260n), fc.bigInt(0n, 2n ** 64n - 1n)),
  byte: fc.integer({ min: -128, max: 127 }),
  short: fc.integer({ min: -32768, max: 32767 }),
  int: fc.oneof(fc.integer({ min: -130, max: 130 }), fc.integer()),
  long: signed,
  timestamp: signed,
  float: fc.float(),
  double: fc.double(),
  char: fc.nat(0x10ffff),
  decimal32: bytes(4),
  decimal64: bytes(8),
  decimal128: bytes(16),
  uuid: bytes(16),
  binary: bytes(0, 300),
  string: text,
  symbol: text,
};

const typed = (type, content) => content.map((value) => ({ type, value }));
const few = (item) => fc.array(item, { maxLength: 3 });

function valueOf(depth) {
  const kinds = Object.entries(SCALARS).map(([type, content]) => [type, typed(type, content)]);
  const scalar = fc.oneof(...kinds.map(([, kind]) => kind));
  if (depth === 0) return scalar;
  const inner = valueOf(depth - 1);
  const list = typed('list', few(inner));
  const map = typed('map', few(fc.tuple(inner, inner)));
  const arrays = [...kinds, ['list', list], ['map', map]].map(([of, kind]) =>
    fc
      .tuple(few(kind), fc.option(scalar))
      .map(([value, descriptor]) => ({ type: 'array', of, value, ...(descriptor && { descriptor }) })),
  );
  const described = fc.tuple(scalar, inner).map(([descriptor, value]) => ({ type: 'described', descriptor, value }));
  return fc.oneof(scalar, list, map, fc.oneof(...arrays), described);
}

/** Any AMQP 1.0 value, for property tests. */
export const anyValue = valueOf(3);
