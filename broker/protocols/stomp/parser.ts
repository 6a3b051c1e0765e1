import { ByteWriter } from '../../fields/index.ts';
import type { StompHeaders } from '../crossing/stomp.ts';
import { unreadable } from './errors.ts';
import { CR, type Head, LF, NUL } from './frame.ts';

/** A message's headers must fit in one frame of 0-9-1, whose consumers may receive it. */
export const MAX_HEAD_BYTES = 120 * 1024;
/** This is RabbitMQ's limit. A repeated name counts once. */
export const MAX_HEADERS = 100;
/** A buffer larger than this is let go as soon as it is empty. */
const KEPT_BYTES = 16 * 1024;
const NO_BYTES: Buffer = Buffer.alloc(0);
const UNESCAPES: Record<string, string | undefined> = { n: '\n', r: '\r', c: ':', '\\': '\\' };

export interface FrameHandler {
  /** Returns false to put the frame off. The frame begins at `start`, and `bodyEnd` is the place of its NUL. */
  frame(head: Head, bytes: Buffer, start: number, bodyStart: number, bodyEnd: number): boolean;
  /** A line end has come between two frames. */
  beat(bytes: Buffer, at: number): void;
}

function unescaped(text: string): string {
  return text.replace(/\\([^]?)/g, (whole, letter: string) => {
    const sign = UNESCAPES[letter];
    if (sign === undefined) throw unreadable(`a header has ${JSON.stringify(whole)}, which is not an escape`);
    return sign;
  });
}

function withoutReturns(lines: string): string {
  const text = lines.replaceAll('\r\n', '\n');
  if (text.includes('\r')) throw unreadable('a carriage return is not followed by a line feed');
  return text;
}

/** Takes the lines of a frame up to, and without, the empty one. Of a repeated header, the first counts. */
function parseHead(lines: string, trimsValues: boolean): Head {
  const text = lines.includes('\r') ? withoutReturns(lines) : lines;
  const hasEscapes = text.includes('\\');
  const headers: StompHeaders = new Map();
  const commandEnd = text.indexOf('\n');
  for (let at = commandEnd + 1, end; at < text.length; at = end + 1) {
    end = text.indexOf('\n', at);
    const colon = text.indexOf(':', at);
    if (colon < 0 || colon > end) throw unreadable(`the header '${text.slice(at, end).slice(0, 100)}' has no colon`);
    let name = text.slice(at, colon);
    let value = text.slice(colon + 1, end);
    if (hasEscapes) [name, value] = [unescaped(name), unescaped(value)];
    if (headers.has(name)) continue;
    if (headers.size === MAX_HEADERS)
      throw unreadable(`a frame has more than the limit of ${MAX_HEADERS} headers`, 'too-large');
    headers.set(name, trimsValues ? value.replace(/^ +/, '') : value);
  }
  return { command: text.slice(0, commandEnd), headers };
}

function contentLengthOf({ command, headers }: Head): number {
  const value = command === 'SEND' ? headers.get('content-length') : undefined;
  if (value === undefined) return -1;
  if (/^ *\+?\d+ *$/.test(value)) return Number(value);
  throw unreadable(`the content-length '${value.slice(0, 100)}' is not a number of bytes`, 'content-length');
}

/** Cuts a stream into frames. It looks at each byte once, however the stream is cut into chunks. */
export class FrameParser {
  maxFrameBytes: number;
  /** STOMP 1.0 allows spaces after a header's colon. */
  trimsValues = false;
  readonly #handler: FrameHandler;
  /** What is left of earlier chunks. */
  #kept = new ByteWriter();
  #bytes = NO_BYTES;
  #start = 0;
  /** These count from the start of the frame. */
  #searched = 0;
  #headSize = 0;
  /** A frame that begins as the last did is given the same head, which tells its handler so. */
  #lastLines = '';
  #head: Head = { command: '', headers: new Map() };
  #contentLength = -1;

  constructor(handler: FrameHandler, maxFrameBytes: number) {
    this.#handler = handler;
    this.maxFrameBytes = maxFrameBytes;
  }

  push(chunk: Buffer): void {
    this.leaveChunk();
    if (this.#kept.length > 0) this.#kept.append(chunk);
    this.#bytes = this.#kept.length > 0 ? this.#kept.view() : chunk;
  }

  leaveChunk(): void {
    const [bytes, start] = [this.#bytes, this.#start];
    const isKept = this.#kept.length > 0;
    this.#start = 0;
    if (start === bytes.length) {
      if (this.#kept.capacity > KEPT_BYTES) this.#kept = new ByteWriter();
      this.#kept.length = 0;
      this.#bytes = NO_BYTES;
      return;
    }
    if (!isKept) this.#kept.append(bytes.subarray(start));
    else if (start > 0) this.#kept.length = bytes.copy(bytes, 0, start);
    this.#bytes = this.#kept.view();
  }

  run(): boolean {
    const bytes = this.#bytes;
    while (this.#start < bytes.length) {
      if (this.#headSize === 0 && !this.#readHead(bytes)) break;
      const start = this.#start;
      const bodyEnd = this.#findBodyEnd(bytes);
      if (bodyEnd < 0) break;
      if (!this.#handler.frame(this.#head, bytes, start, start + this.#headSize, bodyEnd)) return false;
      // Most clients end each frame with a line feed, which is no heart-beat.
      this.#start = bodyEnd + (bytes[bodyEnd + 1] === LF ? 2 : 1);
      this.#searched = this.#headSize = 0;
    }
    return true;
  }

  #readHead(bytes: Buffer): boolean {
    const { length } = bytes;
    let start = this.#start;
    if (this.#searched === 0) {
      const first = start;
      while (start < length && (bytes[start] === LF || bytes[start] === CR || bytes[start] === NUL)) start++;
      if (start > first && bytes[start - 1] === LF) this.#handler.beat(bytes, start - 1);
      this.#start = start;
    }
    const end = Math.min(length, start + MAX_HEAD_BYTES);
    for (let at = start + this.#searched; at < end; at++) {
      if (bytes[at] !== LF) continue;
      const linesEnd = bytes[at - 1] === CR ? at - 1 : at;
      if (bytes[linesEnd - 1] !== LF) continue;
      this.#takeHead(bytes.toString('latin1', start, linesEnd));
      this.#searched = this.#headSize = at + 1 - start;
      return true;
    }
    this.#searched = end - start;
    if (this.#searched === MAX_HEAD_BYTES)
      throw unreadable(`a frame's headers are larger than the limit of ${MAX_HEAD_BYTES} bytes`, 'too-large');
    this.#checkSize(this.#searched);
    return false;
  }

  #takeHead(lines: string): void {
    if (lines === this.#lastLines) return;
    this.#head = parseHead(lines, this.trimsValues);
    this.#contentLength = contentLengthOf(this.#head);
    this.#lastLines = lines;
  }

  /** Returns -1 if the frame has not all come. */
  #findBodyEnd(bytes: Buffer): number {
    const start = this.#start;
    if (this.#contentLength >= 0) {
      const end = start + this.#headSize + this.#contentLength;
      this.#checkSize(end + 1 - start);
      if (end >= bytes.length) return -1;
      if (bytes[end] === NUL) return end;
      const text = `the body does not end after the ${this.#contentLength} bytes that content-length gave`;
      throw unreadable(text, 'content-length');
    }
    const from = start + this.#searched;
    const end = bytes[from] === NUL ? from : bytes.indexOf(NUL, from);
    this.#searched = (end < 0 ? bytes.length : end) - start;
    this.#checkSize(this.#searched + 1);
    return end;
  }

  #checkSize(size: number): void {
    if (size > this.maxFrameBytes)
      throw unreadable(`a frame is larger than the limit of ${this.maxFrameBytes} bytes`, 'too-large');
  }
}
