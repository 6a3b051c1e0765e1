// tests/long has Paho and the other snippets.
import { expect, test } from 'vitest';
import { MQTT_PLUGIN } from '../support/mqtt.ts';
import { runMqttSnippet } from '../support/mqtt-snippets.ts';
import { scratchWarren } from '../support/scratch.ts';

test('mosquitto_pub and mosquitto_sub work as the Connect page says, with and without TLS', async () => {
  const warren = await scratchWarren(MQTT_PLUGIN);
  for (const tls of [false, true])
    expect(await runMqttSnippet(warren, 'rabbitmq_mqtt', 'mosquitto', tls)).toBe('Received: Hello from a shell\n');
});
