import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { expect, onTestFinished, test } from 'vitest';
import { Peer, RABBITMQS } from '../../bench/peers.ts';
import {
  followRemote,
  managementUrl,
  QUICK_STATISTICS,
  rabbitApi,
  REMOTE,
  takeAway,
} from '../interop/remote-support.ts';
import { serveWarren } from '../support/serve.ts';

const PATIENCE = { timeout: 120_000, interval: 200 };

test.each(RABBITMQS)(
  'an exported vhost becomes a three-node cluster of %s, and the studio follows it through the loss of a leader',
  { timeout: 600_000 },
  async (name) => {
    const warren = await serveWarren();
    onTestFinished(() => warren.stop());
    await warren.api('PUT', '/api/queues/%2F/orders', { durable: true });
    const { files, username, password } = await takeAway(warren, '/');
    const definitions = join(warren.dataDir, 'definitions.json');
    writeFileSync(definitions, files['definitions.json']);

    // The export's own configuration, with local names in place of the containers'.
    const nodes = await Peer.startCluster(
      3,
      (names) => ({
        config: `${files['rabbitmq.conf'].replace(/rabbit@rabbit(\d)/g, (_, number) => names[number - 1]).replace('/etc/rabbitmq/definitions.json', definitions)}\n${QUICK_STATISTICS}`,
      }),
      name,
    );
    onTestFinished(async () => void (await Promise.all(nodes.map((node) => node.stop()))));

    const attach = (node: Peer) => warren.api('PUT', REMOTE, { url: managementUrl(node), username, password });
    const orders = async () => (await warren.api('GET', `${REMOTE}/vhosts/%2F`)).queues[0];
    await expect.poll(() => attach(nodes[0]), PATIENCE).toMatchObject({ nodes: nodes.map(() => ({ running: true })) });
    await expect.poll(async () => (await orders())?.online.length, PATIENCE).toBe(3);

    const leaderName = (await orders()).node;
    const leader = nodes.find(({ nodeName }) => nodeName === leaderName) as Peer;
    const survivor = nodes.find((node) => node !== leader) as Peer;
    await attach(survivor);
    await warren.api('PATCH', REMOTE, { writable: true });
    await warren.api('PUT', `${REMOTE}/firehose/%2F`, { amqpUrl: `amqp://127.0.0.1:${survivor.ports.port}` });
    const feed = await followRemote(warren, '/');

    const connection = await connect({ hostname: '127.0.0.1', port: survivor.ports.port, username, password });
    const channel = await connection.createConfirmChannel();
    await channel.consume('orders', (message) => message && channel.ack(message));
    let sent = 0;
    const traffic = setInterval(
      () => channel.sendToQueue('orders', Buffer.from(`order ${++sent}`), { persistent: true }),
      50,
    );
    onTestFinished(async () => {
      clearInterval(traffic);
      await connection.close();
    });
    const deliveries = () => feed.events.filter(({ type }) => type === 'delivered').length;
    await expect.poll(deliveries, PATIENCE).toBeGreaterThan(10);

    // Only the node: the port mapper that it may have started serves the others too.
    process.kill(leader.pid, 'SIGKILL');
    const down = async () =>
      (await warren.api('GET', REMOTE)).attachment.nodes.filter(({ running }) => !running).map(({ name }) => name);
    await expect.poll(down, PATIENCE).toEqual([leaderName]);
    await expect
      .poll(orders, PATIENCE)
      .toMatchObject({ node: expect.not.stringMatching(leaderName), online: [expect.any(String), expect.any(String)] });
    const soFar = deliveries();
    await expect.poll(deliveries, PATIENCE).toBeGreaterThan(soFar + 10);

    await warren.api('DELETE', REMOTE);
    expect((await warren.api('GET', REMOTE)).leftovers).toEqual([]);
  },
);

test('in a cluster a local-random exchange routes only once every node has a queue, as the export warns', async () => {
  const nodes = await Peer.startCluster(
    2,
    (names) => ({
      config: [
        'cluster_formation.peer_discovery_backend = classic_config',
        ...names.map((name, index) => `cluster_formation.classic_config.nodes.${index + 1} = ${name}`),
      ].join('\n'),
    }),
    'RabbitMQ 4',
  );
  onTestFinished(async () => void (await Promise.all(nodes.map((node) => node.stop()))));
  await expect.poll(() => rabbitApi(nodes[0], 'GET', 'nodes'), PATIENCE).toHaveLength(2);
  const message = { routing_key: '', payload: '', payload_encoding: 'string', properties: {} };
  const routed = () =>
    Promise.all(
      nodes.map(async (node) => (await rabbitApi(node, 'POST', 'exchanges/%2F/near/publish', message)).routed),
    );
  async function giveQueue(node: Peer) {
    await rabbitApi(node, 'PUT', `queues/%2F/${node.ports.port}`, { durable: true, node: node.nodeName });
    await rabbitApi(node, 'POST', `bindings/%2F/e/near/q/${node.ports.port}`, {});
  }
  await rabbitApi(nodes[0], 'PUT', 'exchanges/%2F/near', { type: 'x-local-random', durable: true });
  await giveQueue(nodes[0]);
  await expect.poll(routed, PATIENCE).toEqual([true, false]);
  await giveQueue(nodes[1]);
  await expect.poll(routed, PATIENCE).toEqual([true, true]);
});
