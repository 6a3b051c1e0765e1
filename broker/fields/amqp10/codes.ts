import type { PrimitiveType } from './value.ts';

/** The format codes that the codec names. */
export const CODE = {
  described: 0x00,
  null: 0x40,
  true: 0x41,
  false: 0x42,
  uint0: 0x43,
  ulong0: 0x44,
  list0: 0x45,
  ubyte: 0x50,
  smallUint: 0x52,
  smallUlong: 0x53,
  smallInt: 0x54,
  smallLong: 0x55,
  boolean: 0x56,
  ushort: 0x60,
  uint: 0x70,
  binary8: 0xa0,
  string8: 0xa1,
  symbol8: 0xa3,
  list8: 0xc0,
  map8: 0xc1,
  list32: 0xd0,
  array8: 0xe0,
} as const;

/** The code of a value with a one-byte size, plus this, is the code of the same type with a four-byte size. */
export const WIDE = 0x10;

/** Each type's format codes. The first can hold any value of the type. */
export const ENCODINGS: Record<PrimitiveType, readonly [number, ...number[]]> = {
  null: [0x40],
  boolean: [0x56, 0x41, 0x42],
  ubyte: [0x50],
  ushort: [0x60],
  uint: [0x70, 0x52, 0x43],
  ulong: [0x80, 0x53, 0x44],
  byte: [0x51],
  short: [0x61],
  int: [0x71, 0x54],
  long: [0x81, 0x55],
  float: [0x72],
  double: [0x82],
  decimal32: [0x74],
  decimal64: [0x84],
  decimal128: [0x94],
  char: [0x73],
  timestamp: [0x83],
  uuid: [0x98],
  binary: [0xb0, 0xa0],
  string: [0xb1, 0xa1],
  symbol: [0xb3, 0xa3],
  list: [0xd0, 0xc0, 0x45],
  map: [0xd1, 0xc1],
  array: [0xf0, 0xe0],
};

export const TYPE_OF_CODE = new Array<PrimitiveType | undefined>(256).fill(undefined);
for (const [type, codes] of Object.entries(ENCODINGS))
  for (const code of codes) TYPE_OF_CODE[code] = type as PrimitiveType;

/** A code's upper half gives the width of its value or, from `0xa0` on, of its size. */
const WIDTHS = [0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 1, 4, 1, 4, 1, 4];

export const widthOf = (code: number): number => WIDTHS[code >>> 4] as number;
