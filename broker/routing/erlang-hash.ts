const GOLDEN_RATIO = 0x9e3779b9;
const BINARY_SALT = Math.imul(13, GOLDEN_RATIO);
const LIST_END_SALT = Math.imul(2, GOLDEN_RATIO);
const LIST_END_TAG = 2;
const BLOCK_BYTES = 12;
/** The shifts of Bob Jenkins's lookup2 mix, three to a round. */
const ROUNDS = [
  [13, 8, 13],
  [12, 16, 5],
  [3, 10, 15],
] as const;

interface State {
  a: number;
  b: number;
  c: number;
}

function mix(state: State): number {
  let { a, b, c } = state;
  for (const shifts of ROUNDS) {
    a = (a - b - c) ^ (c >>> shifts[0]);
    b = (b - c - a) ^ (a << shifts[1]);
    c = (c - a - b) ^ (b >>> shifts[2]);
  }
  state.a = a;
  state.b = b;
  return (state.c = c);
}

function hashBytes(bytes: Buffer, seed: number): number {
  if (bytes.length === 0) return seed;
  const wordAt = (at: number): number =>
    (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8) | ((bytes[at + 2] ?? 0) << 16) | ((bytes[at + 3] ?? 0) << 24);
  const state = { a: GOLDEN_RATIO, b: GOLDEN_RATIO, c: seed };
  for (let at = 0; at <= bytes.length; at += BLOCK_BYTES) {
    state.a += wordAt(at);
    state.b += wordAt(at + 4);
    // The last block is never full, and holds the length too.
    state.c += at + BLOCK_BYTES > bytes.length ? (wordAt(at + 8) << 8) + bytes.length : wordAt(at + 8);
    mix(state);
  }
  return state.c;
}

/** What `erlang:phash2` makes of a list of binaries, in its default range of 27 bits. */
export function erlangHash(texts: readonly string[]): number {
  const c = texts.reduce((hash, text) => hashBytes(Buffer.from(text), (BINARY_SALT + hash) | 0), 0);
  return mix({ a: LIST_END_SALT + LIST_END_TAG, b: LIST_END_SALT, c }) & (2 ** 27 - 1);
}
