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
