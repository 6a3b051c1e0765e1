import type { ByteWriter } from '../../fields/index.ts';
import { writeLatin1, type StompHeaders } from '../crossing/stomp.ts';

export const NUL = 0;
export const LF = 0x0a;
export const CR = 0x0d;

export interface Head {
  command: string;
  headers: StompHeaders;
}

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', ':': '\\c', '\\': '\\\\' };

/** As in RabbitMQ, this is done in every version of the protocol and in every frame. */
export const escaped = (text: string): string =>
  /[\n\r:\\]/.test(text) ? text.replace(/[\n\r:\\]/g, (sign) => ESCAPES[sign] ?? sign) : text;

/** Headers are held as Latin-1, a character for each byte, and names in the broker as the text that they spell. */
export const decoded = (bytes: string): string =>
  /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;
export const encoded = (text: string): string => Buffer.from(text).toString('latin1');

/** RabbitMQ takes the capitalised forms too, which Python's clients send. */
export function flagOf(value: string | undefined): boolean | undefined {
  if (value === 'true' || value === 'True') return true;
  return value === 'false' || value === 'False' ? false : undefined;
}

/** Writes any frame but a MESSAGE. Like RabbitMQ's, it is followed by a line feed. */
export function writeFrame(writer: ByteWriter, command: string, headers: Record<string, string>, body = ''): void {
  const lines = Object.entries(headers).map(([name, value]) => `${name}:${escaped(value)}\n`);
  if (body !== '') lines.push(`content-length:${body.length}\n`);
  writeLatin1(writer, `${command}\n${lines.join('')}\n${body}\0\n`);
}
