import { connect } from 'amqplib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { install } from '../support/everything.ts';
import { AWKWARD_JSON, missedQueues, tableOf } from '../support/exact-values.ts';
import { CLIENTS, createVhost, terminal } from '../support/projects.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren();
});
afterAll(() => warren?.stop());

test.for(CLIENTS)(
  'the %s project declares and sends every type of value exactly',
  { timeout: 400_000 },
  async (client) => {
    const vhost = `${client}-values`;
    const extremes = {
      voids: [null],
      nan: { '!': 'double', value: 'NaN' },
      zero: { '!': 'float', value: '-0' },
      large: { '!': 'decimal', value: '42949672.95' },
      plain: { '!': 'decimal', value: '19.95' },
      named: { '!': 'table', value: { '!': 'long', value: 1 } },
    };
    const headers = { ...AWKWARD_JSON, ...extremes };
    const scene = {
      version: 1,
      queues: Object.keys(AWKWARD_JSON).map((name) => ({ name })),
      bindings: Object.entries(AWKWARD_JSON).map(([name, value]) => ({
        source: 'amq.headers',
        destination: name,
        arguments: { [name]: value },
      })),
      actors: [
        {
          kind: 'producer',
          name: 'p',
          exchange: 'amq.headers',
          headers,
          body: '-_8',
          bodyEncoding: 'base64',
          running: false,
        },
      ],
    };
    const { cwd, senders } = await install(warren, vhost, client, scene);
    // Maven's plugin passes the profile as the first argument, which a sender must not take for its count.
    const command = client === 'spring' ? 'mvn spring-boot:run "-Dspring-boot.run.profiles=send-p"' : senders[0];
    await terminal(cwd, await createVhost(warren, `${vhost}-run`)).finish(command);
    const sent = await warren.api('GET', `/api/warren/messages/${vhost}-run/1`);
    expect([tableOf(sent.headers), sent.body.data]).toEqual([headers, '+/8=']);

    const connection = await connect(warren.amqpUrl(`${vhost}-run`));
    onTestFinished(() => connection.close());
    const channel = await connection.createConfirmChannel();
    for (const { name } of scene.queues) await channel.purgeQueue(name);
    expect(await missedQueues(channel)).toEqual([]);
  },
);
