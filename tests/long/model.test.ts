import { test } from 'vitest';
import { followModel } from '../support/model-run.ts';

const seeds = Array.from({ length: 60 }, (_, place) => 100 + place);

test.for(seeds)('every delivery is the one that a simple model expects (seed %i)', (seed) =>
  followModel(seed, 150, 25_000),
);
