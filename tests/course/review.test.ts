import { expect, test } from 'vitest';
import { scratchWarren } from '../support/scratch.ts';
import { learner } from './learner.ts';

test('a review asks the missed predictions of finished steps, until each is answered rightly', async () => {
  const warren = await scratchWarren();
  const play = learner(warren, 'streams');
  const review = (chapter = 'logs') => warren.api('GET', `/api/warren/reviews/${chapter}`);
  const answer = (step: string, ...choice: string[]) =>
    warren.request('POST', '/api/warren/reviews', { lesson: 'streams', step, choice });
  async function take(step: string, choice: string[], ...controls: string[]) {
    await play.go(step);
    await play.move({ type: 'predict', choice });
    for (const control of controls) await play.press(control);
    if (controls.length > 0) await play.passes();
  }
  expect(await review()).toEqual({ answered: 0, missed: [] });

  await take('keeps', ['0'], 'three');
  await take('late', ['0'], 'start', 'send');
  await take('retention', [], 'many', 'first');
  await take('resume', ['broker']);
  expect(await review()).toMatchObject({ answered: 2, missed: [{ lesson: 'streams', step: 'keeps' }] });
  expect(await review('models')).toEqual({ answered: 0, missed: [] });
  expect(await warren.api('GET', '/api/warren/lessons')).toContainEqual(
    expect.objectContaining({ id: 'streams', missed: 1 }),
  );

  const refused = [await answer('keeps'), await answer('keeps', '7'), await answer('resume', 'reader')];
  expect(refused.map(({ status }) => status)).toEqual([400, 400, 404]);
  expect((await warren.request('GET', '/api/warren/reviews/nothing')).status).toBe(404);

  await answer('keeps', '0', '3');
  await warren.restart();
  expect((await review()).missed).toHaveLength(1);
  await answer('keeps', '3');
  expect(await review()).toEqual({ answered: 2, missed: [] });
});
