// tests/long has Paho and the other snippets.
import { expect, test } from 'vitest';
import { MQTT_PLUGIN, openMqtt } from '../support/mqtt.ts';
import { runMqttSnippet } from '../support/mqtt-snippets.ts';
import { runToEnd, scratchWarren } from '../support/scratch.ts';
import { CLI } from '../support/serve.ts';

test('mosquitto_pub and mosquitto_sub work as the Connect page says, with and without TLS', async () => {
  const warren = await scratchWarren(MQTT_PLUGIN);
  for (const tls of [false, true])
    expect(await runMqttSnippet(warren, 'rabbitmq_mqtt', 'mosquitto', tls)).toBe('Received: Hello from a shell\n');

  await openMqtt(warren, { clientId: 'wall' });
  const list = [CLI, 'ctl', '--data-dir', warren.dataDir, '-s', 'list_mqtt_connections', 'client_id', 'protocol'];
  expect((await runToEnd(process.execPath, list)).output).toContain('wall\t');
});
