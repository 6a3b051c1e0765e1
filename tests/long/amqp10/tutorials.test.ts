// RabbitMQ's AMQP 1.0 tutorials, unchanged.
import { expect, test } from 'vitest';
import { terminal } from '../../support/projects.ts';
import { className, copyOf, isolatedWarren } from '../official-tutorials.ts';

const JAVA_NAMES = { receive: 'Recv', rpc_server: 'RPCServer', rpc_client: 'RPCClient' };

const LANGUAGES = {
  'go-amqp': { install: 'for file in *.go; do go build $file || exit 1; done', run: (name) => `./${name}` },
  'java-amqp': {
    install: 'mvn -q compile dependency:copy-dependencies',
    run: (name) => `java -cp "target/classes:target/dependency/*" ${JAVA_NAMES[name] ?? className(name)}`,
  },
};

/** Each has its receiver, its senders, and what the receiver is to print and not to print. */
const TUTORIALS = [
  ['receive', ['send'], /Hello World/],
  ['worker', ['new_task first.'], /first\.[^]*Done/],
  ['receive_logs', ['emit_log everyone'], /everyone/],
  ['receive_logs_direct warn', ['emit_log_direct info unwanted', 'emit_log_direct warn careful'], /careful/],
  ['receive_logs_topic "kern.*"', ['emit_log_topic cron.info unwanted', 'emit_log_topic kern.info booted'], /booted/],
  ['rpc_server', ['rpc_client 10'], /fib\(10\)/],
];

test.for(Object.entries(LANGUAGES))('%s', async ([folder, { install, run }]) => {
  const shell = terminal(await copyOf(folder));
  await shell.finish(install);
  const warren = await isolatedWarren({ portArgs: [] });
  const beside = (command) => `nsenter --net --target ${warren.pid} ${command.replace(/^\w+/, run)}`;
  for (const [receiving, sending, expected] of TUTORIALS) {
    const receiver = await shell.listen(beside(receiving), 'aiting');
    let printed = '';
    // A sender may take `released` for a failure, as it does on RabbitMQ.
    for (const command of sending)
      printed = await shell.finish(beside(command) + (command.endsWith('unwanted') ? ' || true' : ''));
    await expect.poll(() => receiver.output).toMatch(expected);
    expect(receiver.output).not.toContain('unwanted');
    if (receiving === 'rpc_server') expect(printed).toMatch(/Got '?55/);
    receiver.signal('SIGKILL');
  }
  if (folder === 'java-amqp')
    return expect(await shell.finish(beside('publisher_confirms'))).toMatch(/Published 50,000 messages/);
  await shell.listen(beside('publisher_confirms'), 'Confirmed');
  await shell.listen(beside('rpc_amqp10'), 'Received reply');
});
