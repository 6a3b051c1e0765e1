// One of the Code tab's projects for each client, on Warren and on RabbitMQ. tests/long runs those of every lesson.
import { connect } from 'amqplib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Peer } from '../../bench/peers.ts';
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
import { AWKWARD_JSON, missedQueues, tableOf } from '../support/exact-values.ts';
import {
  CLIENTS,
  createVhost,
  followReadme,
  receivedBy,
  saveProject,
  startRabbitmq,
  terminal,
} from '../support/projects.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

let warren: ServedWarren;
let rabbit: Peer;
beforeAll(async () => {
  [warren, rabbit] = await Promise.all([serveWarren(), startRabbitmq()]);
}, 180_000);
afterAll(() => Promise.all([warren?.stop(), rabbit?.stop()]));

const ODD = ['say "hi"', "it's", 'back\\slash \\u000a', '订单 `${x}` {y}'].join(' ');
const KEY = `${ODD}\nsecond line`;

const EVERYTHING = sceneOf([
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
]);

async function install(vhost: string, client: string, scene: object) {
  await createVhost(warren, vhost);
  await warren.api('POST', `/api/warren/scene/${encodeURIComponent(vhost)}`, { scene });
  const project = await saveProject(warren, vhost, { client });
  await terminal(project.cwd).finish(project.install);
  return project;
}

test.for(CLIENTS)(
  'the %s project works as its README says, with quotes, newlines, Chinese, retries, subscriptions and replies',
  { timeout: 400_000 },
  async (client) => {
    const vhost = `${client} 商店 "a/b"`;
    const project = await install(vhost, client, EVERYTHING);

    // On Warren the built-in consumers are running, and the programs use the address that was written into them.
    await Promise.all(
      [undefined, await createVhost(rabbit, vhost)].map(async (url) => {
        const { listeners, sent } = await followReadme(project, url);
        const [picky, subscribed, server] = listeners;
        expect(sent[1]).toContain('Reply: Done: ping');
        await expect.poll(() => receivedBy(server)).toEqual(['ping']);
        await expect.poll(() => subscribed.output).toContain(`Received: 1 ${KEY}\n`);

        const connection = await connect(url ?? warren.amqpUrl(vhost));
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
        await expect.poll(() => receivedBy(picky)).toHaveLength(2);
      }),
    );
  },
);

test.for(CLIENTS)(
  'the %s project declares and sends every type of value exactly',
  { timeout: 400_000 },
  async (client) => {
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
    const { cwd, senders } = await install(vhost, client, scene);
    // Maven's plugin passes the profile as the first argument, which a sender must not take for its count.
    const command = client === 'spring' ? 'mvn spring-boot:run "-Dspring-boot.run.profiles=send-p"' : senders[0];
    await terminal(cwd, await createVhost(warren, `${vhost}-run`)).finish(command);
    const sent = await warren.api('GET', `/api/warren/messages/${vhost}-run/1`);
    expect([tableOf(sent.headers), sent.body.data]).toEqual([headers, '+/8=']);

    const connection = await connect(warren.amqpUrl(`${vhost}-run`));
    onTestFinished(() => connection.close());
    const channel = await connection.createConfirmChannel();
    for (const { name } of scene.queues) await channel.purgeQueue(name);
    expect(await missedQueues(channel)).toEqual([]);
  },
);
