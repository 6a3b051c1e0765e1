/** A longer number would take long to print, and is no id or price. */
const MOST_INTEGER_BYTES = 128;
const LARGEST_SCALE = 400;

/** Reads a big-endian integer of any width, or gives the bytes back if they are too many. */
export function integerIn(bytes: Uint8Array, isNegative: boolean, complement = 0n): bigint | Uint8Array {
  if (bytes.length > MOST_INTEGER_BYTES) return bytes;
  const magnitude = BigInt(`0x0${Buffer.from(bytes).toString('hex')}`);
  return isNegative ? -magnitude - complement : magnitude;
}

/** It is text, such as `19.90`, since a float would lose digits. */
export function decimalOf(unscaled: unknown, scale: number): string | undefined {
  if (typeof unscaled !== 'bigint' && typeof unscaled !== 'number') return undefined;
  if (!Number.isInteger(scale) || scale < 0 || scale > LARGEST_SCALE) return `${unscaled}e${-scale}`;
  const digits = String(unscaled)
    .replace('-', '')
    .padStart(scale + 1, '0');
  const point = digits.length - scale;
  return `${unscaled < 0 ? '-' : ''}${digits.slice(0, point)}${scale > 0 ? '.' : ''}${digits.slice(point)}`;
}

export function uuidOf(bytes: Uint8Array): string {
  return Buffer.from(bytes)
    .toString('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
