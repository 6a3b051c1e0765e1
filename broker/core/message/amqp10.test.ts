import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyValue } from '../../../tests/support/amqp10-values.ts';
import * as amqp from '../../fields/amqp10/index.ts';
import { ByteReader, ByteWriter, unlessRefused } from '../../fields/index.ts';
import { amqp10Changes, writeAmqp10Head } from '../../protocols/crossing/amqp10.ts';
import { basicChanges, fromSections, withAnnotations } from './amqp10.ts';
import { BufferPool } from './buffer-pool.ts';
import { recordDeath } from './death-headers.ts';
import { intercepted } from './interceptors.ts';
import { encodeAddress, Message } from './message.ts';

const RUNS = { seed: 10, numRuns: Number(process.env.FUZZ_RUNS ?? 150) };
const pool = new BufferPool({ noteBuffer() {} });
const scan = (bytes) => new amqp.SectionIndex().scan(bytes, 0, bytes.length);
const publish = (bytes) => fromSections(pool, encodeAddress('x', 'key'), scan(bytes));

function encode({ annotations = [], properties = {}, application = [], value }) {
  const writer = new ByteWriter();
  amqp.writeMapSection(writer, amqp.SECTION.annotations, annotations);
  amqp.writePropertiesSection(writer, properties);
  amqp.writeMapSection(writer, amqp.SECTION.applicationProperties, application);
  if (value) amqp.writeValue(writer, amqp.described(amqp.SECTION.value, value));
  else amqp.writeDataSection(writer, Buffer.from('body'));
  return writer.view();
}

function delivered(message) {
  const writer = new ByteWriter();
  writeAmqp10Head(writer, message);
  writer.copy(message.bytes, message.bodyStart, message.bodyEnd);
  return writer.view();
}

const bareOf = (bytes) => bytes.subarray(scan(bytes).bareStart);
const annotationOf = (message, name) =>
  amqp.lookUp(amqp.readSections(new amqp.ValueReader(delivered(message))).annotations, name);

const KNOWN = [
  'x-a',
  'x-cc',
  'x-death',
  'x-opt-deaths',
  'x-basic-type',
  'x-basic-priority',
  'x-basic-expiration',
  'x-opt-rabbitmq-received-time',
  'CC',
];
const pairs = fc.array(fc.tuple(fc.oneof(fc.constantFrom(...KNOWN).map(amqp.symbol), anyValue), anyValue), {
  maxLength: 3,
});
const anyMessage = fc.record({
  annotations: pairs.map((all) => all.filter(([key]) => amqp.stringOf(key)?.startsWith('x-'))),
  properties: fc.dictionary(fc.constantFrom(...amqp.PROPERTY_NAMES), anyValue, { maxKeys: 3 }),
  application: pairs,
  value: fc.option(anyValue),
});

test('whatever is accepted can be stored, dead-lettered and given to either protocol, with its bare message untouched', () => {
  const property = fc.property(anyMessage.map(encode), pairs, (bytes, added) => {
    const sent = unlessRefused(() => publish(bytes));
    if (!sent) return;
    const packed = new ByteWriter();
    intercepted(sent, { timestamp: { overwrite: true } }, 'node').pack(packed);
    const stored = withAnnotations(Message.unpack(new ByteReader(packed.view())), added);
    const { message } = recordDeath(stored, 'q', 'rejected', 'dlx', 'other');
    expect(bareOf(delivered(message))).toEqual(bareOf(bytes));
    const basic = message.basic();
    expect(basic.body).toEqual(sent.body);
    expect(basic.header('x-death').value[0].value.get('count').value).toBe(1n);
    expect(scan(delivered(basic)).bodyCode).toBe(scan(bytes).bodyCode);
    JSON.stringify([basicChanges(message), amqp10Changes(basic)]);
  });
  fc.assert(property, RUNS);
});

test('interceptors write annotations for AMQP 1.0, and headers for 0-9-1', () => {
  const message = publish(encode({ annotations: [[amqp.symbol('x-routed-by'), amqp.string('mine')]] }));
  const passed = (overwrite) => intercepted(message, { timestamp: { overwrite }, routingNode: { overwrite } }, 'node');
  expect([false, true].map((overwrite) => annotationOf(passed(overwrite), 'x-routed-by').value)).toEqual([
    'mine',
    'node',
  ]);
  const stamped = passed(false);
  const { value: ms } = stamped.basic().header('timestamp_in_ms');
  expect(annotationOf(stamped, 'x-opt-rabbitmq-received-time')).toEqual(amqp.timestamp(ms));
  expect(stamped.basic().properties.timestamp).toBe(Number(ms / 1000n));
});

test('an annotation whose key is reserved is refused by name', () => {
  expect(() => publish(encode({ annotations: [[amqp.symbol('region'), amqp.NULL]] }))).toThrow("'region' is not");
});

test('annotations are not added past their limit', () => {
  const note = (bytes) => [[amqp.symbol('x-note'), amqp.binary(Buffer.alloc(bytes))]];
  const message = publish(encode({}));
  expect(annotationOf(withAnnotations(message, note(60_000)), 'x-note').value).toHaveLength(60_000);
  expect(withAnnotations(message, note(70_000))).toBeUndefined();
  expect(withAnnotations(message, Array(101).fill(note(1)[0]))).toBeUndefined();
});

test('a body that only claims to be AMQP 1.0 sections goes as data', () => {
  const message = Message.compose('', 'q', { type: 'amqp-1.0' }, Buffer.from('plain'));
  expect(publish(delivered(message)).body.toString()).toBe('plain');
});
