import type { DecodedBody, MessageSummary } from '../../contract/index.ts';
import type { Message } from '../../core/index.ts';

const BYTES_LOOKED_AT = 32;
const PREVIEW_CHARACTERS = 120;
const OPENING_BRACE = 0x7b;
const QUOTE = 0x22;
const PACKED_LABEL = /proto|pack|cbor|deflate|gzip|zlib|java/i;

export const isJsonObject = (bytes: Buffer, at: number): boolean =>
  bytes[at] === OPENING_BRACE && bytes[at + 1] === QUOTE;

export const isGzip = (bytes: Buffer, at = 0): boolean => bytes[at] === 0x1f && bytes[at + 1] === 0x8b;

function labelsOf(message: Message): string {
  return `${message.property('contentType')?.toString()} ${message.property('contentEncoding')?.toString()}`;
}

/** It is a quick test that loads no decoder. A body for which it is false is plain text, to be read as it stands. */
export function mayBePacked(message: Message): boolean {
  const { bytes, bodyStart, bodyEnd } = message;
  if (bodyStart === bodyEnd || isJsonObject(bytes, bodyStart)) return false;
  for (let at = bodyStart; at < Math.min(bodyEnd, bodyStart + BYTES_LOOKED_AT); at++) {
    const byte = bytes[at] as number;
    const isSpace = at > bodyStart && (byte === 9 || byte === 10 || byte === 13);
    if (byte > 0x7e || (byte < 0x20 && !isSpace)) return true;
  }
  return /proto|pack|cbor|deflate/i.test(labelsOf(message));
}

/** Its first bytes or its labels say that it is packed. Other binary bodies mostly turn out to be in no known format. */
export function isSurelyPacked(message: Message): boolean {
  const { bytes, bodyStart } = message;
  return mayBePacked(message) && (isGzip(bytes, bodyStart) || PACKED_LABEL.test(labelsOf(message)));
}

/** Gives all that a decoded body says, as one text. */
export function decodedText({ text, value }: DecodedBody): string | undefined {
  return text ?? (value === undefined || typeof value === 'string' ? value : JSON.stringify(value));
}

/** A packed body is previewed by what it decodes to. */
export function withPreview<Row extends MessageSummary>(
  row: Row,
  message: Message,
  bodies: { ofMessage(message: Message, size: number): DecodedBody } | undefined,
): Row {
  const text = bodies && mayBePacked(message) ? decodedText(bodies.ofMessage(message, row.size)) : undefined;
  return text === undefined ? row : { ...row, preview: text.slice(0, PREVIEW_CHARACTERS) };
}
