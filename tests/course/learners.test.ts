import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { learner } from './learner.ts';

vi.setConfig({ testTimeout: 120_000 });

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren();
});
afterAll(() => warren.stop());

/** Makes a user with no permissions, and returns the same Warren as they see it. */
async function newUser(name: string, tags = 'management'): Promise<ServedWarren> {
  await warren.api('PUT', `/api/users/${encodeURIComponent(name)}`, { password: 'secret', tags });
  const headers = {
    authorization: `Basic ${Buffer.from(`${name}:secret`).toString('base64')}`,
    'content-type': 'application/json',
  };
  const api = async (method: string, path: string, body?: object) => {
    const response = await fetch(new URL(path, warren.httpUrl), {
      method,
      headers,
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    return response.status === 200 ? response.json() : undefined;
  };
  return { ...warren, api } as ServedWarren;
}

const stepsDone = async (as: ServedWarren) =>
  (await as.api('GET', '/api/warren/lessons')).find(({ id }) => id === 'topics').stepsDone;

test('each user has their own step, progress and vhost, and no right beyond it', async () => {
  const [ann, root] = [await newUser('ann'), await newUser('a/b `c`', 'administrator')];
  const [guests, anns, roots] = [warren, ann, root].map((as) => learner(as, 'topics'));
  await guests.go('patterns');
  await guests.press('send');
  await guests.passes();
  expect([await stepsDone(warren), await stepsDone(ann), await stepsDone(root)]).toEqual([1, 0, 0]);

  expect((await anns.go('one-each')).vhost).toBe('lesson-topics.ann');
  expect((await roots.go('hash')).vhost).toMatch(/^lesson-topics~\w{24}$/);
  for (const key of ['china.weather', 'japan.news']) await anns.press('send', { key });
  expect(await anns.state()).toMatchObject({ done: ['one-each'] });
  expect(await guests.state()).toMatchObject({ vhost: 'lesson-topics', step: 'patterns', done: ['patterns'] });

  expect(await warren.api('GET', '/api/users/ann/permissions')).toMatchObject([{ vhost: 'lesson-topics.ann' }]);
  expect(await warren.api('GET', '/api/vhosts/lesson-topics.ann/permissions')).toMatchObject([{ user: 'ann' }]);
  await expect(ann.api('GET', '/api/warren/snapshot/lesson-topics')).rejects.toThrow('403');
  await expect(ann.api('PUT', '/api/vhosts/mine', {})).rejects.toThrow(/^40[13]/);
});

test('a user with no tag but management passes the steps that crash, cut, trace or are refused', async () => {
  const bob = await newUser('bob');
  const steps = [
    ['connecting', 'vhost'],
    ['availability', 'reconnect'],
    ['formats', 'firehose'],
    ['empty-after-restart', 'repair'],
  ];
  await Promise.all(
    steps.map(async ([lesson, step]) => {
      const bobs = learner(bob, lesson);
      await bobs.go(step);
      await bobs.move({ type: 'show' });
      await bobs.passes(lesson);
    }),
  );
  expect(JSON.stringify(await bob.api('GET', '/api/warren/lessons/connecting'))).toContain('`/lesson-connecting.bob`');
});

test("an operator's limit holds against an ordinary learner's Reset", async () => {
  const cys = learner(await newUser('cy'), 'topics');
  await cys.go('patterns');
  await warren.api('PUT', '/api/vhost-limits/lesson-topics.cy/max-queues', { value: 50 });
  await cys.move({ type: 'reset' });
  expect(await warren.api('GET', '/api/vhost-limits/lesson-topics.cy')).toHaveLength(1);
});

test("a deleted user's progress and vhosts do not go to the next of that name", async () => {
  const dee = await newUser('dee');
  await learner(dee, 'topics').go('patterns');
  await learner(dee, 'topics').press('send');
  expect(await stepsDone(dee)).toBe(1);
  await warren.api('DELETE', '/api/users/dee');
  await expect
    .poll(async () => (await warren.api('GET', '/api/vhosts')).map(({ name }) => name))
    .not.toContain('lesson-topics.dee');
  expect(await stepsDone(await newUser('dee'))).toBe(0);
});
