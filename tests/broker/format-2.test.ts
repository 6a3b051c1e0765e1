import { cpSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { startTestBroker } from '../support/broker.ts';
import { amqp10Session, mqttClient, streamClient } from '../support/other-clients.ts';
import { scratchDir } from '../support/scratch.ts';

// Once a release has written format 2, this fixture must never be regenerated: every later one has to open it.
test('a data directory of format 2 opens whole', async () => {
  const dataDir = scratchDir();
  cpSync(new URL('../fixtures/format-2', import.meta.url), dataDir, { recursive: true });
  const broker = await startTestBroker({ dataDir, plugins: ['rabbitmq_mqtt', 'rabbitmq_stream'] });
  onTestFinished(() => broker.stop());
  expect(broker.core.store.damage).toEqual([]);

  const session = await amqp10Session(broker);
  const first = async (queue) => (await (await session.receiver(`/queues/${queue}`, { credit: 1 })).delivery()).message;
  expect(await first('orders')).toMatchObject({
    header: { durable: true, priority: 3 },
    annotations: { ':x-a': ':b' },
    properties: { subject: '订单', messageId: { ulong: 7 } },
    application: { n: { short: 7 } },
    data: ['two ', 'parts'],
  });
  const { content, properties } = await (await broker.channel()).get('orders');
  expect([content.toString(), properties]).toMatchObject(['two parts', { messageId: '7', headers: { n: 7 } }]);
  expect(await first('quorum')).toMatchObject({ header: { deliveryCount: 1 }, annotations: { ':x-why': 'busy' } });
  expect(await first('dead')).toMatchObject({
    value: 'rejected',
    annotations: { ':x-opt-deaths': { array: [{ ':queue': 'quorum' }] } },
  });

  const reading = {
    topic: 'home/temp',
    properties: { payloadFormatIndicator: true, userProperties: { unit: ['C', 'F'] } },
  };
  const away = await mqttClient(broker, { clientId: 'away', clean: false, properties: { sessionExpiryInterval: 60 } });
  expect(await away.messages(1)).toMatchObject([reading]);
  const newcomer = await mqttClient(broker);
  await newcomer.subscribe('home/temp');
  expect(await newcomer.messages(1)).toMatchObject([{ ...reading, retain: true }]);

  const stream = await streamClient(broker);
  await stream.subscribe(0, 'log');
  expect(await stream.read(3)).toEqual(['0 first', '1 second', '2 third']);
  expect([await stream.sequence('app', 'log'), await stream.offset('reader', 'log')]).toMatchObject([
    { value: 5 },
    { value: 1 },
  ]);
});
