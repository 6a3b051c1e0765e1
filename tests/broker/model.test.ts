import { test } from 'vitest';
import { connectChannels10 } from '../support/amqp10-channels.ts';
import { followModel } from '../support/model-run.ts';

test.for([1, 2, 3])('every delivery is the one that a simple model expects (seed %i)', { timeout: 180_000 }, (seed) =>
  followModel(seed, 50, 1500),
);

test('every delivery over AMQP 1.0 is the one that the model expects', { timeout: 180_000 }, () =>
  followModel(4, 25, 300, connectChannels10),
);
