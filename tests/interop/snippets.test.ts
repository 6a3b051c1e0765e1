// The Connect page's programs, run with its commands exactly as they are served.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runToEnd, scratchDir, scratchWarren } from '../support/scratch.ts';

const VHOST = `商店 "a+b" it's/%`;

/** Stands in for the install step, with Debian's packages and this checkout's amqplib. */
function projectWithClients(): string {
  const dir = scratchDir();
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(dir, 'node_modules'));
  mkdirSync(join(dir, 'lib'));
  for (const jar of ['amqp-client.jar', 'slf4j-api.jar']) symlinkSync(`/usr/share/java/${jar}`, join(dir, 'lib', jar));
  symlinkSync(process.execPath, join(dir, 'node'));
  return dir;
}

test.each([
  ['amqplib', 'Node.js'],
  ['pika', 'Python'],
  ['java', 'Java'],
  ['c', 'C'],
])('the %s snippet sends and receives, plain and over TLS', async (client, language) => {
  const warren = await scratchWarren();
  const vhost = encodeURIComponent(VHOST);
  await warren.api('PUT', `/api/vhosts/${vhost}`);
  await warren.api('PUT', `/api/permissions/${vhost}/guest`, { configure: '.*', write: '.*', read: '.*' });
  const cwd = projectWithClients();

  for (const tls of [false, true]) {
    const snippets = await warren.api('GET', `/api/warren/snippets?vhost=${vhost}&tls=${tls}`);
    const { files, run } = snippets.find((snippet) => snippet.client === client);
    for (const { name, code } of files) writeFileSync(join(cwd, name), code);
    expect(files[0].code).toContain(String(tls ? warren.ports.amqps : warren.ports.amqp));
    const result = await runToEnd('sh', ['-c', run], { cwd, env: { PATH: `${cwd}:/usr/bin:/bin`, LANG: 'C.UTF-8' } });
    expect(result).toEqual({ code: 0, output: expect.stringContaining(`Received: Hello from ${language}\n`) });
  }
  expect(await warren.api('GET', `/api/queues/${vhost}/warren.hello`)).toMatchObject({ messages: 0 });
  const findings = await warren.api('GET', '/api/warren/findings');
  expect(findings.filter(({ kind }) => kind !== 'note')).toEqual([]);
});
