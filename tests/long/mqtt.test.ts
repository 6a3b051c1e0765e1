import { expect, test } from 'vitest';
import { test as inProcess } from '../insight/support.ts';
import { fuzzMqtt } from '../support/mqtt-fuzz.ts';
import { MQTT_PLUGIN, openMqtt } from '../support/mqtt.ts';
import { runMqttSnippet } from '../support/mqtt-snippets.ts';
import { scratchWarren } from '../support/scratch.ts';

test.for([
  ['rabbitmq_mqtt', 'mqtt.js', false, 'Node.js'],
  ['rabbitmq_mqtt', 'mqtt.js', true, 'Node.js'],
  ['rabbitmq_web_mqtt', 'mqtt.js', false, 'Node.js'],
  ['rabbitmq_mqtt', 'paho', false, 'Python'],
  ['rabbitmq_mqtt', 'paho', true, 'Python'],
])('the snippet of %s for %s works, with TLS %s', { timeout: 300_000 }, async ([plugin, client, tls, from]) => {
  const output = await runMqttSnippet(await scratchWarren(MQTT_PLUGIN), plugin, client, tls);
  expect(output).toContain(`Received: Hello from ${from}\n`);
});

inProcess.extend({ brokerOptions: MQTT_PLUGIN })('thousands of damaged conversations', async ({ broker, insight }) => {
  await fuzzMqtt(broker.ports.mqtt, 2, 3000);
  expect(insight.findings().map(({ code }) => code)).not.toContain('internal-error');
});

test('no kill loses a message or a retained value that had its PUBACK', { timeout: 300_000 }, async () => {
  const warren = await scratchWarren(MQTT_PLUGIN);
  const session = { clientId: 's', clean: false, version: 4 };
  const subscriber = await openMqtt(warren, session);
  await subscriber.subscribe('queued');
  await subscriber.disconnect();
  let acked = 0;
  for (let round = 1; round <= 8; round++) {
    const sender = await openMqtt(warren);
    const sending = (async () => {
      while ((await sender.publish('queued', `${acked + 1}`, { retain: true })) === 0) acked++;
    })();
    await expect.poll(() => acked, { interval: round }).toBeGreaterThan(round * 20);
    await warren.kill('SIGKILL');
    await sending;
    await warren.start();
    const reader = await openMqtt(warren);
    await reader.subscribe('queued');
    expect(Number(await reader.payloads(1))).toBeGreaterThanOrEqual(acked);
  }
  const back = await openMqtt(warren, session);
  const seen = new Set();
  while (!seen.has(acked)) {
    const message = await back.next('publish');
    back.puback(message);
    seen.add(Number(message.payload));
  }
  expect(seen.size).toBe(acked);
});
