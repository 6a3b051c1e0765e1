import type { WireField } from '../../contract/index.ts';
import type { Framing } from '../../core/index.ts';
import { ByteReader, u16At, u32At, unlessRefused } from '../../fields/index.ts';
import * as codec from './codec/index.ts';
import { CHUNK, CODE, type CommandName, COMMANDS, PREFIX_BYTES, RESPONSE, SIZE_BYTES } from './codec/index.ts';

const CODE_NAMES = new Map<unknown, string>(Object.entries(CODE).map(([name, code]) => [code, name]));
/** So many entries of a publish, a confirm or a chunk are shown. */
const MOST_ENTRIES = 8;

const dashed = (name: string): string => name.replace(/(?<=.)[A-Z]/g, '-$&').toLowerCase();
const nameAt = (bytes: Buffer, at: number): CommandName | undefined =>
  codec.commandWithKey(u16At(bytes, at + SIZE_BYTES));

function shown(value: unknown): string {
  if (value instanceof Map)
    return `{${Array.from(value, ([key, item]) => `${String(key)}: ${shown(item)}`).join(', ')}}`;
  if (Array.isArray(value)) return `[${value.map(shown).join(', ')}]`;
  if (typeof value === 'object' && !Buffer.isBuffer(value))
    return Object.entries(value ?? {})
      .flat()
      .join(' ');
  // eslint-disable-next-line @typescript-eslint/no-base-to-string -- Only texts, numbers and buffers are left.
  return String(value ?? 'none').replaceAll('\0', '\\0');
}

/** Reads a frame field by field, and keeps each with its place. */
class Describer extends codec.EntryReader {
  readonly fields: WireField[] = [];

  note(name: string, value: unknown, start: number, end: number): void {
    this.fields.push({ name: dashed(name), value: shown(value), offset: start, length: end - start });
  }

  take(layout: codec.Layout): void {
    for (const [name, kind] of Object.entries(layout)) {
      const start = this.position;
      const value = codec.KINDS[kind].read(this);
      this.note(
        name,
        kind === 'code' ? `${shown(value)} ${dashed(CODE_NAMES.get(value) ?? '')}` : value,
        start,
        this.position,
      );
    }
  }

  takeEntries(before: codec.Layout, hasMessage: boolean): void {
    for (let count = 0; count < MOST_ENTRIES && !this.done; count++) {
      this.take(before);
      if (!hasMessage) continue;
      const start = this.position;
      this.nextInChunk();
      const batch = `${this.count} × ${codec.COMPRESSIONS[this.compression] ?? this.compression}`;
      const text = this.bytes.toString('utf8', this.dataAt, this.position).replace(/[\p{Cc}\ufffd]/gu, '·');
      this.note(this.isSubBatch ? 'subBatch' : 'message', this.isSubBatch ? batch : text, start, this.position);
    }
  }

  takeChunk(version: number): void {
    if (version === 2) this.take({ committedChunkId: 'u64' });
    const at = this.position;
    this.take({ magic: 'u8', chunkType: 'u8', entries: 'u16', messages: 'u32', chunkTime: 'u64', epoch: 'u64' });
    this.take({ firstOffset: 'u64', crc: 'u32', dataSize: 'u32' });
    this.skip(at + CHUNK.data - this.position);
    this.takeEntries({}, true);
  }
}

function describeBody(frame: Describer, name: CommandName, isResponse: boolean, version: number): void {
  frame.take(COMMANDS[name][isResponse ? 2 : 1]);
  if (name === 'Publish')
    frame.takeEntries({ publishingId: 'u64', ...(version === 2 && { filterValue: 'text' }) }, true);
  else if (name === 'PublishConfirm') frame.takeEntries({ publishingId: 'u64' }, false);
  else if (name === 'PublishError') frame.takeEntries({ publishingId: 'u64', code: 'code' }, false);
  else if (name === 'Deliver') frame.takeChunk(version);
}

export const FRAMING: Framing = {
  prefixBytes: PREFIX_BYTES,
  sizeAt: (bytes, at) => SIZE_BYTES + u32At(bytes, at),

  kindAt(bytes, at) {
    const name = nameAt(bytes, at);
    return name === 'Heartbeat' ? 'heartbeat' : name === 'Publish' || name === 'Deliver' ? 'body' : 'other';
  },

  /** All of the mechanism's response is overwritten, since where the password lies in it depends on the mechanism. */
  maskSecrets(frame) {
    if (u16At(frame, SIZE_BYTES) !== COMMANDS.SaslAuthenticate[0]) return frame;
    const reader = new ByteReader(frame, PREFIX_BYTES);
    const isSound = unlessRefused(() => [reader.u32(), reader.skip(reader.u16()), reader.u32()]);
    return Buffer.from(frame).fill('*', isSound ? reader.position : PREFIX_BYTES);
  },

  /** Of a frame that was cut short or is malformed, it shows the fields that could be read. */
  describe(bytes) {
    const frame = new Describer(bytes, 0, bytes.length);
    const [key, version, name] = [u16At(bytes, SIZE_BYTES), u16At(bytes, SIZE_BYTES + 2), nameAt(bytes, 0)];
    unlessRefused(() => {
      frame.take({ frameSize: 'u32', commandKey: 'u16', commandVersion: 'u16' });
      if (name) describeBody(frame, name, key >= RESPONSE, version);
    });
    const full = name ? `${dashed(name)}${key >= RESPONSE ? '-response' : ''}` : 'unknown';
    return { name: full, channel: 0, fields: frame.fields };
  },
};
