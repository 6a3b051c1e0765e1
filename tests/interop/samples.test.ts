// The Code tab's programs, saved as a project and run with the commands it gives, on Warren and on RabbitMQ.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connect } from 'amqplib';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Peer } from '../../bench/peers.ts';
import {
  bind,
  consumer,
  deadLetterTo,
  exchange,
  producer,
  queue,
  sceneOf,
  subscriber,
} from '../../tutorials/kit/parts.ts';
import { learner } from '../course/learner.ts';
import { AWKWARD_JSON, missedQueues, tableOf } from '../support/exact-values.ts';
import { launch, scratchDir } from '../support/scratch.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

let warren: ServedWarren;
let rabbit: Peer;
beforeAll(async () => {
  [warren, rabbit] = await Promise.all([serveWarren(), Peer.start('RabbitMQ')]);
}, 180_000);
afterAll(() => Promise.all([warren?.stop(), rabbit?.stop()]));

async function createVhost(httpPort: number, vhost: string) {
  const headers = { authorization: `Basic ${btoa('guest:guest')}`, 'content-type': 'application/json' };
  const name = encodeURIComponent(vhost);
  const body = JSON.stringify({ configure: '.*', write: '.*', read: '.*' });
  for (const [path, content] of [
    [`vhosts/${name}`, '{}'],
    [`permissions/${name}/guest`, body],
  ]) {
    expect(
      (await fetch(`http://127.0.0.1:${httpPort}/api/${path}`, { method: 'PUT', headers, body: content })).ok,
    ).toBe(true);
  }
}

/** The URL of a fresh vhost on RabbitMQ. */
async function onRabbit(vhost: string) {
  await createVhost(rabbit.ports.httpPort, vhost);
  return `amqp://guest:guest@127.0.0.1:${rabbit.ports.port}/${encodeURIComponent(vhost)}`;
}

/** Unpacks the vhost's project. Debian's packages and this checkout's amqplib stand in for its install step. */
async function saveProject(vhost: string, client: string) {
  const path = `/api/warren/code/${encodeURIComponent(vhost)}`;
  const { files } = await warren.api('GET', `${path}?client=${client}`);
  const archive = await (await warren.request('GET', `${path}/zip?client=${client}`)).arrayBuffer();
  const root = scratchDir();
  for (const [name, bytes] of Object.entries(unzipSync(new Uint8Array(archive)))) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), bytes);
  }
  const cwd = join(root, `warren-${client}`);
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(cwd, 'node_modules'));
  symlinkSync(process.execPath, join(root, 'node'));
  mkdirSync(join(cwd, 'lib'));
  for (const jar of ['amqp-client.jar', 'slf4j-api.jar', 'slf4j-nop.jar'])
    symlinkSync(`/usr/share/java/${jar}`, join(cwd, 'lib', jar));
  const env = {
    PATH: `${root}:/usr/bin:/bin`,
    LANG: 'C.UTF-8',
    PYTHONUNBUFFERED: '1',
    JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC',
  };

  /** With no URL, the programs use the one that was written into them. */
  return (url?: string) => {
    const run = (actor: string | null, args = '') =>
      launch('sh', ['-c', `exec ${files.find((file) => file.run && file.actor === actor).run} ${args}`], {
        cwd,
        env: { ...env, AMQP_URL: url },
      });
    return {
      async listen(actors: string[]) {
        const programs = actors.map((actor) => run(actor));
        for (const program of programs)
          await expect.poll(() => program.output, { timeout: 60_000 }).toContain('Waiting for messages');
        return programs;
      },
      async finish(actor: string | null, args?: string) {
        const program = run(actor, args);
        expect(await program.ended, program.output).toBe(0);
        return program.output;
      },
    };
  };
}

const received = ({ output }: { output: string }) => output.match(/^Received: /gm)?.length ?? 0;

const MODELS = [
  { lesson: 'hello-world', step: 'first', sends: { sender: [''] }, receives: { receiver: 1 } },
  {
    lesson: 'work-queues',
    step: 'turns',
    sends: { boss: ['10'] },
    receives: { 'worker-1': 4, 'worker-2': 3, 'worker-3': 3 },
  },
  { lesson: 'publish-subscribe', step: 'keys', sends: { app: ['2 error'] }, receives: { viewer: 2, writer: 2 } },
  {
    lesson: 'routing',
    step: 'severity',
    sends: { app: ['2 info', '1 error'] },
    receives: { developer: 2, 'on-call': 1 },
  },
  { lesson: 'topics', step: 'patterns', sends: { newsroom: [''] }, receives: { editor: 1, reader: 1 } },
];

const ODD = ['say "hi"', "it's", 'back\\slash \\u000a', '订单 `${x}` {y}'].join(' ');
const KEY = `${ODD}\nsecond line`;

const EVERYTHING = sceneOf(
  [
    exchange(ODD, 'direct'),
    queue(ODD, deadLetterTo('wait')),
    queue('wait', { 'x-message-ttl': 1, ...deadLetterTo(ODD) }),
    queue('parked'),
    queue('rpc'),
    bind(ODD, ODD, KEY),
    producer(KEY, ODD, KEY, {
      body: `{n} ${KEY}`,
      headers: { [ODD]: KEY, count: 3, big: 2 ** 40, yes: true, list: ['a', 1], inner: { a: 'b' } },
      messageId: 'id-{n}',
      contentType: 'text/plain',
      priority: 3,
      persistent: true,
      mandatory: true,
      confirms: 'batch',
    }),
    consumer('挑剔', ODD, {
      failOn: ODD,
      onFailure: 'reject',
      giveUp: { attempts: 2, queue: 'parked' },
      idempotent: true,
      reconnect: true,
    }),
    subscriber('queue', ODD, { subscribe: { exchange: ODD, routingKeys: [KEY] }, ack: 'auto' }),
    producer('caller', '', 'rpc', { calls: 'parallel', replyQueue: 'direct', timeoutMs: 60_000, body: 'ping' }),
    consumer('server', 'rpc', { ack: 'early', workMs: 1, prefetch: 5, arguments: { 'x-priority': 1 } }),
  ].map((part) => (part.list === 'actors' ? { ...part, item: { ...part.item, running: false } } : part)),
);

describe.for(['amqplib', 'pika', 'java'])('%s', (client) => {
  test.for(MODELS)(
    '$lesson passes its goals, and does the same on RabbitMQ',
    { timeout: 180_000 },
    async ({ lesson, step, sends, receives }) => {
      const play = learner(warren, lesson);
      const { actors } = await play.go(step);
      for (const { actor } of actors) await play.move({ type: 'aside', actor: actor.name, aside: true });
      expect(await play.unmet()).not.toEqual([]);
      const against = await saveProject(play.vhost, client);

      await Promise.all(
        [against(), against(await onRabbit(`${client}-${lesson}`))].map(async (programs) => {
          const listeners = await programs.listen(Object.keys(receives));
          for (const [actor, runs] of Object.entries(sends))
            for (const args of runs) await programs.finish(actor, args);
          // Workers take their turns in the order in which they happened to start.
          const tally = () =>
            lesson === 'work-queues' ? listeners.map(received).sort().reverse() : listeners.map(received);
          await expect.poll(tally).toEqual(Object.values(receives));
        }),
      );
      await play.passes();
    },
  );

  test('declares and sends every type of value exactly', { timeout: 180_000 }, async () => {
    const vhost = `${client}-values`;
    const extremes = {
      voids: [null],
      nan: { '!': 'double', value: 'NaN' },
      zero: { '!': 'float', value: '-0' },
      large: { '!': 'decimal', value: '42949672.95' },
      plain: { '!': 'decimal', value: '19.95' },
      named: { '!': 'table', value: { '!': 'long', value: 1 } },
    };
    const headers = { ...AWKWARD_JSON, ...extremes };
    const scene = {
      version: 1,
      queues: Object.keys(AWKWARD_JSON).map((name) => ({ name })),
      bindings: Object.entries(AWKWARD_JSON).map(([name, value]) => ({
        source: 'amq.headers',
        destination: name,
        arguments: { [name]: value },
      })),
      actors: [
        {
          kind: 'producer',
          name: 'p',
          exchange: 'amq.headers',
          headers,
          body: '-_8',
          bodyEncoding: 'base64',
          running: false,
        },
      ],
    };
    for (const name of [vhost, `${vhost}-run`]) await createVhost(warren.ports.http, name);
    await warren.api('POST', `/api/warren/scene/${vhost}`, { scene });
    await (await saveProject(vhost, client))(warren.amqpUrl(`${vhost}-run`)).finish('p');
    const sent = await warren.api('GET', `/api/warren/messages/${vhost}-run/1`);
    expect([tableOf(sent.headers), sent.body.data]).toEqual([headers, '+/8=']);

    const connection = await connect(warren.amqpUrl(`${vhost}-run`));
    onTestFinished(() => connection.close());
    const channel = await connection.createConfirmChannel();
    for (const { name } of scene.queues) await channel.purgeQueue(name);
    expect(await missedQueues(channel)).toEqual([]);
  });

  test(
    'carries quotes, newlines and Chinese, with retries, subscriptions and replies',
    { timeout: 180_000 },
    async () => {
      const vhost = `${client} 商店 "a/b"`;
      await createVhost(warren.ports.http, vhost);
      await warren.api('POST', `/api/warren/scene/${encodeURIComponent(vhost)}`, { scene: EVERYTHING });
      const against = await saveProject(vhost, client);

      await Promise.all(
        [warren.amqpUrl(vhost), await onRabbit(vhost)].map(async (url) => {
          const programs = against(url);
          const [picky, subscribed] = await programs.listen(['挑剔', 'queue', 'server']);
          await programs.finish(KEY);
          expect(await programs.finish('caller')).toContain('Reply: Done: ping');
          await expect.poll(() => subscribed.output).toContain(`Received: 1 ${KEY}\n`);

          const connection = await connect(url);
          onTestFinished(() => connection.close());
          const channel = await connection.createChannel();
          const parked = await new Promise((resolve) => void channel.consume('parked', resolve));
          expect(parked.content.toString()).toBe(`1 ${KEY}`);
          expect(parked.properties).toMatchObject({
            messageId: 'id-1',
            priority: 3,
            deliveryMode: 2,
            headers: EVERYTHING.actors[0].headers,
          });
          await expect.poll(() => received(picky)).toBe(2);
        }),
      );
    },
  );
});
