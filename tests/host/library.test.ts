import { readdirSync } from 'node:fs';
import { cachedDataVersionTag } from 'node:v8';
import { connect } from 'amqplib';
import { expect, onTestFinished, test } from 'vitest';
import { startBroker } from '../../main/library/index.ts';
import { busyPort, runToEnd, scratchDir } from '../support/scratch.ts';

async function channelOn(options?) {
  const broker = await startBroker(options);
  const client = await connect(broker.url);
  const channel = await client.on('error', () => undefined).createConfirmChannel();
  onTestFinished(() => broker.stop());
  return { broker, channel };
}

test('two brokers share nothing, and each reports its own findings', async () => {
  const [one, other] = await Promise.all([channelOn({ username: 'a@b', password: 'p/w', vhost: '店' }), channelOn()]);
  one.channel.publish('amq.direct', 'nobody', Buffer.from('lost'));
  await one.channel.waitForConfirms();
  expect(one.broker.findings()).toMatchObject([{ kind: 'loss', vhost: '店', exchange: 'amq.direct', count: 1 }]);
  expect(other.broker.findings()).toEqual([]);
});

test("changes none of its caller's V8 flags, however much passes through it", async () => {
  // The tag is a hash of V8's version and flags.
  const before = cachedDataVersionTag();
  const { channel } = await channelOn();
  await channel.assertQueue('q');
  for (let n = 0; n < 24; n++) channel.sendToQueue('q', Buffer.alloc(2 ** 20));
  await channel.waitForConfirms();
  expect(cachedDataVersionTag()).toBe(before);
});

test('starts from definitions, and keeps durable data in a directory of the caller', async () => {
  const dataDir = scratchDir();
  const first = await channelOn({ dataDir, definitions: { queues: [{ name: 'jobs', vhost: '/', durable: true }] } });
  first.channel.sendToQueue('jobs', Buffer.from('kept'), { persistent: true });
  await first.channel.waitForConfirms();
  await first.broker.stop();
  const second = await channelOn({ dataDir });
  expect(String((await second.channel.get('jobs')).content)).toBe('kept');
});

test('leaves no file, timer or socket behind, even after a failed start', async () => {
  const temporary = scratchDir();
  const program = `
    import { connect } from 'amqplib';
    import { startBroker } from 'warren-studio';
    await startBroker({ port: ${await busyPort()} }).catch(({ code }) => console.log(code));
    const broker = await startBroker();
    const client = (await connect(broker.url)).on('error', () => {});
    await (await client.createChannel()).assertQueue('left-open', { messageTtl: 1e6, expires: 1e6 });
    await broker.stop();
    console.log((await import('node:fs')).readdirSync(${JSON.stringify(temporary)}));`;
  const env = { TMPDIR: temporary, TEMP: temporary, FORCE_COLOR: '0' };
  const result = await runToEnd(process.execPath, ['--input-type=module', '-e', program], { env });
  expect(result).toEqual({ code: 0, output: 'EADDRINUSE\n[]\n' });
  expect(readdirSync(temporary)).toEqual([]);
});

/** Runs a module in a process of its own, and returns what it prints. */
async function printedBy(body) {
  const program = `
    import { connect } from 'amqplib';
    import { startBroker } from 'warren-studio';
    const channelOn = async ({ url }) => (await connect(url, { noDelay: true })).on('error', () => {}).createConfirmChannel();
    ${body}`;
  return (await runToEnd(process.execPath, ['--input-type=module', '-e', program], { env: { FORCE_COLOR: '0' } }))
    .output;
}

test('the memory of the program around it raises no alarm, and that program is given no gc', async () => {
  const output = await printedBy(`
    globalThis.fixture = Buffer.allocUnsafe(1600 * 2 ** 20);
    const broker = await startBroker();
    const channel = await channelOn(broker);
    await channel.assertQueue('q');
    for (let left = 30; left > 0; left--) channel.sendToQueue('q', Buffer.alloc(2 ** 20));
    await channel.waitForConfirms();
    await broker.stop();
    console.log((await import('node:vm')).runInNewContext('typeof gc'));`);
  expect(output).toBe('undefined\n');
});

test('a stopped broker is not kept in memory, even by its handle, which still gives its findings', async () => {
  const output = await printedBy(`
    (await import('node:v8')).setFlagsFromString('--expose-gc');
    const gc = (await import('node:vm')).runInNewContext('gc');
    const brokers = [];
    for (let left = 10; left > 0; left--) {
      brokers.push(await startBroker());
      const channel = await channelOn(brokers.at(-1));
      await channel.assertQueue('q');
      for (let n = 0; n < 20; n++) channel.sendToQueue('q', Buffer.alloc(200_000), { expiration: '600000' });
      channel.publish('amq.direct', 'nobody', Buffer.from('lost'));
      await channel.waitForConfirms();
      await brokers.at(-1).stop();
    }
    while ((gc(), process.memoryUsage().arrayBuffers) > 5e6) await new Promise((resolve) => setTimeout(resolve, 20));
    console.log(brokers.every((broker) => broker.findings().some(({ kind }) => kind === 'loss')));`);
  expect(output).toBe('true\n');
}, 30_000);

test('lists messages by filter with their bodies decoded, and refuses a filter that it does not know', async () => {
  const { broker, channel } = await channelOn({ vhost: 'shop' });
  await channel.assertQueue('q');
  for (const body of ['{"order":42}', 'plain', [0xff, 0]]) channel.sendToQueue('q', Buffer.from(body));
  channel.publish('amq.topic', 'order.lost', Buffer.from('lost'));
  await channel.waitForConfirms();
  const queued = await broker.messages({ queue: 'q' });
  expect(queued.map(({ decoded }) => decoded)).toEqual([{ order: 42 }, 'plain', Buffer.from([0xff, 0])]);
  expect([queued.untraced, queued.forgotten]).toEqual([0, 0]);
  expect(await broker.messages({ queue: 'q', limit: 1 })).toMatchObject([{ id: 3 }]);
  expect(await broker.messages({ key: 'order.*' })).toMatchObject([{ fate: 'dropped', body: { data: 'lost' } }]);
  expect(await broker.messages({ text: 'absent' })).toEqual([]);
  await expect(broker.messages({ routingKey: 'q' })).rejects.toThrow(/filter is not valid.*routingKey.*takes.* key/);
  await expect(broker.waitFor({}, { timeout: 5 })).rejects.toThrow("no option 'timeout'");
});

test('waits for a message that came, will come or will be acked, and else says what did arrive', async () => {
  const { broker, channel } = await channelOn();
  const patient = { timeoutMs: 30_000 };
  await expect(broker.waitFor({}, { timeoutMs: 0 })).rejects.toThrow('Nothing was published');
  await channel.assertQueue('q');
  channel.sendToQueue('q', Buffer.from('early'));
  await channel.waitForConfirms();
  expect(await broker.waitFor({ text: 'early' })).toMatchObject({ decoded: 'early' });
  await expect(broker.waitFor({ key: 'other' }, { timeoutMs: 10 })).rejects.toThrow(
    /within 10 ms.*key "q", waiting in "q": "early"/s,
  );

  const acked = broker.waitFor({ fate: 'acked' }, patient);
  channel.ack(await channel.get('q'));
  expect(await acked).toMatchObject({ decoded: 'early' });

  const needle = broker.waitFor({ key: 'needle' }, patient);
  for (let n = 0; n < 5000; n++) channel.publish('amq.topic', n === 4500 ? 'needle' : 'hay', Buffer.from(String(n)));
  expect(await needle).toMatchObject({ decoded: 4500 });

  const never = expect(broker.waitFor({ key: 'never' }, patient)).rejects.toThrow('stopped');
  await broker.stop();
  await never;
  await expect(broker.messages()).rejects.toThrow('The broker has stopped');
});

test('turns faults on', async () => {
  const { broker, channel } = await channelOn();
  expect(await broker.faults({ nackNext: 1 })).toMatchObject({ nackNext: 1, memoryAlarm: false });
  channel.publish('amq.topic', 'k', Buffer.from('refused'));
  await expect(channel.waitForConfirms()).rejects.toThrow('nacked');
  await expect(broker.faults({ nackNext: -1 })).rejects.toThrow('nackNext');
});
