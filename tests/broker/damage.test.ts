import { cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { startTestBroker, test } from '../support/broker.ts';
import { filesUnder } from '../support/files.ts';
import { scratchDir } from '../support/scratch.ts';
import { seededRandom } from '../support/random.ts';

const TEXTS = Array.from({ length: 40 }, (_, n) => `message <${n}> ${'.'.repeat(200)}`);
const logs = (broker) => filesUnder(join(broker.dataDir, 'messages'));
const held = (broker, name = 'q') =>
  Array.from(broker.vhost?.queues.get(name)?.browse(0) ?? [], ({ message }) => message.body.toString());

async function fill(broker, texts = TEXTS) {
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('q');
  for (const text of texts) channel.sendToQueue('q', Buffer.from(text), { persistent: true });
  await channel.waitForConfirms();
  return channel;
}

/** Flips a byte of some text, in whichever file holds it. */
function spoil(paths, text) {
  const path = paths.find((each) => readFileSync(each).includes(text));
  const bytes = readFileSync(path);
  bytes[bytes.indexOf(text)] ^= 0xff;
  writeFileSync(path, bytes);
  return bytes;
}

test('a torn tail is cut, with no alarm, and the log goes on after it', async ({ broker }) => {
  await fill(broker);
  await broker.restart(() => truncateSync(logs(broker)[0], readFileSync(logs(broker)[0]).indexOf('<39>')));
  await fill(broker, ['later']);
  await broker.restart();
  expect(held(broker)).toEqual([...TEXTS.slice(0, -1), 'later']);
  expect(broker.logged.filter(({ level }) => level === 'error')).toEqual([]);
});

test('a log inside a torn message is not taken for records', async ({ broker }) => {
  const channel = await fill(broker, ['real']);
  channel.sendToQueue('q', Buffer.concat([readFileSync(logs(broker)[0]), Buffer.from('the end')]), {
    persistent: true,
  });
  await channel.waitForConfirms();
  await broker.restart(() => truncateSync(logs(broker)[0], readFileSync(logs(broker)[0]).indexOf('the end')));
  expect([held(broker), broker.core.store.damage]).toEqual([['real'], []]);
});

describe.each([
  ['the newest file', {}],
  ['an older file', { segmentBytes: 2000 }],
])('damage in the middle of %s', (_, storeOptions) => {
  test.override({ brokerOptions: { storeOptions } });

  test.for([17, 39])('loses message %i alone, sets the file aside, and says so once', async (lost, { broker }) => {
    await fill(broker);
    let spoiled;
    await broker.restart(() => (spoiled = spoil(logs(broker), `<${lost}>`)));
    const [damage, ...more] = broker.core.store.damage;
    expect([damage, more]).toMatchObject([{ vhost: '/', lostMessages: 1 }, []]);
    expect(readFileSync(damage.file)).toEqual(spoiled);
    expect(broker.logged.at(-1).text).toContain('1 known to be lost');
    await broker.restart();
    expect([held(broker), broker.core.store.damage]).toEqual([TEXTS.toSpliced(lost, 1), []]);
  });
});

describe('with many log files', () => {
  test.override({ brokerOptions: { storeOptions: { segmentBytes: 2000 } } });

  test('a missing file is counted as lost messages', async ({ broker }) => {
    await fill(broker);
    await broker.restart(() => rmSync(logs(broker)[1]));
    expect(held(broker).length).toBeLessThan(TEXTS.length);
    expect(broker.core.store.damage).toMatchObject([{ lostMessages: TEXTS.length - held(broker).length }]);
  });

  test('recovery survives any bytes, and invents or reorders no message', async ({ broker }) => {
    await fill(broker);
    const pristine = scratchDir();
    await broker.restart(() => cpSync(broker.dataDir, pristine, { recursive: true }));
    for (let seed = 0; seed < 40; seed++) {
      const random = seededRandom(seed);
      const dataDir = scratchDir();
      cpSync(pristine, dataDir, { recursive: true });
      for (let edits = 1 + random.below(3); edits > 0; edits--) {
        const path = random.pick(filesUnder(dataDir).filter((name) => name.endsWith('.log')));
        const bytes = readFileSync(path);
        const [at, noise] = [
          random.below(bytes.length),
          Buffer.alloc(random.below(600), random.pick([0, 0xff, random.below(256)])),
        ];
        const after = random.pick([[], [bytes.subarray(at)], [bytes.subarray(at + noise.length)], [bytes]]);
        writeFileSync(path, Buffer.concat([bytes.subarray(0, at), noise, ...after]));
      }
      const recovered = await startTestBroker({ dataDir });
      const texts = held(recovered);
      await recovered.stop();
      expect(texts, `seed ${seed}`).toEqual(TEXTS.filter((text) => texts.includes(text)));
    }
  });
});

test('messages whose queue was lost with damaged definitions are given a queue of their own', async ({ broker }) => {
  const channel = await fill(broker);
  await channel.assertQueue('other');
  await broker.restart(() => spoil([join(broker.dataDir, 'definitions.log')], 'queue:q'));
  expect(broker.core.store.damage).toMatchObject([
    { vhost: undefined, file: expect.stringContaining('definitions.log') },
  ]);
  await broker.restart();
  const [other, shelter] = broker.vhost.queues.keys();
  expect([other, shelter]).toEqual(['other', expect.stringMatching(/^recovered-/)]);
  expect([held(broker, shelter), broker.core.store.damage]).toEqual([TEXTS, []]);
});

test("a lost stream's messages are ready in that queue, at this start and the next", async ({ broker }) => {
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('s', { arguments: { 'x-queue-type': 'stream' } });
  for (const text of TEXTS) channel.sendToQueue('s', Buffer.from(text));
  await channel.waitForConfirms();
  await broker.restart(() => spoil([join(broker.dataDir, 'definitions.log')], 'queue:s'));
  const [shelter] = broker.vhost.queues.keys();
  expect(held(broker, shelter)).toEqual(TEXTS);
  await broker.restart();
  expect(held(broker, shelter)).toEqual(TEXTS);
});
