import { type DecodeRequest, fromBase64, type MessageBody, type MessageContent } from '#broker/contract';

const BYTES_IN_ROW = 8;
export const MOST_HEX_BYTES = 4096;

function bytesOf({ encoding, data }: MessageBody): Uint8Array {
  return encoding === 'utf8' ? new TextEncoder().encode(data) : fromBase64(data);
}

/** Gives the body, and all that the message says of its format. */
export function decodeRequest({
  body: { encoding, data, truncated },
  properties,
  headers,
}: MessageContent): DecodeRequest {
  const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  return {
    body: { encoding, data, truncated },
    contentType: textOf(properties.content_type),
    contentEncoding: textOf(properties.content_encoding),
    type: textOf(properties.type),
    headers: Object.fromEntries(
      headers.flatMap(({ name, value }) => (typeof value === 'string' ? [[name, value]] : [])),
    ),
  };
}

export function hexDump(body: MessageBody): string {
  const bytes = bytesOf(body).subarray(0, MOST_HEX_BYTES);
  const rows: string[] = [];
  for (let offset = 0; offset < bytes.length; offset += BYTES_IN_ROW) {
    const row = [...bytes.subarray(offset, offset + BYTES_IN_ROW)];
    const digits = row.map((byte) => byte.toString(16).padStart(2, '0')).join(' ');
    const letters = row.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : '.')).join('');
    rows.push(`${digits.padEnd(BYTES_IN_ROW * 3)}${letters}`);
  }
  return rows.join('\n');
}

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:"]+/g;
const DEEPEST_INDENT = 32;

/**
 * A JSON object or list with line breaks and indents, or undefined for other text.
 * It re-spaces the tokens, because printing the parsed value would round a 64-bit id and drop a repeated key.
 */
export function indentJson(text: string): string | undefined {
  if (!/^\s*[{[]/.test(text)) return undefined;
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  return indented(text);
}

/** Puts each entry of a text with JSON's brackets and commas on a line of its own. */
export function indented(text: string): string {
  let depth = 0;
  const newLine = (change: number): string => `\n${'  '.repeat(Math.min(DEEPEST_INDENT, (depth += change)))}`;
  const spaced = (token: string): string => {
    if (token === '{' || token === '[') return token + newLine(1);
    if (token === '}' || token === ']') return newLine(-1) + token;
    return token === ',' ? token + newLine(0) : token === ':' ? ': ' : token;
  };
  return (text.match(JSON_TOKEN) ?? []).map(spaced).join('');
}
