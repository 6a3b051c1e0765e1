import { SectionIndex } from '../../fields/amqp10/index.ts';
import { ByteWriter, unlessRefused } from '../../fields/index.ts';
import { fromSections } from './amqp10.ts';
import type { BufferPool } from './buffer-pool.ts';
import { Message, NOTED } from './message.ts';
import { OPAQUE } from './stream-note.ts';

const sections = new SectionIndex();
const front = new ByteWriter();

/** Makes a message whose body is these bytes, whatever they are. `address` ends with a note. */
export function opaqueMessage(pool: BufferPool, address: Buffer, bytes: Buffer, start: number, end: number): Message {
  front.length = 0;
  front.append(address);
  // It has no properties.
  front.u16(0);
  const message = Message.assemble(pool, front, address.length, bytes, start, end);
  message.flags = NOTED | OPAQUE;
  return message;
}

/** Stream clients agree to publish AMQP 1.0 messages, but RabbitMQ does not hold them to it. */
export function publishedMessage(
  pool: BufferPool,
  address: Buffer,
  bytes: Buffer,
  start: number,
  end: number,
): Message {
  const mayBeSections = start < end && bytes[start] === 0;
  const message = mayBeSections && unlessRefused(() => fromSections(pool, address, sections.scan(bytes, start, end)));
  if (!message) return opaqueMessage(pool, address, bytes, start, end);
  message.flags |= NOTED;
  return message;
}
