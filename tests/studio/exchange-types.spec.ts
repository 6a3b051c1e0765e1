import { expect, test } from '../support/studio.ts';
import { inspect, inspector, node, openLive } from './workbench.ts';

test('explains the exchanges that pick one queue', async ({ page, openStudio, connectClient }) => {
  const channel = await (await connectClient()).createChannel();
  await channel.assertExchange('shards', 'x-modulus-hash');
  await channel.assertExchange('lottery', 'x-local-random');
  for (const queue of ['a', 'b', 'c']) {
    await channel.assertQueue(queue);
    for (const exchange of ['shards', 'lottery']) await channel.bindQueue(queue, exchange, '');
  }
  await openLive(page, openStudio);
  await expect(node(page, 'Exchange shards')).toContainText('modulus');

  await inspect(page, 'shards');
  await page.getByLabel('Try another key').fill('abcdefghijkl');
  await expect(inspector(page)).toContainText('It would reach c.');
  await expect(inspector(page)).toContainText('The hash fell in this queue’s share, 1 of 3.');

  await inspect(page, 'lottery');
  await page.getByLabel('Try another key').fill('any');
  await expect(inspector(page)).toContainText('Picked at random, with a chance of 1 in 3 for each message.');
});
