// A real file system that fills up: a tmpfs in a mount namespace of the test's own, reached through /proc.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { describe, expect, test } from 'vitest';
import { launch, scratchDir, scratchFile, scratchWarren } from '../support/scratch.ts';

const MIB = 2 ** 20;
const PATIENT = { timeout: 30_000 };

async function smallDisk() {
  const mountPoint = scratchDir();
  // Warren names its lock by the real path, which the kernel gives as that of this namespace.
  mkdirSync(join(mountPoint, 'data'));
  const holder = launch('unshare', [
    '-rm',
    'sh',
    '-c',
    'mount -t tmpfs -o size=200m tmpfs "$0" && echo ready && exec cat',
    mountPoint,
  ]);
  await expect.poll(() => holder.output).toBe('ready\n');
  const root = `/proc/${holder.child.pid}/root${mountPoint}`;
  const filler = join(root, 'filler');
  const fill = () =>
    expect(() => {
      for (;;) appendFileSync(filler, Buffer.alloc(MIB));
    }).toThrow('ENOSPC');
  return { dataDir: join(root, 'data'), fill, free: () => rmSync(filler) };
}

async function channelOn(warren) {
  const [url] = /amqp:\/\/\S+/.exec(warren.output.slice(warren.output.lastIndexOf('is ready')));
  return (await connect(url)).on('error', () => undefined).createConfirmChannel();
}

describe.runIf(spawnSync('unshare', ['-rm', 'true']).status === 0)('a full disk (needs user namespaces)', () => {
  test.for([
    ['its reserve', []],
    ['none of the files that it writes at a start', ['disk-reserve', 'host.json', 'session.key', 'tls']],
  ])('Warren starts with %s, and recovers when a consumer drains', async ([, missing]) => {
    const { dataDir, fill } = await smallDisk();
    const queues = [{ name: 'q', vhost: '/', durable: true }];
    const policies = [{ name: 'p', vhost: '/', pattern: 'none', definition: { 'max-length': 1 } }];
    const args = ['--definitions', scratchFile('definitions.json', JSON.stringify({ queues, policies }))];
    const warren = await scratchWarren({ dataDir, args });
    const publisher = await channelOn(warren);
    for (let left = 100; left > 0; left--) publisher.sendToQueue('q', Buffer.alloc(MIB), { persistent: true });
    await publisher.waitForConfirms();
    await warren.kill('SIGKILL');
    for (const name of missing) rmSync(join(dataDir, name), { recursive: true, force: true });
    fill();

    await warren.start();
    const consumer = await channelOn(warren);
    expect(await consumer.assertQueue('q')).toMatchObject({ messageCount: 100 });
    await consumer.consume('q', (message) => consumer.ack(message));
    const later = await channelOn(warren);
    later.sendToQueue('q', Buffer.from('x'), { persistent: true });
    await later.waitForConfirms();
    const status = () => warren.api('GET', '/api/warren/status').catch(() => undefined);
    await expect.poll(status, PATIENT).toMatchObject({ alarms: [], tls: { state: 'ready' } });
    expect([await warren.kill(), existsSync(join(dataDir, 'session.key'))]).toEqual([0, true]);
  });

  test('a first start is on a full disk, and so is the second', async () => {
    const { dataDir, fill, free } = await smallDisk();
    fill();
    const warren = await scratchWarren({ dataDir });
    expect(warren.output).toContain('the disk has no room for its certificate');
    await warren.kill('SIGKILL');
    await warren.start();
    const declared = (await channelOn(warren)).assertQueue('q');
    free();
    await declared;
    await expect.poll(() => existsSync(warren.caFile) && existsSync(join(dataDir, 'host.json')), PATIENT).toBe(true);
  });
});
