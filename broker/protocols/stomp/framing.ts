import { isUtf8 } from 'node:buffer';
import type { WireField } from '../../contract/index.ts';
import type { Framing } from '../../core/index.ts';
import { decoded, LF } from './frame.ts';

const LENGTH_LINE = '\ncontent-length:';

/** It reads the broker's own frames, whose last header is `content-length` if they have a body. */
function sizeAt(bytes: Buffer, at: number): number {
  if (bytes[at] === LF) return 1;
  const headEnd = bytes.indexOf('\n\n', at);
  const lastLine = bytes.toString('latin1', bytes.lastIndexOf(LF, headEnd - 1), headEnd);
  const bodySize = lastLine.startsWith(LENGTH_LINE) ? Number(lastLine.slice(LENGTH_LINE.length)) : 0;
  return headEnd + '\n\n'.length + bodySize + '\0\n'.length - at;
}

/** Browsers' clients expect a message for each frame. One that is not UTF-8 would make a browser close, if sent as text. */
export function cutMessages(frames: Buffer, send: (message: Buffer, isText: boolean) => void): void {
  for (let at = 0; at < frames.length;) {
    const frame = frames.subarray(at, (at += sizeAt(frames, at)));
    send(frame, isUtf8(frame));
  }
}

function maskSecrets(frame: Buffer): Buffer {
  const text = frame.toString('latin1');
  if (!text.includes('\npasscode:')) return frame;
  return Buffer.from(
    text.replace(/(?<=\npasscode:)[^\r\n]*/g, ({ length }) => '*'.repeat(length)),
    'latin1',
  );
}

function describe(frame: Buffer): ReturnType<Framing['describe']> {
  const text = frame.toString('latin1');
  if (text === '\n') return { name: 'heartbeat', channel: 0, fields: [] };
  const [blank = '', command] = /^([A-Z]{1,20})\r?\n/.exec(text) ?? [];
  if (command === undefined) return { name: 'unknown', channel: 0, fields: [] };
  const fields: WireField[] = [{ name: 'command', value: command, offset: 0, length: command.length }];
  let at = blank.length;
  for (const [whole, line = ''] of text.slice(at).matchAll(/([^\r\n]*)(?:\r?\n|$)/gy)) {
    const [name = '', ...value] = decoded(line).split(':');
    if (line !== '') fields.push({ name, value: value.join(':'), offset: at, length: line.length });
    at += whole.length;
    if (line === '') break;
  }
  const body = text.slice(at).replace(/\0\n?$/, '');
  if (body !== '') fields.push({ name: 'body', value: decoded(body), offset: at, length: body.length });
  return { name: command, channel: 0, fields };
}

export const FRAMING: Framing = {
  prefixBytes: 1,
  sizeAt,
  kindAt: (bytes, at) => (bytes[at] === LF ? 'heartbeat' : 'other'),
  maskSecrets,
  describe,
};
