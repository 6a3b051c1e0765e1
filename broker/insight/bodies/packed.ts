import type { DecodedBody, MessageSummary } from '../../contract/index.ts';
import type { Message } from '../../core/index.ts';
import { decodeText, PROPERTY } from '../../fields/index.ts';

const BYTES_LOOKED_AT = 32;
const PREVIEW_CHARACTERS = 120;
const OPENING_BRACE = 0x7b;
const QUOTE = 0x22;

export const isJsonObject = (bytes: Buffer, at: number): boolean =>
  bytes[at] === OPENING_BRACE && bytes[at + 1] === QUOTE;

/** It is a quick test that loads no decoder. A body for which it is false is plain text, to be read as it stands. */
export function mayBePacked(message: Message): boolean {
  const { bytes, bodyStart, bodyEnd, propertiesStart, propertiesEnd } = message;
  if (bodyStart === bodyEnd || isJsonObject(bytes, bodyStart)) return false;
  for (let at = bodyStart; at < Math.min(bodyEnd, bodyStart + BYTES_LOOKED_AT); at++) {
    const byte = bytes[at] as number;
    const isSpace = at > bodyStart && (byte === 9 || byte === 10 || byte === 13);
    if (byte > 0x7e || (byte < 0x20 && !isSpace)) return true;
  }
  const encoding = decodeText(bytes, propertiesStart, propertiesEnd, PROPERTY.contentEncoding);
  return /proto|pack|cbor|deflate/i.test(`${message.contentType?.toString()} ${encoding?.toString()}`);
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
