import { expect, test } from 'vitest';
import { CONFIRM_ORDERS, publishInARow } from '../../support/confirms.ts';
import { usePair } from './pair.ts';

const newVhost = usePair();

// RabbitMQ's queues race with its channel, so it has several orders. Warren's must be one of them.
test.for(Object.entries(CONFIRM_ORDERS))('RabbitMQ answers %s with %s', async ([letters, order]) => {
  const [, { port, vhost }] = await newVhost();
  await expect.poll(async () => (await publishInARow(port, letters, vhost)).frames.join(' ')).toBe(order);
});
