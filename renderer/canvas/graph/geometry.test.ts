import { expect, test } from 'vitest';
import { contains, curveBetween, pointOn, SIZES } from './geometry.ts';

test.for([-400, -200, 200, 400])('a link back to an exchange %i px further down passes behind no other queue', (y) => {
  const queueAt = (top) => ({ x: 300, y: top, ...SIZES.queue });
  const curve = curveBetween(queueAt(0), { x: 0, y, ...SIZES.exchange });
  const points = Array.from({ length: 50 }, (_, step) => pointOn(curve, step / 50));
  const others = [-224, -112, 112, 224].map(queueAt);
  expect(points.filter((point) => others.some((other) => contains(other, point)))).toEqual([]);
});
