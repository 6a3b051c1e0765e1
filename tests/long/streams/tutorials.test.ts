// RabbitMQ's two stream tutorials, unchanged. They insist on port 5552, so each runs in a network namespace of its own.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { terminal } from '../../support/projects.ts';
import { scratchDir, scratchWarren } from '../../support/scratch.ts';
import { CLI } from '../../support/serve.ts';

const REPOSITORY = 'https://github.com/rabbitmq/rabbitmq-tutorials';
const PROGRAMS = ['send', 'receive', 'offset_tracking_send', 'offset_tracking_receive'];
const className = (name: string) => name.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());

const LANGUAGES = {
  'javascript-nodejs-stream': { install: 'npm install', run: (name) => `node ${name}.js` },
  'python-stream': {
    install: 'python3 -m pip install --target . -r requirements.txt',
    run: (name) => `python3 -u ${name}.py`,
  },
  'go-stream': { install: PROGRAMS.map((name) => `go build ${name}.go`).join('\n'), run: (name) => `./${name}` },
  'java-stream-mvn': {
    install: 'mvn -q compile dependency:copy-dependencies',
    run: (name) => `java -cp "target/classes:target/dependency/*" ${className(name)}`,
  },
};

/** `RABBITMQ_TUTORIALS` names a copy of the repository, for a machine that cannot reach it. */
async function copyOf(folder: string) {
  const [clone, cwd] = [process.env.RABBITMQ_TUTORIALS ?? scratchDir(), scratchDir()];
  if (!process.env.RABBITMQ_TUTORIALS) await terminal(clone).finish(`git clone --depth 1 ${REPOSITORY} .`);
  cpSync(join(clone, folder), cwd, { recursive: true });
  return cwd;
}

test.for(Object.entries(LANGUAGES))('%s', async ([folder, { install, run }]) => {
  const shell = terminal(await copyOf(folder));
  await shell.finish(install);
  const warren = await scratchWarren({
    command: ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$0" "$@"', process.execPath, CLI],
    args: ['--plugins', 'rabbitmq_stream'],
  });
  const beside = (name) => `nsenter --net --target ${warren.pid} ${run(name)}`;

  await shell.finish(`(sleep 3; echo) | ${beside('send')}`);
  const receiver = await shell.listen(
    beside('receive'),
    folder.startsWith('python') ? 'Got message' : 'Received message',
  );
  expect(receiver.output).toMatch(/Hello|Test message/);
  receiver.signal('SIGKILL');

  // On RabbitMQ the second run starts later, because each stored offset takes one in the stream.
  for (const [first, last] of [
    [0, 99],
    [100, 199],
  ]) {
    await shell.finish(beside('offset_tracking_send'));
    const output = await shell.finish(beside('offset_tracking_receive'));
    expect(output).toMatch(new RegExp(`first.offset\\D+${first}\\D+last.offset\\D+${last}\\b`));
  }
});
