import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import amqplib from 'amqplib';
import { test as base, expect } from 'vitest';
import { PROTOCOLS } from '../../broker/listeners.ts';
import { Transport } from '../../broker/transport/index.ts';
import { Broker } from '../../broker/core/index.ts';
import { openStore } from '../../broker/storage/index.ts';
import { listenersOf, withNeeded } from '../../broker/plugins.ts';
import { RunningPlugins } from '../../main/host/plugins/running-plugins.ts';
import { processCollector } from '../../main/host/collector.ts';

/**
 * The broker's core, store and AMQP server in this process, on a free port, with no HTTP and no TLS. `plugins` get free
 * ports too, and read `keys`, such as `{ 'mqtt.vhost': 'a' }`.
 */
export async function startTestBroker({ dataDir, settings, storeOptions, plugins = [], keys = {} } = {}) {
  const directory = dataDir ?? (await mkdtemp(join(tmpdir(), 'warren-test-')));
  const logged = [];
  const note = (level) => (facts, text) => logged.push({ level, text, ...facts });
  const log = { info: note('info'), warn: note('warn'), error: note('error') };
  let parts;

  async function start() {
    const store = await openStore(directory, log, storeOptions);
    const core = await Broker.open({ store, log, settings, collect: processCollector() });
    core.pool.poisons = true;
    const transport = new Transport(core, PROTOCOLS);
    const listener = transport.createServer('amqp').listen(0, '127.0.0.1');
    await once(listener, 'listening');
    const pluginEntries = Object.entries(keys).map(([key, value]) => ({ key, value: String(value), place: 'test' }));
    const config = { pluginEntries, webSockets: {} };
    const running = new RunningPlugins({ engine: { broker: core, transport }, config, ownNames: () => [] });
    await running.start(plugins);
    const servers = { amqp: listener };
    for (const { name, tls } of listenersOf(withNeeded(plugins)))
      if (!tls) await once((servers[name] = running.createServer(name).listen(0, '127.0.0.1')), 'listening');
    parts = { store, core, transport, listener, servers, running };
  }

  async function halt() {
    if (!parts) return;
    const { store, core, transport, servers, running } = parts;
    parts = undefined;
    for (const server of Object.values(servers)) server.close();
    if (plugins.length > 0) await running.stop();
    await core.stop().finally(() => transport.stop().then(() => store.close()));
  }

  await start();
  const broker = {
    dataDir: directory,
    logged,
    get core() {
      return parts.core;
    },
    get vhost() {
      return parts.core.vhosts.get('/');
    },
    get port() {
      return parts.listener.address().port;
    },
    /** By listener, as in `ports['web-stomp']`. They change at a restart. */
    get ports() {
      return Object.fromEntries(Object.entries(parts.servers).map(([name, server]) => [name, server.address().port]));
    },
    /** An amqplib connection whose errors do not end the test run. */
    async connect({ clientProperties, ...options } = {}) {
      const address = { hostname: '127.0.0.1', port: broker.port, ...options };
      const connection = await amqplib.connect(address, { clientProperties, noDelay: true });
      return connection.on('error', () => undefined);
    },
    /** A channel on a connection of its own. `channel.failure` resolves with the error that closes either. */
    async channel({ confirm = false, ...options } = {}) {
      const connection = await broker.connect(options);
      const channel = await (confirm ? connection.createConfirmChannel() : connection.createChannel());
      const failure = new Promise((resolve) =>
        [channel, connection].forEach((emitter) => emitter.on('error', resolve)),
      );
      return Object.assign(channel, { failure, model: connection });
    },
    /** A clean stop and a start. `between` may change the files. */
    async restart(between) {
      await halt();
      await between?.();
      await start();
    },
    async stop() {
      await halt().finally(() => dataDir ?? rm(directory, { recursive: true, force: true }));
    },
  };
  return broker;
}

/** Takes every ready message of a queue. */
export async function drain(channel, queue) {
  const messages = [];
  for (let message; (message = await channel.get(queue, { noAck: true }));) messages.push(message);
  return messages;
}

export const bodies = (messages) => messages.map(({ content }) => content.toString());

/** Starts a consumer, and returns the list that its deliveries go to. */
export async function collect(channel, queue, options) {
  const messages = [];
  await channel.consume(queue, (message) => messages.push(message), options);
  return messages;
}

export const test = base.extend({
  brokerOptions: {},
  async broker({ brokerOptions }, use) {
    const broker = await startTestBroker(brokerOptions);
    await use(broker);
    await broker.stop();
    expect(broker.logged.filter(({ err }) => /given back/.test(err?.message))).toEqual([]);
  },
});
