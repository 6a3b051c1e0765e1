import type { Page } from '@playwright/test';
import { expect, expectAccessible, test } from '../support/studio.ts';
import { button, inspect, inspector, node, openFile, openLive, placeOf } from './workbench.ts';

const SCENE = '/api/warren/scene/%2F';
const dialog = (page: Page) => page.getByRole('dialog');
const file = (scene: object) => Buffer.from(JSON.stringify({ version: 1, ...scene }));

async function publisher(connectClient) {
  const channel = await (await connectClient()).createConfirmChannel();
  const publish = async (exchange: string, key: string, times: number) => {
    for (let sent = 0; sent < times; sent++) channel.publish(exchange, key, Buffer.from('x'));
    await channel.waitForConfirms();
  };
  return { channel, publish };
}

test('Replace and its undo name the queue that is declared again, and what it holds', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  const { channel, publish } = await publisher(connectClient);
  await channel.assertQueue('q');
  await publish('', 'q', 5);
  await openLive(page, openStudio);
  await expect(node(page, 'Queue q')).toBeVisible();

  await openFile(page, Buffer.from('{"name":"my-app","version":"1.0.0"}'));
  await expect(page.getByText('mine.json is not a Warren scene.', { exact: true })).toBeVisible();
  await openFile(page, file({ queues: [{ name: 'q', arguments: { 'x-max-length': 50 } }] }));
  await expect(dialog(page).getByRole('alert')).toContainText('Queue “q” exists already');
  await page.getByLabel('Replace what is there').check();
  await expect(dialog(page)).toContainText('Queue “q” is deleted and declared again. Lost: 5 ready messages.');
  await expectAccessible(page);
  await button(page, 'Open').click();
  await expect(dialog(page)).toBeHidden();

  await publish('', 'q', 7);
  await button(page, 'Undo: open mine.json').click();
  await expect(dialog(page)).toContainText('Lost: 7 ready messages.');
  await button(dialog(page), 'Cancel').click();
  expect(await warren.api('GET', '/api/queues/%2F/q')).toMatchObject({ messages: 7 });
  await button(page, 'Undo: open mine.json').click();
  await button(dialog(page), 'Undo').click();
  await expect(page.getByText('The 5 messages that it destroyed cannot come back')).toBeVisible();
});

test('a scene opened beside keeps the actors and the layout that are there', async ({ page, warren, openStudio }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  const mine = { kind: 'producer', name: 'producer-1', body: 'mine' };
  await warren.api('POST', SCENE, { scene: { version: 1, queues: [{ name: 'q' }], actors: [mine] } });
  await openLive(page, openStudio);
  const automatic = await placeOf(page, 'Queue q');
  await button(page, 'Inspect q').press('Shift+ArrowRight');
  await expect.poll(() => placeOf(page, 'Queue q')).not.toEqual(automatic);
  const moved = await placeOf(page, 'Queue q');

  const positions = [
    { kind: 'producer', name: 'producer-1', x: 7, y: 0 },
    { kind: 'queue', name: 'q', x: 0, y: 0 },
  ];
  await openFile(page, file({ queues: [{ name: 'q' }], actors: [{ ...mine, body: 'theirs' }], positions }));
  await expect(dialog(page)).toContainText('is added as “producer-2”');
  await button(page, 'Open').click();
  await expect.poll(() => placeOf(page, 'Producer producer-2')).toMatchObject({ x: 7 });
  expect(await placeOf(page, 'Queue q')).toEqual(moved);
  expect((await warren.api('GET', SCENE)).actors).toMatchObject([mine, { body: 'theirs' }]);
});

test('Apply asks before it loses a temporary queue, and what is typed stays until it is applied or discarded', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  const actors = [
    { kind: 'consumer', name: 'c', subscribe: { exchange: 'amq.fanout' }, ack: 'hand' },
    { kind: 'producer', name: 'p' },
  ];
  await warren.api('POST', SCENE, { scene: { version: 1, actors } });
  await (await publisher(connectClient)).publish('amq.fanout', '', 5);
  await openLive(page, openStudio);
  await inspect(page, 'c');
  await page.getByLabel('Prefetch').fill('3');
  await button(page, 'Apply').click();
  await expect(dialog(page)).toContainText('Lost: 4 ready messages, 1 unacked message.');
  await button(dialog(page), 'Cancel').click();

  await inspect(page, 'p');
  const body = inspector(page).getByLabel('Body');
  await body.fill('typed');
  await button(page, 'Stop').click();
  await expect(button(inspector(page), 'Start')).toBeVisible();
  await expect(body).toHaveValue('typed');
  await inspect(page, 'c');
  await expect(page.getByLabel('Prefetch')).toHaveValue('3');
  await button(page, 'Apply').click();
  await button(dialog(page), 'Apply').click();
  await expect(page.getByText('Not applied yet')).toBeHidden();
  await button(page, 'Undo: change c').click();
  await expect(page.getByText('The 5 messages that it destroyed cannot come back')).toBeVisible();
  await expect(page.getByLabel('Prefetch')).toHaveValue('1');

  await page.reload();
  await inspect(page, 'p');
  await expect(body).toHaveValue('typed');
  await button(page, 'Discard').click();
  await expect(body).toHaveValue('Message {n}');
});

test('a dialog that is left open follows the counts, and does not act on a newcomer of the same name', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  const { channel, publish } = await publisher(connectClient);
  await channel.assertQueue('q');
  await openStudio('/manage/queues/%2F/q');
  await button(page, 'Delete').click();
  await expect(dialog(page)).toContainText('No message is in it now');
  await publish('', 'q', 2);
  await expect(dialog(page)).toContainText('Lost: 2 ready messages');

  await channel.deleteQueue('q');
  await channel.assertQueue('q');
  await publish('', 'q', 1);
  await button(dialog(page), 'Delete').dblclick({ delay: 100 });
  await expect(dialog(page).getByRole('alert')).toContainText('no longer what was shown under that name: q');
  await expect(dialog(page)).toContainText('Lost: 1 ready message.');
  expect(await warren.api('GET', '/api/queues/%2F/q')).toMatchObject({ messages: 1 });
  await button(dialog(page), 'Delete').click();
  await expect.poll(() => warren.api('GET', '/api/queues')).toEqual([]);
});

test('a queue that keeps filling can be purged, and a policy says what it will trim', async ({
  page,
  warren,
  openStudio,
}) => {
  const actors = [{ kind: 'producer', name: 'p', routingKeys: ['q'], ratePerSecond: 200 }];
  await warren.api('POST', SCENE, { scene: { version: 1, queues: [{ name: 'q' }], actors } });
  await openStudio('/manage/queues/%2F/q');
  await button(page, 'Purge').click();
  await expect(dialog(page)).toContainText('More keeps arriving');
  await button(dialog(page), 'Purge').click();
  await expect(dialog(page)).toBeHidden();

  await page.getByRole('link', { name: 'Policies', exact: true }).click();
  await button(page, 'Add policy').first().click();
  await dialog(page).getByLabel('Name', { exact: true }).fill('short');
  await dialog(page).getByLabel('Pattern').fill('^q');
  await button(page, 'Add a known one…').click();
  await page.getByRole('menuitem', { name: /^max-length(?!-)/ }).click();
  await page.getByLabel('Value: max-length').fill('1');
  await expect(dialog(page)).toContainText(/Queue “q” is over its new limit.*More keeps arriving/);
  await button(page, 'Save').click();
  await expect.poll(() => warren.api('GET', '/api/queues/%2F/q')).toMatchObject({ policy: 'short', messages: 1 });
});

test('a double click unbinds one binding, and not the one that takes its place', async ({
  page,
  warren,
  openStudio,
}) => {
  const bindings = ['a', 'b', 'c'].map((routingKey) => ({ source: 'amq.direct', destination: 'q', routingKey }));
  await warren.api('POST', SCENE, { scene: { version: 1, queues: [{ name: 'q' }], bindings } });
  await openLive(page, openStudio);
  await inspect(page, 'q');
  const unbinders = inspector(page).getByRole('button', { name: /^Unbind/ });
  await unbinders.first().click();
  await expect(unbinders).toHaveCount(2);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button(page, 'Undo: unbind amq.direct → q').click();
  await expect(button(page, 'Undo')).toBeDisabled();
  await expect(unbinders).toHaveCount(3);
});

test('Apply keeps the settings that were not touched', async ({ page, warren, openStudio }) => {
  const actors = [
    { kind: 'producer', name: 'p', routingKeys: ['a\nb', ''] },
    { kind: 'consumer', name: 'c', failureRate: 0.0004, subscribe: { exchange: 'amq.direct', routingKeys: ['a', ''] } },
  ];
  await warren.api('POST', SCENE, { scene: { version: 1, actors } });
  await openLive(page, openStudio);
  for (const [name, label] of [
    ['p', 'Body'],
    ['c', 'Work time'],
  ]) {
    await inspect(page, name);
    await inspector(page).getByLabel(label).fill('5');
    await button(page, 'Apply').click();
    await expect(button(page, `Undo: change ${name}`)).toBeVisible();
  }
  const saved = (await warren.api('GET', SCENE)).actors;
  for (const actor of actors) expect(saved.find(({ name }) => name === actor.name)).toMatchObject(actor);
});

test('a form says what is wrong in its own terms', async ({ page, openStudio }) => {
  await openStudio('/manage/policies');
  await button(page, 'Add policy').first().click();
  await dialog(page).getByLabel('Name', { exact: true }).fill('p');
  await dialog(page).getByLabel('Pattern').fill('.');
  await button(page, 'Save').click();
  await expect(dialog(page)).toContainText('A policy needs at least one setting');
  await page.keyboard.press('Escape');

  await openLive(page, openStudio);
  await button(page, 'Add Queue').click();
  await dialog(page).getByLabel('Name', { exact: true }).fill('x'.repeat(256));
  await page.keyboard.press('Enter');
  await expect(dialog(page).getByRole('alert')).toHaveText("'name' must be at most 255 bytes");
});

test("a built-in client says why it failed, and not in its library's words", async ({ page, warren, openStudio }) => {
  const actors = [
    { kind: 'producer', name: 'p', exchange: 'none' },
    { kind: 'consumer', name: 'c', queue: 'q' },
  ];
  await warren.api('POST', SCENE, { scene: { version: 1, queues: [{ name: 'q' }], actors } });
  await openLive(page, openStudio);
  const failure = inspector(page).getByRole('alert');
  await inspect(page, 'p');
  await button(page, 'Send').click();
  await expect(failure).toHaveText("The broker stopped it with: NOT_FOUND - no exchange 'none' in vhost '/'");
  await inspect(page, 'c');
  const { name } = (await warren.api('GET', '/api/connections')).find(
    ({ user_provided_name }) => user_provided_name === 'c',
  );
  await warren.api('POST', '/api/warren/edits/%2F', { changes: [{ do: 'cut-connection', name }] });
  await expect(failure).toContainText('Its connection to the broker was lost');
  await button(inspector(page), 'Start').click();
  await expect(node(page, 'Consumer c')).toContainText('0/1');
  await warren.api('DELETE', '/api/queues/%2F/q');
  await expect(failure).toContainText('The broker cancelled this consumer of “q”');
});
