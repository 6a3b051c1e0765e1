import { ByteWriter } from '../../fields/index.ts';
import type { Output } from '../../transport/index.ts';
import {
  LARGEST_VARINT,
  type MqttProperties,
  PACKET_NAMES,
  type PacketName,
  PUBACK,
  varintSize,
  type Version,
  writeMqttProperties,
  writeVarint,
} from './codec/index.ts';

const scratch = new ByteWriter();

/** Writes a connection's packets, all but PUBLISH, in the form of its version. */
export class PacketWriter {
  version: Version = 4;
  /** A packet that is larger than the client allows is left out. */
  maxBytes = LARGEST_VARINT;
  readonly #output: Output;

  constructor(output: Output) {
    this.#output = output;
  }

  fits(bodySize: number): boolean {
    return 1 + varintSize(bodySize) + bodySize <= this.maxBytes;
  }

  connack(isSessionPresent: boolean, code: number, properties: MqttProperties = {}): void {
    this.#packet('CONNACK', (body) => {
      body.u16((isSessionPresent ? 256 : 0) | code);
      this.#properties(body, properties);
    });
  }

  puback(packetId: number, reason: number): void {
    if (reason === 0) return this.#output.begin().u32((PUBACK << 28) | (2 << 16) | packetId);
    this.#packet('PUBACK', (body) => {
      body.u16(packetId);
      body.u8(reason);
    });
  }

  acknowledge(name: 'SUBACK' | 'UNSUBACK', packetId: number, reasons: number[]): void {
    this.#packet(name, (body) => {
      body.u16(packetId);
      this.#properties(body, {});
      if (this.version === 5) for (const reason of reasons) body.u8(reason);
      else if (name === 'SUBACK') for (const reason of reasons) body.u8(Math.min(reason, 128));
    });
  }

  pingresp(): void {
    this.#output.begin().u16(PACKET_NAMES.indexOf('PINGRESP') << 12);
  }

  /** Before version 5 a server has no DISCONNECT. */
  disconnect(reason: number): void {
    if (this.version === 5) this.#packet('DISCONNECT', (body) => body.u8(reason));
  }

  #properties(body: ByteWriter, properties: MqttProperties): void {
    if (this.version < 5) return;
    const encoded = new ByteWriter();
    writeMqttProperties(encoded, properties);
    writeVarint(body, encoded.length);
    body.append(encoded.view());
  }

  #packet(name: PacketName, writeBody: (body: ByteWriter) => void): void {
    scratch.length = 0;
    writeBody(scratch);
    if (!this.fits(scratch.length)) return;
    const writer = this.#output.begin();
    writer.u8(PACKET_NAMES.indexOf(name) << 4);
    writeVarint(writer, scratch.length);
    writer.copy(scratch.bytes, 0, scratch.length);
  }
}
