import { connect } from 'amqplib';
import { expect } from 'vitest';
import type { Peer } from '../../bench/peers.ts';
import { createVhost, terminal, writeFiles } from './projects.ts';
import { scratchDir } from './scratch.ts';
import type { ServedWarren } from './serve.ts';

export const SNIPPETS = { amqplib: 'Node.js', pika: 'Python', java: 'Java', spring: 'Spring', go: 'Go', c: 'C' };

const VHOST = `商店 "a+b" it's/%`;

/**
 * Saves, installs and runs one of the Connect page's programs in an empty folder. For RabbitMQ, its port takes the
 * place of Warren's, which is the one change that a user would make.
 */
export async function runSnippet(warren: ServedWarren, client: string, tls: boolean, rabbit?: Peer) {
  const url = (await Promise.all([warren, rabbit ?? warren].map((broker) => createVhost(broker, VHOST))))[1];
  const snippets = await warren.api('GET', `/api/warren/snippets?vhost=${encodeURIComponent(VHOST)}&tls=${tls}`);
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

  const greeting = `Received: Hello from ${SNIPPETS[client]}\n`;
  if (client === 'spring') {
    const application = await shell.listen(run, greeting);
    application.signal('SIGINT');
    await application.ended;
  } else expect(await shell.finish(run)).toContain(greeting);

  const connection = await connect(url);
  const { messageCount } = await (await connection.createChannel()).checkQueue('warren.hello');
  await connection.close();
  expect(messageCount).toBe(0);
}
