import { decimalText, fractionText, shortestFloat } from '#broker/contract';
import type { FieldWriter, Scalar } from './fields.ts';
import { indenter, type Lines, quote } from './source.ts';

const nest = indenter(4);
/** The end of the year 9999. */
const LAST_DATETIME = 253_402_300_799n;

export const flag = (value: boolean): string => (value ? 'True' : 'False');

/** What a program needs if it has a `Packed` value. */
export const PACKED: Lines = [
  '# pika cannot write every type of field, such as a float. A Packed value goes out as it is.',
  'class Packed(bytes):',
  nest('pass'),
  '',
  'ENCODER = "_encode_value" if hasattr(pika.data, "_encode_value") else "encode_value"  # It depends on the version.',
  '',
  '',
  'def encode_value(pieces, value, *depth, usual=getattr(pika.data, ENCODER)):',
  nest(
    'if not isinstance(value, Packed):',
    nest('return usual(pieces, value, *depth)'),
    'pieces.append(value)',
    'return len(value)',
  ),
  '',
  'setattr(pika.data, ENCODER, encode_value)',
];

const packed = (letter: string, format: string, values: string): string =>
  `Packed(struct.pack(">c${format}", b"${letter}", ${values}))`;

export const fraction = (value: number): string => (Number.isFinite(value) ? fractionText(value) : `float("${value}")`);

function scalar({ type, value }: Scalar): string {
  switch (type) {
    case 'string':
      return quote(value);
    case 'boolean':
      return flag(value);
    case 'void':
      return 'None';
    case 'bytes':
    case 'bytestring':
      return `base64.b64decode(${quote(value)})`;
    case 'float':
      return packed('f', 'f', fraction(shortestFloat(value)));
    case 'double':
      return packed('d', 'd', fraction(value));
    case 'decimal':
      // pika drops the zeros at the end, and takes the digits for signed.
      return (value.scale > 0 && value.digits % 10 === 0) || value.digits >= 2 ** 31
        ? packed('D', 'BI', `${value.scale}, ${value.digits}`)
        : `decimal.Decimal("${decimalText(value)}")`;
    case 'timestamp':
      return value > LAST_DATETIME
        ? packed('T', 'Q', String(value))
        : `datetime.datetime.fromtimestamp(${value}, datetime.timezone.utc)`;
    default:
      return String(value);
  }
}

export const PYTHON: FieldWriter = {
  scalar,
  array: (items) => `[${items.join(', ')}]`,
  table: (entries) => `{${entries.map(([name, item]) => `${quote(name)}: ${item}`).join(', ')}}`,
};
