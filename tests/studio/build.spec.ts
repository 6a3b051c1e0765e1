import type { Page } from '@playwright/test';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '../support/studio.ts';
import { button, inspect, inspector, node, openFile, openLive, placeOf } from './workbench.ts';

async function create(page: Page, kind: string, name: string) {
  await button(page, `Add ${kind}`).press('Enter');
  await page.getByRole('dialog').getByLabel('Name', { exact: true }).fill(name);
  await page.keyboard.press('Enter');
  await expect(node(page, `${kind} ${name}`)).toBeVisible();
  await expect(page.getByRole('dialog')).toBeHidden();
}

async function join(page: Page, from: string, to: string) {
  await node(page, from).getByTitle('Drag to another node').hover();
  await page.mouse.down();
  const { x, y, width } = await node(page, to).boundingBox();
  await page.mouse.move(x + width / 2, y + 10, { steps: 4 });
  await page.mouse.up();
}

async function joinByKeyboard(page: Page, from: string, to: string) {
  await expect(page.getByRole('dialog')).toBeHidden();
  await inspect(page, from);
  await page.keyboard.press('j');
  await expect(page.getByPlaceholder('Type any part of a name')).toBeFocused();
  await page.keyboard.type(to);
  await expect(page.getByRole('option', { name: to, selected: true })).toBeVisible();
  await page.keyboard.press('Enter');
}

async function saveFile(page: Page) {
  await button(page, 'Scene').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Save to a file' }).click(),
  ]);
  return readFileSync(await download.path(), 'utf8');
}

test('builds a working pipeline by dragging, and works its consumer by hand', async ({ page, warren, openStudio }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await openLive(page, openStudio);
  await create(page, 'Exchange', 'orders');
  await create(page, 'Queue', 'packing');
  await button(page, 'Add Consumer').click();
  await page.getByLabel('Ack mode').selectOption('By hand');
  await button(page, 'Apply').click();
  await expect(button(page, 'Apply')).toBeHidden();
  await button(page, 'Add Producer').click();
  await expect(node(page, 'Producer producer-1')).toContainText('0 sent');

  await join(page, 'Producer producer-1', 'Exchange orders');
  await expect(inspector(page).getByLabel('Exchange')).toHaveValue('orders');
  await join(page, 'Queue packing', 'Consumer consumer-1');
  await expect(node(page, 'Consumer consumer-1')).toContainText('0/1');
  await join(page, 'Exchange orders', 'Queue packing');
  await page.getByLabel('Binding key').fill('new');
  await page.keyboard.press('Enter');
  await expect(button(page, 'new')).toBeVisible();

  await page.getByLabel('Routing keys').fill('new');
  await page.getByLabel('Messages in a burst').fill('3');
  await button(page, 'Burst').click();
  await expect(node(page, 'Queue packing')).toContainText('2 ready · 1 unacked');

  await inspect(page, 'consumer-1');
  await button(page, 'Nack').click();
  await expect(inspector(page)).toContainText('redelivered');
  await button(page, 'Ack').click();
  await expect(inspector(page)).toContainText('Message 2');
  await button(page, 'Reject').click();
  await expect(node(page, 'Queue packing')).toContainText('0 ready · 1 unacked');
  await button(page, 'Kill').click();
  await expect(node(page, 'Consumer consumer-1')).toContainText('killed');
  await expect(node(page, 'Queue packing')).toContainText('1 ready · 0 unacked');
  expect(await warren.api('GET', '/api/queues/%2F/packing')).toMatchObject({ messages: 1, consumers: 0 });
});

test('binds, changes, deletes and undoes by keyboard, and says what is lost', async ({ page, warren, openStudio }) => {
  const bindings = () => warren.api('GET', '/api/exchanges/%2F/amq.direct/bindings/source');
  const dialog = page.getByRole('dialog');
  await openLive(page, openStudio);
  await create(page, 'Queue', 'a/b');
  await button(page, 'Bind…').press('Enter');
  await page.getByLabel('From exchange').fill('amq.direct');
  await page.getByLabel('Binding key').fill('k');
  await page.keyboard.press('Enter');
  await expect(node(page, 'Exchange amq.direct')).toBeVisible();

  await page.getByRole('tab', { name: 'Publish' }).press('Enter');
  await page.getByLabel('Routing key', { exact: true }).fill('a/b');
  await page.keyboard.press('Enter');
  await expect(node(page, 'Queue a/b')).toContainText('1 ready');

  await button(page, 'Change…').press('Enter');
  await button(dialog, 'Add a known one…').press('Enter');
  await page.getByRole('menuitem', { name: 'x-message-ttl' }).press('Enter');
  await expect(dialog).toContainText('How long a message may wait');
  await page.getByLabel('Value: x-message-ttl').fill('-5');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('x-message-ttl');
  expect(await warren.api('GET', '/api/queues/%2F/a%2Fb')).toMatchObject({ messages: 1 });
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();

  await inspect(page, 'a/b');
  await page.keyboard.press('Delete');
  await expect(dialog).toContainText('Lost: 1 ready message, 1 binding.');
  await button(dialog, 'Delete').press('Enter');
  await expect(node(page, 'Queue a/b')).toBeHidden();
  await button(page, 'Undo: delete a/b').waitFor();
  await page.keyboard.press('Control+z');
  await expect(page.getByText('The 1 message that it destroyed cannot come back')).toBeVisible();
  expect(await bindings()).toMatchObject([{ destination: 'a/b', routing_key: 'k' }]);

  await inspect(page, 'a/b');
  await button(page, 'Change…').press('Enter');
  await dialog.getByLabel('Type', { exact: true }).selectOption('quorum');
  await button(dialog, 'Delete and declare again').press('Enter');
  await expect(node(page, 'Queue a/b')).toContainText('quorum');
  await button(page, 'Undo: change a/b').press('Enter');
  await expect(page.getByText('Undone: change a/b')).toBeVisible();
  expect(await bindings()).toHaveLength(1);
  await button(page, 'Undo: bind amq.direct → a/b').press('Enter');
  await expect.poll(bindings).toEqual([]);
  expect(await warren.api('GET', '/api/queues')).toMatchObject([{ name: 'a/b', type: 'classic' }]);
});

test('opens a ready-made scene, saves it, and opens the file again', async ({ page, warren, openStudio }) => {
  await openLive(page, openStudio);
  await button(page, 'Ready-made scenes').click();
  await expect(page.getByRole('radio')).toHaveCount(5);
  await page.getByRole('radio', { name: 'Work Queues' }).check();
  await button(page, 'Open').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  const saved = await saveFile(page);
  await warren.api('PUT', '/api/queues/%2F/made-since', {});
  await expect(node(page, 'Queue made-since')).toBeVisible();
  await button(page, 'Undo: open Work Queues').click();
  await expect(page.getByText('Undone: open Work Queues')).toBeVisible();
  expect(await warren.api('GET', '/api/queues')).toMatchObject([{ name: 'made-since' }]);
  await warren.api('DELETE', '/api/queues/%2F/made-since');
  await expect(page.getByText('Nothing here yet')).toBeVisible();

  await openFile(page, Buffer.from('{"version": 99}'));
  await expect(page.getByText(/mine.json is not a scene .*newer Warren/)).toBeVisible();
  await openFile(page, Buffer.from(`\uFEFF${saved.replaceAll('\n', '\r\n')}`, 'utf16le'));
  await button(page, 'Open').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await warren.api('GET', '/api/warren/scene/%2F')).toEqual(JSON.parse(saved));
});

test('makes by keyboard every join that dragging makes', async ({ page, warren, openStudio }) => {
  const scene = () => warren.api('GET', '/api/warren/scene/%2F');
  await warren.api('POST', '/api/warren/scene/%2F', {
    scene: {
      version: 1,
      exchanges: [{ name: 'news', type: 'topic' }, { name: 'morgue' }],
      queues: [{ name: 'desk' }],
      actors: [
        { kind: 'producer', name: 'reporter' },
        { kind: 'consumer', name: 'editor' },
      ],
    },
  });
  await openLive(page, openStudio);

  await joinByKeyboard(page, 'reporter', 'desk');
  await expect(inspector(page).getByLabel('Routing keys')).toHaveValue('desk');
  await joinByKeyboard(page, 'reporter', 'news');
  await expect(inspector(page).getByLabel('Exchange')).toHaveValue('news');
  await joinByKeyboard(page, 'news', 'editor');
  await expect(node(page, 'Consumer editor')).toContainText('0/1');
  await page.keyboard.press('s');
  await expect(node(page, 'Consumer editor')).toContainText('1 got · 1 acked');
  await joinByKeyboard(page, 'desk', 'editor');
  await expect.poll(async () => (await scene()).actors).toContainEqual(expect.objectContaining({ queue: 'desk' }));

  for (const destination of ['desk', 'morgue']) {
    await joinByKeyboard(page, 'news', destination);
    await expect(page.getByLabel('Binding key')).toBeFocused();
    await page.keyboard.type(`to.${destination}`);
    await page.keyboard.press('Enter');
    await expect(button(page, `to.${destination}`)).toBeVisible();
  }
  await joinByKeyboard(page, 'desk', 'morgue');
  await button(page, 'Delete and declare again').press('Enter');
  await expect(page.getByText('dead letters', { exact: true })).toBeVisible();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect((await scene()).bindings).toHaveLength(2);
});

test('keeps positions through a reload and in a scene, and undo with them', async ({ page, warren, openStudio }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await openLive(page, openStudio);
  await create(page, 'Queue', '__proto__');
  await create(page, 'Queue', 'second');
  await button(page, 'Inspect __proto__').press('Shift+ArrowRight');
  const { x, y } = await node(page, 'Queue second').boundingBox();
  await page.mouse.move(x + 40, y + 10);
  await page.mouse.down();
  await page.mouse.move(x - 160, y + 40, { steps: 4 });
  await page.mouse.up();
  const places = () => Promise.all(['__proto__', 'second'].map((name) => placeOf(page, `Queue ${name}`)));
  const arranged = await places();
  expect(arranged[0].x - arranged[1].x).toBeGreaterThan(200);

  await page.reload();
  await expect.poll(places).toEqual(arranged);
  const saved = await saveFile(page);
  await button(page, 'Tidy the layout').click();
  await expect.poll(places).not.toEqual(arranged);
  await page.getByRole('link', { name: 'Manage' }).click();
  await page.getByRole('link', { name: 'Live', exact: true }).click();
  await button(page, 'Undo: tidy the layout').click();
  await expect.poll(places).toEqual(arranged);
  await button(page, 'Undo: add second').click();
  await expect.poll(() => warren.api('GET', '/api/queues')).toMatchObject([{ name: '__proto__' }]);

  await button(page, 'Tidy the layout').click();
  await openFile(page, Buffer.from(saved));
  await button(page, 'Open').click();
  await expect.poll(places).toEqual(arranged);
});

test('undoing a deletion brings back the auto-delete exchanges that went with it', async ({
  page,
  warren,
  openStudio,
}) => {
  const scene = {
    version: 1,
    exchanges: ['outer', 'inner'].map((name) => ({ name, autoDelete: true })),
    queues: [{ name: 'last' }],
    bindings: [
      { source: 'inner', destination: 'last' },
      { source: 'outer', destination: 'inner', destinationType: 'exchange' },
    ],
  };
  await warren.api('POST', '/api/warren/scene/%2F', { scene });
  await openLive(page, openStudio);
  await inspect(page, 'last');
  await page.keyboard.press('Delete');
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(page.getByText('Nothing here yet')).toBeVisible();
  await button(page, 'Undo: delete last').click();
  await expect(page.getByText('Undone: delete last')).toBeVisible();
  expect((await warren.api('GET', '/api/warren/scene/%2F')).bindings).toMatchObject(scene.bindings);
});

test('opens whole a scene and the settings that were saved in format 1', async ({ page, warren, openStudio }) => {
  const fixture = (name: string) => readFileSync(new URL(`fixtures/format-1.${name}.json`, import.meta.url));
  await openLive(page, openStudio);
  await openFile(page, fixture('scene'));
  await button(page, 'Open').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(JSON.parse(await saveFile(page))).toMatchObject(JSON.parse(String(fixture('scene'))));

  writeFileSync(`${warren.dataDir}/settings.json`, fixture('settings'));
  await warren.restart();

  await page.reload();
  await expect(page.getByText('Broker 运行中')).toBeVisible();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('built-in clients come back stopped after the host restarts, and start together', async ({
  page,
  warren,
  openStudio,
}) => {
  const actors = [
    { kind: 'producer', name: 'boss', routingKeys: ['tasks'] },
    { kind: 'consumer', name: 'worker', queue: 'tasks', prefetch: 7 },
    { kind: 'consumer', name: 'dismissed' },
    { kind: 'consumer', name: 'dismissed later' },
  ];
  const dismiss = (actor: string) =>
    warren.api('POST', '/api/warren/actors/%2F/commands', { actor, command: { type: 'remove' } });
  await warren.api('POST', '/api/warren/scene/%2F', { scene: { version: 1, queues: [{ name: 'tasks' }], actors } });
  await dismiss('dismissed');
  await openLive(page, openStudio);
  await warren.restart();
  await expect(node(page, 'Consumer worker')).toContainText('stopped');
  await dismiss('dismissed later');
  await expect(page.getByRole('group', { name: 'dismissed' })).toHaveCount(0);

  await button(page, 'Start the producers and consumers').click();
  await button(page, 'Send one from boss').click();
  await expect(node(page, 'Consumer worker')).toContainText(/1 got · 1 acked.*0\/7/s);
});

test('sets a producer’s rate, headers and confirms and a consumer’s failures, and presents by keys', async ({
  page,
  warren,
  openStudio,
}) => {
  const actors = [
    { kind: 'producer', name: 'boss', routingKeys: ['tasks'] },
    { kind: 'consumer', name: 'worker', queue: 'tasks' },
  ];
  await warren.api('POST', '/api/warren/scene/%2F', { scene: { version: 1, queues: [{ name: 'tasks' }], actors } });
  await openLive(page, openStudio);
  await inspect(page, 'worker');
  await page.getByLabel('Failure rate (%)').fill('100');
  await page.getByLabel('On failure').selectOption('Reject');
  await button(page, 'Apply').click();
  await expect(button(page, 'Apply')).toBeHidden();

  await inspect(page, 'boss');
  await page.getByLabel('Messages a second').fill('5');
  await page.getByText('More settings').click();
  await button(inspector(page), 'Add').click();
  await inspector(page).getByLabel('Name').fill('attempt');
  await inspector(page).getByLabel('Type: attempt').selectOption('Number');
  await inspector(page).getByLabel('Value: attempt').fill('2');
  await inspector(page).getByRole('combobox', { name: 'Confirms' }).selectOption('Wait for each');
  await button(page, 'Apply').click();
  await expect
    .poll(async () => (await warren.api('GET', '/api/warren/messages/%2F?fate=rejected')).total)
    .toBeGreaterThan(1);
  const { headers, journey } = await warren.api('GET', '/api/warren/messages/%2F/1');
  expect(headers).toMatchObject([{ name: 'attempt', value: 2 }]);
  expect(journey).toContainEqual(expect.objectContaining({ type: 'confirmed' }));

  await button(page, 'Inspect boss').press('v');
  await expect(button(page, 'Add Queue')).toBeHidden();
  await page.keyboard.press('p');
  await expect(button(page, 'Resume')).toBeVisible();
  await page.keyboard.press('[');
  await expect(page.getByLabel('Animation speed')).toHaveValue('2');
  await page.keyboard.press('v');
  await expect(button(page, 'Add Queue')).toBeVisible();
});
