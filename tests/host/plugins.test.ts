import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect as connectTls } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { freePorts } from '../../bench/peers.ts';
import { startBroker } from '../../main/library/index.ts';
import { frameBytes, StompClient } from '../conformance/client/stomp.js';
import { busyPort, runToEnd, scratchDir, scratchWarren } from '../support/scratch.ts';
import { CLI } from '../support/serve.ts';

const FREE = ['--stomp-port', '0', '--web-stomp-port', '0'];

const cli = (...args) => runToEnd(process.execPath, [CLI, ...args]);

function folderWith(files) {
  const folder = scratchDir();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

test('plugins are off until enabled on the running Warren, and stay as they were left', async () => {
  const warren = await scratchWarren();
  const plugins = (...args) => cli('plugins', ...args, '--data-dir', warren.dataDir);
  expect(Object.keys(warren.ports)).toEqual(['amqp', 'amqps', 'http']);
  expect((await plugins('list')).output).toMatch(/\[ {2}\] rabbitmq_stomp\n[^]*rabbitmq_web_dispatch +always on/);

  const port = await busyPort();
  const refused = await plugins('enable', 'rabbitmq_web_stomp', '--stomp-port', '0', '--web-stomp-port', String(port));
  expect(refused.output).toMatch(`Port ${port} (Web STOMP) is already in use`);
  expect([refused.code === 0, warren.ports.stomp]).toEqual([false, undefined]);

  const { output } = await plugins(
    'enable',
    'rabbitmq_web_stomp',
    'rabbitmq_management',
    ...FREE,
    '--stomps-port',
    '0',
  );
  expect(output).toContain(`rabbitmq_web_stomp is now on: ws://localhost:${warren.ports['web-stomp']}/ws`);
  expect(output).toContain('rabbitmq_management is always on');
  const { listeners } = await warren.api('GET', '/api/overview');
  expect(new Set(listeners.map(({ protocol }) => protocol))).toEqual(
    new Set(['amqp', 'amqp/ssl', 'http', 'stomp', 'stomp/ssl', 'http/web-stomp']),
  );

  const moveTo = async (port) =>
    (await plugins('enable', 'rabbitmq_web_stomp', '--web-stomp-port', String(port))).output;
  expect(await moveTo(warren.ports.stomp)).toContain('two listeners: STOMP and Web STOMP');
  expect(await moveTo(warren.ports['web-stomp'])).toContain('was on already');
  expect(await moveTo((await freePorts(1))[0])).toContain('rabbitmq_web_stomp has moved');

  await warren.restart('SIGKILL');
  expect((await plugins('list', 'stomp')).output).toMatch(/\[e\*\] rabbitmq_stomp .*\n\[E\*\] rabbitmq_web_stomp/);
  const { stomp, stomps } = warren.ports;
  const secure = connectTls({ port: stomps, host: 'localhost', ca: readFileSync(warren.caFile) });
  secure.write(frameBytes('CONNECT'));
  expect(String(await once(secure, 'data'))).toMatch(/^CONNECTED/);
  secure.destroy();

  const client = await StompClient.connect(warren.ports['web-stomp'], {}, { subprotocols: [] });
  const listed = await cli('ctl', 'list_stomp_connections', 'protocol', 'version', '--data-dir', warren.dataDir);
  expect(listed.output).toContain('Web STOMP 1.2\t1.2');
  expect((await plugins('disable', 'rabbitmq_stomp')).output).toContain('rabbitmq_web_stomp is now off');
  expect([(await client.next()).body, await client.next()]).toEqual([expect.stringMatching('was disabled'), 'closed']);
  await expect(StompClient.dial(stomp)).rejects.toThrow('ECONNREFUSED');
  expect((await warren.request('PUT', '/api/warren/plugins', { enable: ['stomp'] })).status).toBe(400);
});

test("a container's enabled_plugins and configuration keys are obeyed", async () => {
  const config = folderWith({
    enabled_plugins: '\ufeff% Ours\r\n[rabbitmq_management,\r\n rabbitmq_prometheus, rabbitmq_web_stomp].\r\n',
    'rabbitmq.conf': `stomp.listeners.tcp.1 = 0.0.0.0:0\nstomp.listeners.ssl = none\nstomp.implicit_connect = true
      stomp.hide_server_info = true\nstomp.default_topic_exchange = amq.fanout\nstomp.num_acceptors.tcp = 4
      web_stomp.tcp.port = 0\nweb_stomp.ws_path = /stomp\nweb_stomp.ws_frame = binary
      web_stomp.allow_origins.1 = https://App.example.com/`,
  });
  const warren = await scratchWarren({ args: ['--config', config] });
  expect(warren.output).toMatch(/enabled_plugins:3: rabbitmq_prometheus is ignored/);
  expect(warren.output).toMatch(/stomp.num_acceptors.tcp is ignored: it tunes Erlang/);
  const { listeners } = await warren.api('GET', '/api/overview');
  expect(listeners.filter(({ ip_address }) => !['127.0.0.1', '::1'].includes(ip_address))).toEqual([]);
  expect(warren.ports.stomps).toBeUndefined();

  const dial = (origin, path = '/stomp') =>
    StompClient.connect(warren.ports['web-stomp'], {}, { subprotocols: [], path, origin });
  const page = await dial('https://app.example.com');
  expect([page.connected.headers.server, page.messages[0].isBinary]).toEqual([undefined, true]);
  await page.call('SUBSCRIBE', { id: 's', destination: '/topic/a' });
  const sender = await StompClient.dial(warren.ports.stomp);
  sender.send('SEND', { destination: '/topic/b' });
  expect((await page.next()).headers.destination).toBe('/exchange/amq.fanout/b');

  for (const origin of ['http://localhost:5173', 'http://127.0.0.1:8080', 'http://[::1]', 'https://app.localhost'])
    (await dial(origin)).drop();
  for (const origin of [
    'null',
    'http://app.example.com',
    'http://localhost.example.com',
    'http://127.0.0.1.example.com',
  ])
    await expect(dial(origin), origin).rejects.toThrow('403');
  await expect(dial(undefined, '/ws')).rejects.toThrow('404');
});

test('a start that cannot give a plugin says why', async () => {
  const port = await busyPort();
  const start = async (...args) =>
    (
      await cli(
        'serve',
        '--ephemeral',
        ...['amqp', 'amqps', 'http', 'stomps'].flatMap((name) => [`--${name}-port`, '0']),
        ...args,
      )
    ).output;
  const config = folderWith({ 'rabbitmq.conf': '\nstomp.implicit_connect = maybe' });
  const texts = await Promise.all([
    start('--plugins', 'rabbitmq_stomp', '--stomp-port', String(port)),
    start('--plugins', 'rabbitmq_management,stomp'),
    start('--plugins', 'rabbitmq_stomp', '--config', config, ...FREE),
  ]);
  expect(texts).toEqual([
    expect.stringMatching(`Port ${port} \\(STOMP\\) is already in use[^]*--stomp-port \\d+`),
    expect.stringMatching('Did you mean rabbitmq_stomp'),
    expect.stringMatching('rabbitmq.conf:2: stomp.implicit_connect: expected true or false'),
  ]);
});

test('warren run and startBroker give a plugin free ports, and name them', async () => {
  const print = 'console.log(process.env.WEB_STOMP_URL)';
  const { output } = await cli('run', '--plugins', 'rabbitmq_web_stomp', '--', process.execPath, '-e', print);
  expect(output).toMatch(/ws:\/\/127.0.0.1:(?!15674)\d+\/ws/);

  const broker = await startBroker({ plugins: ['rabbitmq_stomp'] });
  onTestFinished(() => broker.stop());
  expect(broker.urls).toEqual({ stomp: `stomp://127.0.0.1:${broker.ports.stomp}` });
  const client = await StompClient.connect(broker.ports.stomp);
  client.send('SEND', { destination: '/queue/orders' }, 'one');
  expect(await broker.waitFor({ queue: 'orders' })).toMatchObject({ routingKey: 'orders' });
  await expect(startBroker({ plugins: ['rabbitmq_shovel'] })).rejects.toThrow('no plugin "rabbitmq_shovel"');
  await expect(startBroker({ plugin: ['rabbitmq_mqtt'] })).rejects.toThrow(/no option 'plugin'.*plugins/);
});
