import { Decoder } from '@msgpack/msgpack';
import { Work } from './work.ts';

/** For the codes from 0xc0 on: the bytes of a length, the bytes that follow in any case, and the values for each unit. */
const HEADS: ([lengthBytes: number, fixedBytes: number, values: number] | undefined)[] = [
  [0, 0, 0],
  undefined,
  ...[0, 0].map(fixed),
  ...[1, 2, 4].map(sized(0, 0)),
  ...[1, 2, 4].map(sized(1, 0)),
  ...[4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 2, 3, 5, 9, 17].map(fixed),
  ...[1, 2, 4].map(sized(0, 0)),
  ...[2, 4].map(sized(0, 1)),
  ...[2, 4].map(sized(0, 2)),
];

function fixed(bytes: number): [number, number, number] {
  return [0, bytes, 0];
}

function sized(fixedBytes: number, values: number): (lengthBytes: number) => [number, number, number] {
  return (lengthBytes) => [lengthBytes, fixedBytes, values];
}

/** The library makes room for all that an array says it holds, so the bytes must first be seen to hold exactly that. */
function isOneValue(bytes: Buffer): boolean {
  const work = new Work();
  let at = 0;
  for (let owed = 1; owed > 0; owed--) {
    const code = bytes[at++];
    if (code === undefined || owed > bytes.length) return false;
    work.spend();
    if (code < 0x80 || code >= 0xe0) continue;
    if (code < 0xa0) owed += (code & 0x0f) * (code < 0x90 ? 2 : 1);
    else if (code < 0xc0) at += code & 0x1f;
    else {
      const [lengthBytes, fixedBytes, values] = HEADS[code - 0xc0] ?? [Infinity, 0, 0];
      if (at + lengthBytes > bytes.length) return false;
      const length = lengthBytes === 0 ? 0 : bytes.readUIntBE(at, lengthBytes);
      at += lengthBytes + fixedBytes + (values === 0 ? length : 0);
      owed += values * length;
    }
  }
  return at === bytes.length;
}

const decoder = new Decoder({ useBigInt64: true, mapKeyConverter: keyOf });

function keyOf(key: unknown): string {
  if (key instanceof Uint8Array) return Buffer.from(key).toString();
  return typeof key === 'object' && key !== null ? '(key)' : String(key);
}

/** Throws unless the bytes are exactly one value. */
export function readMsgpack(bytes: Buffer): unknown {
  if (!isOneValue(bytes)) throw new Error('the bytes are not one MessagePack value');
  return decoder.decode(bytes);
}
