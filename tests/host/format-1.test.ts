import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { learner } from '../course/learner.ts';
import { scratchDir, scratchWarren } from '../support/scratch.ts';
import { SavedSettings } from '../../main/host/saved-settings.ts';

// The fixtures were written by the first release and must never be regenerated: every later one has to open them.
const fixture = (name: string) => new URL(`../fixtures/format-1-studio/${name}`, import.meta.url);
const contentOf = (name: string) => JSON.parse(readFileSync(fixture(name), 'utf8'));
const SHOP = encodeURIComponent('商店');

test('progress of format 1 opens whole', async () => {
  const warren = await scratchWarren();
  copyFileSync(fixture('progress.json'), join(warren.dataDir, 'progress.json'));
  const begun = (await warren.api('GET', '/api/warren/lessons')).filter(({ stepsDone }) => stepsDone > 0);
  expect(begun.map(({ id, stepsDone }) => [id, stepsDone])).toEqual([
    ['hello-world', 6],
    ['topics', 1],
    ['vanishing-orders', 1],
  ]);
  expect(await learner(warren, 'topics').move({ type: 'open' })).toMatchObject({
    step: 'star',
    done: ['patterns'],
    prediction: ['forecasts'],
  });
});

test('settings of format 1 open whole', () => {
  // They name fixed ports and open the listeners up, so no host is started with them.
  const dataDir = scratchDir();
  copyFileSync(fixture('settings.json'), join(dataDir, 'settings.json'));
  expect(new SavedSettings(dataDir).current).toMatchObject({
    ports: { amqp: 21072, amqps: 21071, http: 21073 },
    openAs: ['host.docker.internal', 'laptop.local'],
    preferences: { language: 'en', theme: 'light' },
  });
});

test('built-in clients of format 1 open with every setting', async () => {
  const warren = await scratchWarren();
  await warren.api('PUT', `/api/vhosts/${SHOP}`, {});
  await warren.kill();
  copyFileSync(fixture('actors.json'), join(warren.dataDir, 'actors.json'));
  await warren.start();
  const { actors } = await warren.api('GET', `/api/warren/actors/${SHOP}`);
  expect(actors).toMatchObject(contentOf('actors.json').actors.map(({ actor }) => ({ actor })));
});

test('a scene of format 1 opens whole, and its bindings match as they did', async () => {
  const warren = await scratchWarren();
  const scene = contentOf('scene.json');
  await warren.api('PUT', `/api/vhosts/${SHOP}`, {});
  await warren.api('POST', `/api/warren/scene/${SHOP}`, { scene });
  expect(await warren.api('GET', `/api/warren/scene/${SHOP}`)).toMatchObject(scene);

  const routed = async (headers: object) => {
    const message = { routing_key: '', payload: '', payload_encoding: 'string', properties: { headers } };
    await warren.api('POST', `/api/exchanges/${SHOP}/orders/publish`, message);
    return (await warren.api('GET', `/api/warren/messages/${SHOP}?limit=1`)).messages[0].copies[0].queue;
  };
  const values = { text: '北京 a\r\nb', whole: 7, fraction: 19.9, nested: { type: 'decimal', value: '1' } };
  for (const [name, value] of Object.entries(values)) expect(await routed({ [name]: value }), name).toBe('work');
  expect(await routed({ whole: '7' })).toBe('parked');
});
