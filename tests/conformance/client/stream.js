// A frame-level client of the stream protocol. It sends whatever it is told to and keeps whatever comes back.
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32, gunzipSync, gzipSync } from 'node:zlib';
import { HOST, poll } from './connection.js';

const KEYS = `- declarePublisher publish confirm publishError querySequence deletePublisher subscribe deliver credit
  storeOffset queryOffset unsubscribe create delete metadata metadataUpdate peerProperties saslHandshake
  saslAuthenticate tune open close heartbeat route partitions consumerUpdate commandVersions stats createSuperStream
  deleteSuperStream resolveOffset`.split(/\s+/);
const CODES = `- ok no-stream subscription-exists no-subscription stream-exists not-available no-mechanism login-failed
  sasl-error sasl-challenge loopback-only vhost-refused unknown-frame frame-too-large internal-error access-refused
  precondition-failed no-publisher no-offset mechanism-changed user-changed`.split(/\s+/);
const QUIET_MS = 100;

const sized = (size, write) => (value) => {
  const bytes = Buffer.alloc(size);
  bytes[write](size === 8 ? BigInt.asUintN(64, BigInt(value)) : value);
  return bytes;
};
const join = (...parts) => Buffer.concat(parts.flat(Infinity));
export const u8 = sized(1, 'writeUInt8');
export const u16 = sized(2, 'writeUInt16BE');
export const u32 = sized(4, 'writeUInt32BE');
export const u64 = sized(8, 'writeBigUInt64BE');
export const text = (value) => (value === null ? u16(0xffff) : join(u16(Buffer.byteLength(value)), Buffer.from(value)));
export const blob = (value) => join(u32(Buffer.byteLength(value)), Buffer.from(value));
export const list = (items, write = text) => join(u32(items.length), items.map(write));
export const map = (object = {}) => list(Object.entries(object), (pair) => pair.map(text));
export const frame = (key, version, ...parts) => blob(join(u16(key), u16(version), parts));

/** An AMQP 1.0 message with one data section. */
export const data = (body) => join(Buffer.from([0, 0x53, 0x75, 0xb0]), blob(body));

/** One entry of a publish that holds several messages. Compression 1 is gzip. */
export function subBatch(bodies, compression = 0) {
  const plain = join(bodies.map((body) => blob(data(body))));
  const bytes = compression === 1 ? gzipSync(plain) : plain;
  return join(u8(0x80 | (compression << 4)), u16(bodies.length), u32(plain.length), blob(bytes));
}

/** `from` is 'none', 'first', 'last', 'next', an offset or a Date. */
function position(from) {
  if (typeof from === 'string') return u16(['none', 'first', 'last', 'next'].indexOf(from));
  return from instanceof Date ? [u16(5), u64(from.getTime())] : [u16(4), u64(from)];
}

class Reader {
  at = 0;
  constructor(bytes) {
    this.bytes = bytes;
  }
  take = (count) => this.bytes.subarray(this.at, (this.at += count));
  u8 = () => this.take(1).readUInt8();
  u16 = () => this.take(2).readUInt16BE();
  u32 = () => this.take(4).readUInt32BE();
  text = () => this.take(this.u16()).toString();
  code = () => CODES[this.u16()];
  list = (read = this.text) => (this.at < this.bytes.length ? Array.from({ length: this.u32() }, () => read()) : []);
  map = (read = this.text) => Object.fromEntries(this.list(() => [this.text(), read()]));
  long = () => {
    const value = this.take(8).readBigInt64BE();
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  };
}

/** The text of a message's one data section, or else its bytes in hex. */
function bodyOf(bytes) {
  const at = bytes.indexOf(Buffer.from([0, 0x53, 0x75]));
  return at < 0 ? `0x${bytes.toString('hex')}` : bytes.toString('utf8', at + (bytes[at + 3] === 0xa0 ? 5 : 8));
}

function readChunk(reader) {
  reader.take(2);
  const [entries, records, time] = [reader.u16(), reader.u32(), reader.long()];
  reader.long();
  const [first, crc, size] = [reader.long(), reader.u32(), reader.u32()];
  reader.take(8);
  const body = new Reader(reader.take(size));
  if (crc32(body.bytes) !== crc) throw new Error('a chunk does not match its CRC');
  const [raw, compressed] = [[], []];
  for (let entry = 0; entry < entries; entry++) {
    if (body.bytes[body.at] < 0x80) {
      raw.push(body.take(body.u32()));
      continue;
    }
    const [compression, count] = [(body.u8() >> 4) & 7, body.u16(), body.u32()];
    const bytes = body.take(body.u32());
    const batch = new Reader(compression === 1 ? gunzipSync(bytes) : bytes);
    if (compression > 0) compressed.push({ compression, count });
    for (let n = 0; n < count; n++) raw.push(batch.take(batch.u32()));
  }
  if (raw.length !== records || body.at !== size) throw new Error('a chunk does not match its counts');
  return { time, compressed, messages: raw.map((bytes, n) => ({ offset: first + n, body: bodyOf(bytes), bytes })) };
}

const REPLIES = {
  peerProperties: (r) => ({ code: r.code(), properties: r.map() }),
  open: (r) => ({ code: r.code(), properties: r.map() }),
  saslHandshake: (r) => ({ code: r.code(), mechanisms: r.list() }),
  querySequence: (r) => ({ code: r.code(), value: r.long() }),
  queryOffset: (r) => ({ code: r.code(), value: r.long() }),
  resolveOffset: (r) => ({ code: r.code(), type: r.u16(), value: r.long() }),
  route: (r) => ({ code: r.code(), streams: r.list() }),
  partitions: (r) => ({ code: r.code(), streams: r.list() }),
  stats: (r) => ({ code: r.code(), stats: r.map(r.long) }),
  commandVersions: (r) => ({ code: r.code(), versions: r.list(() => `${KEYS[r.u16()]} ${r.u16()}-${r.u16()}`) }),
  metadata: (r) => ({
    brokers: r.list(() => ({ reference: r.u16(), host: r.text(), port: r.u32() })),
    streams: r.map(() => ({ code: r.code(), leader: r.u16(), replicas: r.list(r.u16) })),
  }),
};

const EVENTS = {
  confirm: (r) => ({ publisher: r.u8(), ids: r.list(r.long) }),
  publishError: (r) => ({ publisher: r.u8(), errors: r.list(() => [r.long(), r.code()]) }),
  deliver: (r, version) => ({ subscription: r.u8(), ...(version > 1 && { committed: r.long() }), ...readChunk(r) }),
  credit: (r) => ({ code: r.code(), subscription: r.u8() }),
  metadataUpdate: (r) => ({ code: r.code(), stream: r.text() }),
  tune: (r) => ({ frameMax: r.u32(), heartbeat: r.u32() }),
  close: (r) => ({ correlation: r.u32(), code: r.code(), reason: r.text() }),
  consumerUpdate: (r) => ({ correlation: r.u32(), subscription: r.u8(), active: r.u8() === 1 }),
  heartbeat: () => ({}),
};

export class StreamClient {
  /** All that was not the answer to a request, oldest first. */
  events = [];
  closed = false;
  #socket;
  #input = Buffer.alloc(0);
  #waiting = new Map();
  #correlation = 0;

  /** `fail` is told when the broker breaks the wire format. */
  static async dial(port, fail = (error) => Promise.reject(error)) {
    const socket = net.connect({ host: HOST, port, noDelay: true });
    await once(socket, 'connect');
    return new StreamClient(socket, fail);
  }

  constructor(socket, fail) {
    this.#socket = socket.on('error', () => undefined);
    socket.on('close', () => {
      this.closed = true;
      for (const resolve of this.#waiting.values()) resolve('socket closed');
    });
    socket.on('data', (chunk) => {
      this.#input = Buffer.concat([this.#input, chunk]);
      for (let end; this.#input.length >= 4 && this.#input.length >= (end = 4 + this.#input.readUInt32BE());) {
        const reader = new Reader(this.#input.subarray(4, end));
        this.#input = this.#input.subarray(end);
        try {
          this.#receive(reader);
        } catch (error) {
          fail(error);
        }
      }
    });
  }

  write = (bytes) => void this.#socket.write(bytes);
  drop = () => void this.#socket.destroy();
  send = (name, ...parts) => this.write(frame(KEYS.indexOf(name), 1, parts));

  /** Resolves with the answer, which is the name of its code if it has nothing else. */
  call(name, ...parts) {
    if (this.closed) return Promise.resolve('socket closed');
    this.send(name, u32(++this.#correlation), parts);
    return new Promise((resolve) => this.#waiting.set(this.#correlation, resolve));
  }

  /** Resolves with the first answer that is not `ok`, or else with the last. */
  async handshake({ user = 'guest', password = 'guest', vhost = '/', mechanism = 'PLAIN', tune, properties } = {}) {
    this.server = (await this.call('peerProperties', map(properties))).properties;
    await this.call('saslHandshake');
    const login = await this.logIn(user, password, mechanism);
    if (login !== 'ok') return { code: login };
    [this.offered] = await this.take('tune');
    const { frameMax, heartbeat } = { ...this.offered, ...tune };
    this.send('tune', u32(frameMax), u32(heartbeat));
    return this.call('open', text(vhost));
  }

  async open(options) {
    const reply = await this.handshake(options);
    if (reply.code !== 'ok') throw new Error(`the handshake ended with ${JSON.stringify(reply)}`);
    return this;
  }

  logIn = (user, password, mechanism = 'PLAIN') =>
    this.call('saslAuthenticate', text(mechanism), blob(`\0${user}\0${password}`));
  create = (stream, args) => this.call('create', text(stream), map(args));
  createSuper = (name, partitions, keys, args) =>
    this.call('createSuperStream', text(name), list(partitions), list(keys), map(args));
  declare = (id, stream, reference = '') => this.call('declarePublisher', u8(id), text(reference), text(stream));
  sequence = (reference, stream) => this.call('querySequence', text(reference), text(stream));
  subscribe = (id, stream, from = 'first', credit = 100, properties) =>
    this.call('subscribe', u8(id), text(stream), position(from), u16(credit), map(properties));
  credit = (id, chunks) => this.send('credit', u8(id), u16(chunks));
  store = (reference, stream, offset) => this.send('storeOffset', text(reference), text(stream), u64(offset));
  offset = (reference, stream) => this.call('queryOffset', text(reference), text(stream));
  resolve = (stream, from) => this.call('resolveOffset', text(stream), position(from), map());
  answer = ({ correlation }, from) => this.write(frame(0x801a, 1, u32(correlation), u16(1), position(from)));

  /** Each entry is `[id, body, filterValue]`. A body that is a Buffer is a whole entry, as `subBatch` makes. */
  publish(publisher, entries) {
    const filtered = entries.some(([, , value]) => value !== undefined);
    const write = ([id, body, value = null]) => [
      u64(id),
      filtered ? text(value) : [],
      Buffer.isBuffer(body) ? body : blob(data(body)),
    ];
    this.write(frame(2, filtered ? 2 : 1, u8(publisher), list(entries, write)));
  }

  /** Publishes in one frame, and resolves with the ids that were confirmed. */
  async confirmed(publisher, entries) {
    this.publish(publisher, entries);
    const confirms = await this.take('confirm', entries.length, ({ ids }) => ids.length);
    return confirms.flatMap(({ ids }) => ids);
  }

  /** Removes and returns the events of a kind, once they weigh `count` together or patience has run out. */
  async take(name, count = 1, weigh = () => 1) {
    const own = () => this.events.filter((event) => event.name === name);
    const taken = await poll(own, (list) => this.closed || list.reduce((sum, one) => sum + weigh(one), 0) >= count, 2);
    this.events = this.events.filter((event) => event.name !== name);
    return taken.map((event) => Object.fromEntries(Object.entries(event).slice(1)));
  }

  /** Waits for `count` messages and a moment longer, and returns an "offset body" line for each that came. */
  async read(count) {
    const weigh = ({ messages }) => messages.length;
    const chunks = await this.take('deliver', count, weigh);
    await sleep(QUIET_MS);
    chunks.push(...(await this.take('deliver', 0)));
    return chunks.flatMap(({ messages }) => messages.map(({ offset, body }) => `${offset} ${body}`));
  }

  /** Resolves with whether the broker ended the socket. */
  ends = () =>
    poll(
      () => this.closed,
      (closed) => closed,
    );

  #receive(reader) {
    const [key, version] = [reader.u16(), reader.u16()];
    const name = KEYS[key & 0x7fff];
    if (key < 0x8000 || name === 'credit') return this.events.push({ name, ...EVENTS[name](reader, version) });
    const resolve = this.#waiting.get(reader.u32());
    resolve?.(REPLIES[name]?.(reader) ?? reader.code());
  }
}
