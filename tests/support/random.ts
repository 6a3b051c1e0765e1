import { createHash } from 'node:crypto';

/** A seeded source of numbers from 0 up to 1, with `below(n)` and `pick(list)`. */
export function seededRandom(seed) {
  let drawn = 0;
  const random = () => createHash('sha1').update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(random() * limit);
  return Object.assign(random, { below, pick: (list) => list[below(list.length)] });
}
