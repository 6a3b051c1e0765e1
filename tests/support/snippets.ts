import { connect } from 'amqplib';
import { expect } from 'vitest';
import type { Peer } from '../../bench/peers.ts';
import { createVhost, terminal, writeFiles } from './projects.ts';
import { scratchDir } from './scratch.ts';
import type { ServedWarren } from './serve.ts';

export const SNIPPETS = { amqplib: 'Node.js', pika: 'Python', java: 'Java', spring: 'Spring', go: 'Go', c: 'C' };

export const AMQP10_SNIPPETS = { 'java-amqp10': 'Java', 'python-amqp10': 'Python', 'go-amqp10': 'Go', rhea: 'Node.js' };

/** The Python client of AMQP 1.0 cannot reach a vhost whose name needs escaping. */
const vhostFor = (client: string) => (client === 'python-amqp10' ? 'shop/a.b' : `商店 "a+b" it's/%`);

/**
 * Saves, installs and runs one of the Connect page's programs in an empty folder. For RabbitMQ, its port takes the
 * place of Warren's, which is the one change that a user would make.
 */
export async function runSnippet(warren: ServedWarren, client: string, tls: boolean, rabbit?: Peer) {
  const vhost = vhostFor(client);
  const plugin = client in AMQP10_SNIPPETS ? '&plugin=rabbitmq_amqp1_0' : '';
  const url = (await Promise.all([warren, rabbit ?? warren].map((broker) => createVhost(broker, vhost))))[1];
  const snippets = await warren.api(
    'GET',
    `/api/warren/snippets?vhost=${encodeURIComponent(vhost)}&tls=${tls}${plugin}`,
  );
  const { files, install, run } = snippets.find((snippet) => snippet.client === client);
  const port = String(warren.ports[tls ? 'amqps' : 'amqp']);
  expect(files[0].code).toContain(port);
  const target = String(rabbit?.ports[tls ? 'tlsPort' : 'port'] ?? port);
  const cwd = scratchDir();
  writeFiles(
    cwd,
    files.map(({ name, code }) => [name, code.replace(port, target)]),
  );
  const shell = terminal(cwd);
  // The C library is a package of the system, which a test does not install.
  if (client !== 'c') await shell.finish(install);

  const greeting = `Received: Hello from ${SNIPPETS[client] ?? AMQP10_SNIPPETS[client]}\n`;
  if (client === 'spring') {
    const application = await shell.listen(run, greeting);
    application.signal('SIGINT');
    await application.ended;
  } else expect(await shell.finish(run)).toContain(greeting);

  // This one uses a temporary queue.
  if (client === 'rhea') return;
  const connection = await connect(url);
  const { messageCount } = await (await connection.createChannel()).checkQueue('warren.hello');
  await connection.close();
  expect(messageCount).toBe(0);
}
