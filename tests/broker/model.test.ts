import { test } from 'vitest';
import { followModel } from '../support/model-run.ts';

test.for([1, 2, 3])('every delivery is the one that a simple model expects (seed %i)', { timeout: 180_000 }, (seed) =>
  followModel(seed, 50, 1500),
);
