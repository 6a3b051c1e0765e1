import { ENCODED_TYPE, readSectionCode, SECTION, type Value, ValueReader } from '../../fields/amqp10/index.ts';
import { unlessRefused } from '../../fields/index.ts';
import type { Hints } from './hints.ts';
import { Work } from './work.ts';

/** The body is an `amqp-value` or an `amqp-sequence`, which other protocols get still encoded. */
export const isAmqpEncoded = ({ type }: Hints): boolean => type === ENCODED_TYPE;

/** A string or a binary is a wrapping like compression, since it may hold JSON or any other format. */
export function wrappedBytes(bytes: Buffer): Buffer | undefined {
  const reader = new ValueReader(bytes);
  const value = unlessRefused(() => (readSectionCode(reader) === SECTION.value ? reader.value() : undefined));
  return value?.type === 'string' || value?.type === 'binary' ? Buffer.from(value.value) : undefined;
}

export function readAmqp10(bytes: Buffer): unknown {
  const [reader, work] = [new ValueReader(bytes), new Work()];

  function untyped(item: Value): unknown {
    work.spend();
    if (item.type === 'described') return untyped(item.value);
    if (item.type === 'list' || item.type === 'array') return item.value.map(untyped);
    if (item.type === 'map') return new Map(item.value.map(([key, value]) => [untyped(key), untyped(value)]));
    return item.type === 'timestamp' ? new Date(Number(item.value)) : item.value;
  }

  const sections: unknown[] = [];
  while (!reader.done && readSectionCode(reader) !== SECTION.footer) sections.push(untyped(reader.value()));
  return sections.length === 1 ? sections[0] : sections.flat();
}
