import { createServer } from 'node:http';
import { freePorts } from '../../bench/peers.ts';
import { expect, expectAccessible, test } from '../support/studio.ts';

test('a lesson turns MQTT on, and a page of its own joins over Web MQTT', async ({
  page,
  context,
  warren,
  openStudio,
}) => {
  // Choosing free ports once keeps the button from taking 1883.
  const [mqtt, mqtts, web] = await freePorts(3);
  const ports = { mqtt, mqtts, 'web-mqtt': web };
  await warren.api('PUT', '/api/warren/plugins', { enable: ['rabbitmq_web_mqtt'], ports });
  await warren.api('PUT', '/api/warren/plugins', { disable: ['rabbitmq_web_mqtt', 'rabbitmq_mqtt'] });
  await openStudio('/learn/mqtt-sensor');
  await expect(page.getByText(`opens port ${mqtt}`)).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Turn on MQTT' }).click();
  await expect(page.getByRole('heading', { name: 'One broker, two protocols' })).toBeVisible();
  await expect(page.getByText('client.publishAsync')).toBeVisible();

  await warren.api('PUT', '/api/warren/plugins', { enable: ['rabbitmq_web_mqtt'] });
  const site = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  const own = await context.newPage();
  await own.goto(`http://127.0.0.1:${site.address().port}`).finally(() => site.close());
  await own.addScriptTag({ path: 'node_modules/mqtt/dist/mqtt.min.js' });
  await own.evaluate(async (url) => {
    const client = await mqtt.connectAsync(url, {
      clientId: 'wall',
      username: 'lesson-mqtt-sensor:guest',
      password: 'guest',
    });
    client.on('message', (topic, payload) => document.body.append(`${topic} ${payload}`));
    await client.subscribeAsync('home/#');
  }, `ws://127.0.0.1:${web}/ws`);
  await page.getByRole('button', { name: 'Send', exact: true }).click();
  await expect(own.getByText('home/kitchen/temp 21 °C')).toBeVisible();
  await expect(page.getByText('Each / became a .')).toBeVisible();
  await expect(page.getByText('wall', { exact: true }).first()).toBeVisible();
});
