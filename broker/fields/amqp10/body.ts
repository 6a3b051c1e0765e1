import { unlessRefused } from '../refusal.ts';
import { readSectionCode, SECTION, SectionIndex } from './sections.ts';
import { ValueReader } from './value-reader.ts';

/** A 0-9-1 message of this `type` has AMQP 1.0 sections as its body. */
export const ENCODED_TYPE = 'amqp-1.0';

/** What other protocols get as the body of an AMQP 1.0 message. */
export interface Payload {
  /** It is `SECTION.data`, or else `bytes` is the body's sections and the footer, still encoded. */
  code: number;
  bytes: Buffer;
  dataSections: number;
  hasFooter: boolean;
}

/** Takes a bare message that has been checked. Data sections are joined, and a single one is not copied. */
export function payloadOf(bytes: Buffer, start: number, end: number): Payload {
  const reader = new ValueReader(bytes, start, end);
  let at = start;
  let code = readSectionCode(reader);
  for (; code < SECTION.data; code = readSectionCode(reader)) {
    reader.skipValue();
    at = reader.position;
  }
  if (code !== SECTION.data) return { code, bytes: bytes.subarray(at, end), dataSections: 0, hasFooter: false };
  let from = reader.skipBinary();
  if (reader.done) return { code, bytes: bytes.subarray(from, end), dataSections: 1, hasFooter: false };
  const joined = Buffer.allocUnsafe(end - from);
  for (let size = 0, dataSections = 1; ; dataSections++, from = reader.skipBinary()) {
    size += bytes.copy(joined, size, from, reader.position);
    const hasMore = reader.position < end;
    if (!hasMore || readSectionCode(reader) === SECTION.footer)
      return { code, bytes: joined.subarray(0, size), dataSections, hasFooter: hasMore };
  }
}

/** Whether the bytes are the sections of a body, with or without a footer, and nothing else. */
export function isEncodedBody(bytes: Buffer, start: number, end: number): boolean {
  return unlessRefused(() => new SectionIndex().scan(bytes, start, end).bodyStart) === start;
}
