// Real STOMP clients, each on Warren and on RabbitMQ, and the receipts of a Warren that is killed.
import { readFileSync } from 'node:fs';
import { connect } from 'amqplib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Peer } from '../../bench/peers.ts';
import { springBuild } from '../../tutorials/samples/maven.ts';
import { drain } from '../support/broker.ts';
import { createVhost, terminal, writeFiles } from '../support/projects.ts';
import { scratchDir, scratchWarren } from '../support/scratch.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { openStomp, STOMP_PLUGINS } from '../support/stomp.ts';

const source = (name) => readFileSync(new URL(`stomp/${name}`, import.meta.url), 'utf8');

let warren: ServedWarren;
let rabbit: Peer;
beforeAll(async () => {
  [warren, rabbit] = await Promise.all([serveWarren(STOMP_PLUGINS), Peer.start('RabbitMQ 4', STOMP_PLUGINS)]);
}, 180_000);
afterAll(() => Promise.all([warren?.stop(), rabbit?.stop()]));

const stompPorts = () => [warren.ports.stomp, rabbit.ports.pluginPorts.stomp];

describe("the Connect page's programs", () => {
  test.for([
    ['rabbitmq_stomp', 'stomp.py', false],
    ['rabbitmq_stomp', 'stomp.py', true],
    ['rabbitmq_web_stomp', 'stompjs', false],
  ])('%s with %s, TLS %s', async ([plugin, client, tls]) => {
    const vhost = `商店 "a+b" it's/%: ${client} ${tls}`;
    await createVhost(warren, vhost);
    const snippets = await warren.api('GET', `/api/warren/snippets?${new URLSearchParams({ vhost, tls, plugin })}`);
    const { files, install, run, label } = snippets.find((snippet) => snippet.client === client);
    const cwd = scratchDir();
    writeFiles(
      cwd,
      files.map(({ name, code }) => [name, code]),
    );
    await terminal(cwd).finish(install);
    expect(await terminal(cwd).finish(run)).toContain(`Received: Hello from ${label}\n`);
  });
});

test('stomp.py sees the same on both brokers, in every version', async () => {
  const cwd = scratchDir();
  writeFiles(cwd, [['tour.py', source('tour.py')]]);
  await terminal(cwd).finish('python3 -m pip install --target . stomp.py');
  const [ours, theirs] = await Promise.all(stompPorts().map((port) => terminal(cwd).finish(`python3 tour.py ${port}`)));
  expect(ours).toContain('1.2 done');
  expect(ours).toBe(theirs);
});

test("Spring's broker relay carries a broadcast and a reply to one user", async () => {
  const { pom, install, run } = springBuild();
  const starters = ['websocket', 'reactor-netty'].map(
    (name) =>
      `<dependency><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-${name}</artifactId></dependency>`,
  );
  const cwd = scratchDir();
  writeFiles(cwd, [
    [
      'pom.xml',
      pom.code.replace(/<dependencies>[^]*<\/dependencies>/, `<dependencies>${starters.join('')}</dependencies>`),
    ],
    ['src/main/java/relay/Relay.java', source('Relay.java')],
  ]);
  await terminal(cwd).finish(`${install} --batch-mode --quiet`);
  for (const port of stompPorts()) {
    const output = await terminal(cwd).finish(`${run} --server.port=0 --server.address=127.0.0.1 --relay.port=${port}`);
    expect(output.match(/(?<=^Received: ).*/gm).sort()).toEqual(['all: hi', 'you: hi']);
  }
}, 480_000);

test('every persistent message that got its receipt survives a kill', async () => {
  const victim = await scratchWarren(STOMP_PLUGINS);
  const receipted = [];
  for (let round = 0; round < 8; round++) {
    const client = await openStomp(victim, {}, round % 2 ? { subprotocols: [] } : {});
    for (let n = 0; n < 5000; n++) {
      const [id, transaction] = [`${round}.${n}`, n % 10 === 0 ? 'tx' : undefined];
      if (transaction) client.send('BEGIN', { transaction });
      client.send('SEND', { destination: '/queue/kept', persistent: true, receipt: id, transaction }, id);
      if (transaction) client.send('COMMIT', { transaction });
    }
    await expect.poll(() => client.inbox.length, { interval: 1, timeout: 30_000 }).toBeGreaterThan(100 * (round + 1));
    await victim.restart('SIGKILL');
    receipted.push(...client.inbox.flatMap(({ headers }) => headers?.['receipt-id'] ?? []));
  }
  const connection = await connect(victim.amqpUrl());
  const kept = new Set((await drain(await connection.createChannel(), 'kept')).map(({ content }) => String(content)));
  await connection.close();
  expect(receipted.filter((id) => !kept.has(id))).toEqual([]);
});
