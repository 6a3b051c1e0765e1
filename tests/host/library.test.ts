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
