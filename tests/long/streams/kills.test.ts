import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { seededRandom } from '../../support/random.ts';
import { scratchWarren } from '../../support/scratch.ts';
import { numbered, publishing, readStream, STREAM_PLUGIN } from '../../support/stream-client.ts';

test('kills in a flood lose no confirmed message and no answered offset, and sending again doubles none', async () => {
  const [warren, random] = [await scratchWarren(STREAM_PLUGIN), seededRandom(3)];
  let [confirmed, stored] = [0, 0];
  for (let round = 0; round < 15; round++) {
    const client = await publishing(warren, { reference: 'app' });
    expect((await client.sequence('app', 's')).value).toBeGreaterThanOrEqual(confirmed);
    expect((await client.offset('reader', 's')).value).toBeGreaterThanOrEqual(stored);
    const flood = async () => {
      while (!client.closed) {
        confirmed =
          (await client.confirmed(0, numbered(confirmed + 1, 1 + random.below(3000), 20))).at(-1) ?? confirmed;
        client.store('reader', 's', confirmed);
        stored = (await client.offset('reader', 's')).value ?? stored;
      }
    };
    await Promise.all([flood(), sleep(100 + random.below(1200)).then(() => warren.restart('SIGKILL'))]);
  }
  const messages = await readStream(warren, confirmed);
  expect(messages.length).toBeGreaterThanOrEqual(confirmed);
  expect(messages.findIndex(({ offset, body }, place) => offset !== place || Number(body) !== place + 1)).toBe(-1);
});
