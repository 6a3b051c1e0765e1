// RabbitMQ's two stream tutorials, unchanged. They insist on port 5552, so each runs in a network namespace of its own.
import { expect, test } from 'vitest';
import { terminal } from '../../support/projects.ts';
import { className, copyOf, isolatedWarren } from '../official-tutorials.ts';

const PROGRAMS = ['send', 'receive', 'offset_tracking_send', 'offset_tracking_receive'];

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

test.for(Object.entries(LANGUAGES))('%s', async ([folder, { install, run }]) => {
  const shell = terminal(await copyOf(folder));
  await shell.finish(install);
  const warren = await isolatedWarren({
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
