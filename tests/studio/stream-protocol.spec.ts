import { StreamClient } from '../conformance/client/stream.js';
import { expect, expectAccessible, test } from '../support/studio.ts';
import { inspect, inspector, node, openLive, timeline } from './workbench.ts';

test('shows stream clients on the canvas, in the timeline, on the wire and in Manage', async ({
  page,
  warren,
  openStudio,
}) => {
  await warren.api('PUT', '/api/warren/plugins', {
    enable: ['rabbitmq_stream'],
    ports: { stream: 0, 'stream-tls': 0 },
  });
  await openLive(page, openStudio);
  const connect = async (name) =>
    (await StreamClient.dial(warren.ports.stream)).open({ properties: { connection_name: name } });
  const [shop, billing] = [await connect('shop'), await connect('billing')];
  await shop.create('orders');
  await shop.declare(0, 'orders', 'shop');
  await billing.subscribe(0, 'orders', 'first', 2, { name: 'billing' });
  await expect(node(page, 'Consumer billing')).toContainText('credit 2');
  await shop.confirmed(0, [
    [1, 'Order 1'],
    [2, 'Order 2'],
    [3, 'Order 3'],
  ]);
  billing.store('billing', 'orders', 2);

  await expect(timeline(page)).toContainText('orders → billing · no ack is needed, and the stream keeps it');
  await expect(node(page, 'Consumer billing')).toContainText('credit 1');
  await inspect(page, 'orders');
  await expect(inspector(page)).toContainText(/Stored offsets\s*billing\s*2/);

  await page.getByRole('tab', { name: 'Wire' }).click();
  const wire = page.getByRole('tabpanel', { name: 'Wire' });
  await wire
    .getByRole('button', { name: /sasl-authenticate/ })
    .first()
    .click();
  await expect(wire.getByRole('row', { name: /^response/ })).toContainText('************');
  await wire.getByRole('button', { name: /deliver/ }).click();
  await expect(wire).toContainText('One chunk');

  await page.goto(`${warren.httpUrl}/#/manage/queues/%2F/orders`);
  const subscriptions = page.getByRole('table', { name: 'Stream protocol subscriptions' });
  await expect(subscriptions.getByRole('row').last()).toHaveText(/billing\s*billing\s*Reading\s*3\s*2\s*0\s*1/);
  await expectAccessible(page);
});
