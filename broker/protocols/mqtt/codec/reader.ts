import { ByteReader } from '../../../fields/index.ts';
import { malformed, overLimit, type Version } from './packet.ts';
import { type MqttProperties, NAME_OF_ID, PROPERTIES, type PropertyName } from './properties.ts';

/** A message's properties become one frame of AMQP 0-9-1, whose usual limit this is. */
const MOST_PROPERTY_BYTES = 128 * 1024;

/** Hears of each field that has been read, and of where its bytes lie. */
export type FieldListener = (name: string, value: unknown, start: number, end: number) => void;

/** Reads the fields of one packet. The broker and Wire share it, so that Wire shows what the broker understood. */
export class PacketReader extends ByteReader {
  /** A CONNECT sets it. */
  version: Version = 4;
  listener: FieldListener | undefined;

  field<Value>(name: string, read: () => Value): Value {
    const start = this.position;
    const value = read();
    this.listener?.(name, value, start, this.position);
    return value;
  }

  varint(): number {
    let value = 0;
    for (let shift = 0; shift < 28; shift += 7) {
      const byte = this.u8();
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
    throw malformed('a variable byte integer is longer than 4 bytes');
  }

  string(): string {
    const text = this.text(this.u16());
    if (typeof text !== 'string' || text.includes('\0')) throw malformed('a string is not UTF-8, or holds U+0000');
    return text;
  }

  data(): Buffer {
    return this.binary(this.u16());
  }

  packetId(): number {
    const id = this.field('packetId', () => this.u16());
    if (id === 0) throw malformed('a packet identifier is 0');
    return id;
  }

  /** Before version 5 there are none. Without `allowed`, any property may come. */
  properties(allowed?: readonly PropertyName[]): MqttProperties {
    const properties: MqttProperties = {};
    if (this.version < 5) return properties;
    const size = this.field('propertyLength', () => this.varint());
    if (size > MOST_PROPERTY_BYTES) throw overLimit("the bytes of a packet's properties", MOST_PROPERTY_BYTES);
    const end = this.position + size;
    while (this.position < end) this.#property(properties, allowed);
    if (this.position > end) throw malformed('a property runs past the end of the properties');
    return properties;
  }

  finish(): void {
    if (!this.done) throw malformed('a packet has bytes after its last field');
  }

  #pair(): [string, string] {
    return [this.string(), this.string()];
  }

  #property(into: MqttProperties, allowed: readonly PropertyName[] | undefined): void {
    const start = this.position;
    const id = this.u8();
    const name = NAME_OF_ID.get(id);
    if (!name || allowed?.includes(name) === false) throw malformed(`this packet cannot have the property ${id}`);
    const [, type] = PROPERTIES[name];
    let value: unknown;
    if (type === 'pairs') (into.user ??= []).push((value = this.#pair()));
    else if (type === 'varints') (into.subscriptionIds ??= []).push((value = this.varint()));
    else if (name in into) throw malformed(`the property ${id} comes twice`);
    else {
      value = type === 'text' ? this.string() : type === 'binary' ? this.data() : this[type]();
      (into as Record<string, unknown>)[name] = value;
    }
    this.listener?.(name, value, start, this.position);
  }
}
