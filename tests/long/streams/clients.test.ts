// RabbitMQ's own stream clients: their features, and the Connect page's programs.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { javaBuild } from '../../../tutorials/samples/maven.ts';
import { stepAside } from '../../support/plans.ts';
import { createVhost, terminal, writeFiles } from '../../support/projects.ts';
import { scratchDir, scratchWarren } from '../../support/scratch.ts';
import { STREAM_PLUGIN } from '../../support/stream-client.ts';

const results = (output: string) => output.match(/(?<=^> ).*/gm);

async function project(files: [string, string][], install: string) {
  const cwd = scratchDir();
  writeFiles(cwd, files);
  await terminal(cwd).finish(install);
  return terminal(cwd);
}

const alerts = async (warren) =>
  (await warren.api('GET', '/api/warren/findings')).filter(({ kind }) => kind !== 'note');

test('the Java client publishes, compresses, filters, takes turns and recovers from a kill', async () => {
  const warren = await scratchWarren(STREAM_PLUGIN);
  const { pom, install } = javaBuild('stream');
  const source = readFileSync(new URL('Features.java', import.meta.url), 'utf8');
  const shell = await project(
    [
      [pom.path, pom.code],
      ['Features.java', source],
    ],
    install,
  );
  const program = await shell.listen(`java -cp "lib/*" Features.java ${warren.ports.stream}`, 'Ready for a restart');
  expect(await alerts(warren)).toEqual([]);
  await warren.restart('SIGKILL');
  program.child.stdin?.write('\n');
  expect(await program.ended, program.output).toBe(0);
  expect(results(program.output)).toEqual([
    'first: 20000 in order 0..19999',
    'offset: 50 in order 19950..19999',
    'stats: 0 false',
    ...['NONE', 'GZIP', 'SNAPPY', 'LZ4', 'ZSTD'].map((name) => `${name}: 4995 in order 5..4999`),
    'last id: 99',
    'last id: 149',
    'deduplicated: 150 in order 0..149',
    'filtered: 4 in order 2..17',
    'active: 10 in order 0..9, waiting: 0',
    'successor: 10 in order 10..19',
    'super stream: 300 300',
    'after a kill: 101 in order 0..100',
  ]);
});

const NODE_FEATURES = `
import { setTimeout as sleep } from 'node:timers/promises';
import rabbit from 'rabbitmq-stream-js-client';
const client = await rabbit.connect({ hostname: '127.0.0.1', port: +process.argv[2], username: 'guest', password: 'guest', vhost: '/' });
const into = (bodies) => (message) => bodies.push(message.content.toString());
async function read(stream, count, settings) {
  const bodies = [];
  const consumer = await client.declareConsumer({ stream, offset: rabbit.Offset.first(), ...settings }, into(bodies));
  while (bodies.length < count) await sleep(10);
  return { consumer, bodies };
}
for (const stream of ['named', 'batches', 'filtered']) await client.createStream({ stream, arguments: { 'max-age': '1D' } });

const named = await client.declarePublisher({ stream: 'named', publisherRef: 'app' });
for (const body of 'abc') await named.send(Buffer.from(body), { applicationProperties: { n: 1 } });
await named.basicSend(2n, Buffer.from('repeat'));
await named.send(Buffer.from('d'));
const { consumer, bodies } = await read('named', 4, { consumerRef: 'reader', singleActive: true });
await consumer.storeOffset(2n);
console.log('>', bodies.join(''), String(await named.getLastPublishingId()), String(await consumer.queryOffset()));

const batches = await client.declarePublisher({ stream: 'batches' });
for (const compression of [0, 1]) await batches.sendSubEntries([...'xy'].map((body) => ({ content: Buffer.from(body) })), compression);
console.log('>', (await read('batches', 4)).bodies.join(''));

const colourOf = (message) => message.applicationProperties.colour;
const filtering = await client.declarePublisher({ stream: 'filtered' }, colourOf);
for (const colour of ['red', 'blue', 'red']) await filtering.send(Buffer.from(colour), { applicationProperties: { colour } });
const filter = { values: ['red'], postFilterFunc: (message) => colourOf(message) === 'red', matchUnfiltered: false };
console.log('>', (await read('filtered', 2, { filter })).bodies.join());

await client.createSuperStream({ streamName: 'super' }, ['eu', 'us']);
const shared = [];
await client.declareSuperStreamConsumer({ superStream: 'super' }, into(shared));
const routing = await client.declareSuperStreamPublisher({ superStream: 'super', routingStrategy: 'key' }, (body) => body.toString());
for (const key of ['eu', 'us', 'eu']) await routing.send(Buffer.from(key), {});
while (shared.length < 3) await sleep(10);
console.log('>', shared.sort().join());
await client.close();
`;

test('the Node client deduplicates, stores offsets, batches, filters and routes', async () => {
  const warren = await scratchWarren(STREAM_PLUGIN);
  const shell = await project([['features.mjs', NODE_FEATURES]], 'npm install rabbitmq-stream-js-client');
  const output = await shell.finish(`node features.mjs ${warren.ports.stream}`);
  expect(results(output)).toEqual(['abcd 4 2', 'xyxy', 'red,red', 'eu,eu,us']);
  expect(await alerts(warren)).toEqual([]);
});

test.for(['Node.js', 'Python', 'Java'])('the %s snippet runs, plain and over TLS', async (label) => {
  // The clients for Node and Python cannot name a vhost that is not ASCII, on RabbitMQ either.
  const [warren, vhost] = [await scratchWarren(STREAM_PLUGIN), `${label === 'Java' ? '商店' : 'shop'} "a+b" it's/%`];
  await createVhost(warren, vhost);
  const cwd = scratchDir();
  for (const tls of [false, true]) {
    const snippets = await warren.api(
      'GET',
      `/api/warren/snippets?plugin=rabbitmq_stream&vhost=${encodeURIComponent(vhost)}&tls=${tls}`,
    );
    const { files, install, run } = snippets.find((snippet) => snippet.label === label);
    writeFiles(
      cwd,
      files.map(({ name, code }) => [name, code]),
    );
    if (!tls) await terminal(cwd).finish(install);
    expect(await terminal(cwd).finish(run)).toContain(`Received: Hello from ${label}\n`);
  }
  expect(await alerts(warren)).toEqual([]);
});

test.for([
  ['same', 'shop'],
  ['offsets', 'billing'],
  ['repeats', 'shop'],
  ['single', 'billing-1'],
  ['filter', 'shop'],
  ['filter', 'europe'],
])("in the lesson's step %s, the program for %s takes its place", async ([step, actor]) => {
  const warren = await scratchWarren(STREAM_PLUGIN);
  const { play, project } = await stepAside(warren, 'stream-protocol', step, actor, 'amqplib');
  const [shell, [{ run }]] = [terminal(project.cwd), project.files];
  await shell.finish('npm install rabbitmq-stream-js-client');
  const counts = async () => (await warren.api('GET', `/api/queues/${play.vhost}/orders`)).message_stats;
  if (actor === 'shop') {
    await shell.finish(run);
    await expect.poll(counts).toMatchObject({ publish: expect.toSatisfy((count) => count > 0) });
  } else {
    const program = await shell.listen(run, '');
    const send = { actor: 'shop', command: { type: 'send' } };
    if (step === 'single')
      await warren.api('POST', `/api/warren/actors/${play.vhost}/commands`, {
        actor: 'billing-2',
        command: { type: 'stop' },
      });
    await warren.api('POST', `/api/warren/actors/${play.vhost}/commands`, send);
    await expect.poll(() => program.output).toContain('0n Order 1');
  }
  expect(await alerts(warren)).toEqual([]);
});
