import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { processCollector } from '../../../main/host/collector.ts';
import { ByteReader } from '../../fields/index.ts';
import { BufferPool, Loan } from './buffer-pool.ts';
import { Garbage } from './garbage.ts';
import { Message } from './message.ts';

const newPool = () => new BufferPool(new Garbage(processCollector()));
const sample = (size = 5) => Message.compose('x', 'key', { messageId: 'one' }, Buffer.alloc(size, 'a'));

test('a buffer is lent again only once every holder has let go and the event is over', async () => {
  const pool = newPool();
  const loan = pool.lend(1000).hold();
  loan.release();
  await nextTurn();
  loan.release();
  expect(pool.lend(1000).writer).not.toBe(loan.writer);
  await nextTurn();
  expect(pool.lend(1000).writer).toBe(loan.writer);
  expect(() => loan.hold()).toThrow('given back');
});

test('a loan that is held again within the event goes on, and is given back only once', async () => {
  const pool = newPool();
  const loan = pool.lend(1000);
  loan.release();
  loan.hold();
  await nextTurn();
  expect(loan.ended).toBe(false);
  loan.release();
  loan.hold().release();
  await nextTurn();
  expect([pool.lend(1000), pool.lend(1000)].map(({ writer }) => writer === loan.writer)).toEqual([true, false]);
});

test('one event that borrows gigabytes in turn does not keep them all', () => {
  const pool = newPool();
  const before = process.memoryUsage().arrayBuffers;
  for (let left = 2000; left > 0; left--) pool.lend(2 ** 20).release();
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(200 * 2 ** 20);
});

test('spare buffers are let go when the broker is quiet', async () => {
  const pool = newPool();
  const loan = pool.lend(1000);
  loan.release();
  await nextTurn();
  pool.trim();
  pool.trim();
  expect(pool.lend(1000).writer).not.toBe(loan.writer);
});

test('a message that nobody held throws, rather than show what its buffer holds now', async () => {
  const loan = newPool().lend(1000);
  sample().pack(loan.writer);
  const message = Message.unpack(new ByteReader(loan.writer.bytes), loan);
  loan.release();
  expect(message.body.toString()).toBe('aaaaa');
  await nextTurn();
  expect(() => message.body).toThrow('given back');
});

test.each([5, 100_000])("holding moves a message of %i bytes out of a socket's chunk", (size) => {
  const [chunk, loan] = [sample(size).detached().bytes, new Loan(newPool())];
  const message = Message.unpack(new ByteReader(chunk), loan);
  message.hold();
  loan.ended = true;
  chunk.fill(0);
  expect([message.exchange, message.routingKey, message.properties]).toEqual(['x', 'key', { messageId: 'one' }]);
  expect(message.body.toString()).toBe('a'.repeat(size));
});

test('a release too many throws, and leaves the pool whole', async () => {
  const pool = newPool();
  const loan = pool.lend(1000);
  loan.release();
  expect(() => loan.release()).toThrow('given back');
  await nextTurn();
  expect([pool.lend(1000), pool.lend(1000)].map(({ writer }) => writer === loan.writer)).toEqual([true, false]);
});

test('a body keeps its bytes after its buffer has been used again', async () => {
  const pool = Object.assign(newPool(), { poisons: true });
  const loan = pool.lend(1000);
  sample().pack(loan.writer);
  const { body } = Message.unpack(new ByteReader(loan.writer.bytes), loan);
  loan.release();
  await nextTurn();
  expect([loan.writer.bytes.includes('aaaaa'), body.toString()]).toEqual([false, 'aaaaa']);
});
