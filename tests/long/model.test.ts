import { test } from 'vitest';
import { connectChannels10 } from '../support/amqp10-channels.ts';
import { followModel } from '../support/model-run.ts';

const seeds = Array.from({ length: 60 }, (_, place) => 100 + place);

test.for(seeds)('every delivery is the one that a simple model expects (seed %i)', (seed) =>
  followModel(seed, 150, 25_000),
);

test.for(seeds.slice(0, 8))('every delivery over AMQP 1.0 is the one that the model expects (seed %i)', (seed) =>
  followModel(seed, 120, 5000, connectChannels10),
);
