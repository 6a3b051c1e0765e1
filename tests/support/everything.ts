// A scene with quotes, newlines, Chinese, retries, subscriptions and replies, and what its project must do.
import { connect } from 'amqplib';
import { expect, onTestFinished } from 'vitest';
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
import { AMQP10_CLIENTS, createVhost, followReadme, receivedBy, saveProject, terminal } from './projects.ts';
import type { ServedWarren } from './serve.ts';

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

export async function install(warren: ServedWarren, vhost: string, client: string, scene: object) {
  await createVhost(warren, vhost);
  await warren.api('POST', `/api/warren/scene/${encodeURIComponent(vhost)}`, { scene });
  const project = await saveProject(warren, vhost, { client });
  await terminal(project.cwd).finish(project.install);
  return project;
}

export async function runEverything(warren: ServedWarren, rabbit: Peer, client: string) {
  const isAmqp10 = AMQP10_CLIENTS.includes(client);
  // The Python client of AMQP 1.0 cannot reach a vhost whose name needs escaping, nor name its connection.
  const isPlain = client === 'python-amqp10';
  const vhost = isPlain ? client : `${client} 商店 "a/b"`;
  const actors = EVERYTHING.actors.map((actor) => ({ ...actor, running: !isPlain }));
  const { list, inner, ...simple } = EVERYTHING.actors[0].headers;
  const project = await install(warren, vhost, client, { ...EVERYTHING, actors });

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
        headers: isAmqp10 ? simple : { ...simple, list, inner },
      });
      await expect.poll(() => receivedBy(picky)).toHaveLength(2);
    }),
  );
}
