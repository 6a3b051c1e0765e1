import { afterAll, beforeAll, expect, test } from 'vitest';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { desk } from './acts.ts';

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren();
});
afterAll(() => warren.stop());

test('a route through the default exchange is drawn only in a step that uses it', async () => {
  const at = desk(warren, 'asynchrony');
  async function defaultRoutes() {
    const { bindings } = await at.api('GET', 'warren/snapshot');
    return bindings.filter(({ source }) => source === '').map(({ destination }) => destination);
  }
  await at.begin('series');
  await at.press('request');
  expect(await defaultRoutes()).toContain('stock');
  await at.go('queue');
  expect(await defaultRoutes()).toEqual([]);
  await at.go('series');
  await at.press('request');
  expect(await defaultRoutes()).toContain('stock');
});

test.for([
  ['hello-world', 'declare', 'declare', 'early', 'queueExists'],
  ['availability', 'gap', 'cut send', 'back', 'nothingSince'],
  ['confirms', 'mandatory', 'typo', 'returned', 'notMandatory'],
  ['durability', 'mixes', 'send', 'durable', 'count'],
])('%s shows what its step %s still lacks', async ([lesson, step, presses, goal, code]) => {
  const at = desk(warren, lesson);
  await at.begin(step);
  for (const control of presses.split(' ')) await at.press(control);
  await expect.poll(async () => (await at.state()).goals.find(({ id }) => id === goal).missing?.code).toBe(code);
});
