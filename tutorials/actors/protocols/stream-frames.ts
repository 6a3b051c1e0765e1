/* The frames of RabbitMQ's stream protocol, as far as a built-in client needs them. */

export const KEY = {
  declarePublisher: 1,
  publish: 2,
  confirm: 3,
  publishError: 4,
  querySequence: 5,
  subscribe: 7,
  deliver: 8,
  credit: 9,
  storeOffset: 10,
  queryOffset: 11,
  metadata: 15,
  metadataUpdate: 16,
  peerProperties: 17,
  saslHandshake: 18,
  saslAuthenticate: 19,
  tune: 20,
  open: 21,
  close: 22,
  heartbeat: 23,
  consumerUpdate: 26,
} as const;
export const RESPONSE = 0x8000;
export const OK = 1;

const CHUNK_HEADER_BYTES = 48;
const DATA_SECTION = Buffer.from([0, 0x53, 0x75, 0xb0]);

export type Part = Buffer | Part[];

const join = (part: Part): Buffer => (Array.isArray(part) ? Buffer.concat(part.map(join)) : part);

export function whole(size: 1 | 2 | 4 | 8, value: number | bigint): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64BE(BigInt(value));
  return bytes.subarray(8 - size);
}

const sized = (size: 2 | 4, bytes: Buffer): Buffer => Buffer.concat([whole(size, bytes.length), bytes]);
export const text = (value: string): Buffer => sized(2, Buffer.from(value));
export const blob = (part: Part): Buffer => sized(4, join(part));
export const list = (items: Part[]): Part => [whole(4, items.length), items];
export const map = (entries: Record<string, string>): Part =>
  list(Object.entries(entries).map((pair) => pair.map(text)));
export const frame = (key: number, version: number, part: Part): Buffer =>
  blob([whole(2, key), whole(2, version), part]);
export const encodeMessage = (content: Buffer): Buffer => blob([DATA_SECTION, blob(content)]);

export const position = (from: 'first' | 'next' | bigint): Part =>
  typeof from === 'bigint' ? [whole(2, 4), whole(8, from)] : whole(2, from === 'first' ? 1 : 3);

/** Finds the body among an AMQP 1.0 message's sections. Bytes of any other shape are taken for the body. */
function bodyOf(message: Buffer): Buffer {
  for (let at = 0; message[at] === 0 && at + 4 < message.length;) {
    const [section = 0, code = 0] = [message[at + 2], message[at + 3]];
    // The high half of a type's code tells how many bytes hold its size.
    const sizeBytes = code < 0xa0 ? 0 : code & 0x10 ? 4 : 1;
    const start = at + 4 + sizeBytes;
    if (start > message.length) break;
    at = start + (sizeBytes && message.readUIntBE(start - sizeBytes, sizeBytes));
    if (section >= 0x75) return message.subarray(start, at);
  }
  return message;
}

/** A compressed sub-batch is passed over. */
export function readChunk(chunk: Buffer): { offset: bigint; content: Buffer }[] {
  const messages = [];
  let offset = chunk.readBigUInt64BE(24);
  for (let at = CHUNK_HEADER_BYTES; at < chunk.length;) {
    if (chunk.readUInt8(at) >= 0x80) {
      offset += BigInt(chunk.readUInt16BE(at + 1));
      at += 11 + chunk.readUInt32BE(at + 7);
    } else
      messages.push({ offset: offset++, content: bodyOf(chunk.subarray(at + 4, (at += 4 + chunk.readUInt32BE(at)))) });
  }
  return messages;
}
