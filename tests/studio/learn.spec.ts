import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { unzipSync } from 'fflate';
import { expect, expectAccessible, test } from '../support/studio.ts';
import { editorIn } from './editor.ts';

/** The lesson pane, worked as a learner works it. */
function lessonIn(page: Page) {
  const pane = page.getByRole('region', { name: 'Lesson', exact: true });
  const button = (name: string | RegExp) => pane.getByRole('button', { name, exact: true });
  const settled = () => expect(pane.getByRole('region', { name: /^Do it/ })).toHaveAttribute('aria-busy', 'false');
  const moved = async (click: () => Promise<void>) => {
    await Promise.all([
      page.waitForResponse((response) => response.url().endsWith('/play') && response.request().method() === 'POST'),
      click(),
    ]);
  };
  const pending = pane.getByRole('img', { name: 'Not done yet' });
  return {
    pane,
    button,
    predict: (option: string) =>
      moved(() =>
        pane.getByRole('region', { name: 'Predict' }).getByRole('button', { name: option, exact: true }).click(),
      ),
    async press(name: string, fields: Record<string, string> = {}) {
      const form = pane.getByRole('form', { name, exact: true });
      for (const [label, value] of Object.entries(fields)) {
        const field = form.getByLabel(label);
        if (await field.evaluate((element) => element.tagName === 'SELECT')) await field.selectOption(value);
        else await field.fill(value);
      }
      await moved(() => form.getByRole('button').click());
    },
    ticked: (count: number) => expect(pane.getByRole('img', { name: 'Done', exact: true })).toHaveCount(count),
    async next(title: string) {
      await expect(pending).toHaveCount(0);
      await moved(() => button('Next').click());
      await expect(pane.getByRole('heading', { name: title })).toBeVisible();
      await settled();
      await expect(pending).not.toHaveCount(0);
    },
    async finish() {
      await button('Finish').click();
      await expect(pane.getByRole('heading', { name: 'Recap' })).toBeVisible();
    },
  };
}

const key = (value: string) => ({ 'Routing key': value });

test('the first launch is one click from a message, and Hello World plays to its end', async ({
  page,
  openStudio,
  warren,
}) => {
  await openStudio();
  await expect(page.getByRole('heading', { name: 'Challenges' })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Send your first message', exact: true }).click();
  const { pane, predict, press, next, finish, ticked, button } = lessonIn(page);
  await expect(page.getByRole('tabpanel')).toContainText('published');
  await ticked(2);

  await button('broker').first().hover();
  await expect(page.getByRole('note')).toContainText('The server between producers and consumers');
  await page.mouse.move(0, 0);
  await expect(page.getByRole('note')).toBeHidden();
  await button('broker').first().press('Enter');
  await expect(page.getByRole('note')).toBeVisible();
  await page.keyboard.press('Escape');

  await next('Nobody is listening');
  await predict('It waits in the queue');
  await press('Send a message');
  await expect(pane).toContainText('hello has 1 waiting; the goal is 3.');
  await expect(button('Next')).toBeDisabled();
  await press('Send a message');
  await press('Send a message');
  await expect(pane).toContainText('You were right.');
  await expectAccessible(page);

  await next('The receiver comes back');
  await predict('The newest message');
  await press('Start receiver');
  await expect(pane).toContainText('A surprise!');
  await next('Who picks the queue?');
  await press('Send', key('goodbye'));
  await next('One letter off');
  await press('Send', key('helo'));
  await next('Make the queue first');
  await press('Declare letters');
  await expect(pane).toContainText('The buttons can no longer meet this goal.');
  await expectAccessible(page);
  await button('Reset this step').click();
  await expect(button('Reset this step')).toBeHidden();
  for (const name of ['Send a letter', 'Declare letters', 'Send a letter']) await press(name);
  await next('Write it yourself');
  const { steps } = await warren.api('GET', '/api/warren/lessons/hello-world');
  await editorIn(page).run(steps.at(-1).program.solution);
  await finish();

  await pane.getByRole('link', { name: 'All lessons' }).click();
  await page.reload();
  await expect(page.getByRole('link', { name: /^Hello World/ })).toContainText('Finished');
  await expect(page.getByRole('link', { name: 'Continue: Work Queues' })).toBeVisible();
});

test('the first lesson shows only its own controls and findings, and takes a pasted program', async ({
  page,
  openStudio,
  connectClient,
}) => {
  await expect(connectClient({ vhost: 'elsewhere' })).rejects.toThrow();
  await openStudio('/learn/hello-world');
  const { pane, button, ticked, next, press } = lessonIn(page);
  await expect(page.getByRole('tab', { name: 'Timeline' })).toBeVisible();
  await expect(page.getByRole('tab', { name: /Publish|Wire|Coach|Faults/ })).toHaveCount(0);
  await expect(page.getByRole('button', { name: /^(Pause|Scene|Add)/ })).toHaveCount(0);

  const connection = await connectClient({ vhost: 'lesson-hello-world' });
  const refused = (await connection.createChannel()).on('error', () => undefined);
  await expect(refused.assertQueue('hello', { durable: false })).rejects.toThrow('406');
  await button('Declare it as my program does').click();
  await expect(pane).toContainText('Run the program again.');
  const channel = await connection.createChannel();
  await channel.assertQueue('hello', { durable: false });
  channel.sendToQueue('hello', Buffer.from('Hello World!'));
  await ticked(2);
  await expectAccessible(page);

  await next('Nobody is listening');
  await button(/^Step 5/).click();
  await expect(pane.getByRole('heading', { name: 'One letter off' })).toBeVisible();
  await press('Send', key('helo'));
  await page.getByRole('tab', { name: /Coach/ }).click();
  await expect(page.getByRole('tabpanel')).toContainText('helo');
  await expect(page.getByRole('tabpanel')).not.toContainText('elsewhere');
});

test('Work Queues plays to its last step', async ({ page, openStudio }) => {
  await openStudio('/learn/work-queues');
  const { press, next, ticked } = lessonIn(page);
  await press('Send 10 tasks');
  await next('One of them is slow');
  await press('Send 10 tasks');
  await next('One at a time');
  await press('Set for both', { Prefetch: '1' });
  await press('Send 10 tasks');
  for (const title of ['A worker dies', 'A worker dies, again']) {
    await next(title);
    for (const [index, name] of ['Send a long task', 'Kill worker-1', 'Start worker-2'].entries()) {
      await press(name);
      await ticked(index + 1);
    }
  }
  await next('Write a worker');
});

test('Publish/Subscribe plays to its last step', async ({ page, openStudio }) => {
  await openStudio('/learn/publish-subscribe');
  const { press, next, ticked } = lessonIn(page);
  await press('Send 4 lines');
  await next('A queue each');
  await press('Bind disk to logs');
  await press('Send a log line');
  await next('Can a fanout filter?');
  await press('Send a log line');
  await next('A queue just for now');
  for (const [index, name] of ['Start tail', 'Send a log line', 'Stop tail'].entries()) {
    await press(name);
    await ticked(index + 1);
  }
  await next('Late to the party');
  for (const name of ['Send a log line', 'Start tail', 'Send a log line']) await press(name);
  await next('Miss nothing');
  await press('Send 3 lines');
  await ticked(1);
  await press('Start both');
  await next('Write a subscriber');
});

test('Routing plays to its last step', async ({ page, openStudio }) => {
  await openStudio('/learn/routing');
  const { press, next } = lessonIn(page);
  await press('Send');
  await press('Send', key('error'));
  await next('A key nobody asked for');
  await press('Send', key('warning'));
  await next('Two keys, one queue');
  await press('Bind', { 'Binding key': 'warning' });
  await press('Send', key('warning'));
  await press('Send', key('info'));
  await next('One key, two queues');
  await press('Bind', { Queue: 'console', 'Binding key': 'error' });
  await press('Send', key('error'));
  await next('I want everything');
  for (const severity of ['info', 'warning', 'error']) await press('Bind audit', { 'Binding key': severity });
  await press('Send one of each');
  await next('Write the bindings');
});

test('Topics passes no wrong action, has Hint, Show me, Reset and Back, and plays to its last step', async ({
  page,
  openStudio,
}) => {
  await openStudio('/learn/topics');
  const { pane, press, next, ticked, button } = lessonIn(page);
  await press('Send', key('china.weather'));
  await expect(pane).toContainText('The key china.weather reached china-desk.');
  await ticked(0);
  await expect(button('Next')).toBeDisabled();
  await press('Send', key('china.news'));

  await next('One but not the other');
  await button('Hint').click();
  await expect(pane).toContainText('Try china.weather');
  await button('Show me').click();
  await ticked(2);
  await expect(pane.getByLabel('Routing key')).toHaveValue('japan.news');
  await expect(button('Step 2, seen but not solved: One but not the other')).toBeVisible();
  await expect(button('Next')).toBeEnabled();
  await button('Reset').click();
  await ticked(0);
  await press('Send', key('china.weather'));
  await press('Send', key('japan.news'));
  await button('Back').click();
  await expect(pane.getByRole('heading', { name: 'One message, several queues' })).toBeVisible();
  await button(/^Step 3/).click();
  await expect(pane.getByRole('heading', { name: 'Exactly one word' })).toBeVisible();

  for (const each of ['china.beijing.weather', 'japan.weather']) await press('Send', key(each));
  await next('Zero is enough');
  for (const each of ['china', 'weather']) await press('Send', key(each));
  await next('Write your own');
  await press('Bind, and send 5 stories', { 'Binding key': '#' });
  await expect(pane).toContainText('The key china.news reached sport.');
  await expect(button('Next')).toBeDisabled();
  await press('Bind, and send 5 stories', { 'Binding key': '#.sport.#' });
  await next('Write the patterns');
});

test('Show me fills the fields on a page that hears only its end, and then leaves them to the learner', async ({
  page,
  openStudio,
}) => {
  await openStudio('/learn/topics');
  const { pane, press, next, button } = lessonIn(page);
  await press('Send', key('china.news'));
  await next('One but not the other');
  await page.route(/\/play\?after=/, () => undefined);
  for (let round = 0; round < 2; round++) {
    await button('Show me').click();
    await expect(pane.getByLabel('Routing key')).toHaveValue('japan.news');
    await press('Send', key('peru.sport'));
    await expect(pane.getByRole('region', { name: /^Do it/ })).toHaveAttribute('aria-busy', 'false');
    await expect(pane.getByLabel('Routing key')).toHaveValue('peru.sport');
  }
});

test('a step shows the call behind its button, in the client chosen once', async ({ page, openStudio }) => {
  await openStudio('/learn/topics');
  const calls = page.getByRole('region', { name: 'Behind the buttons' });
  await expect(calls).toContainText('channel.publish("news", "china.news"');
  await page.getByRole('form', { name: 'Send' }).getByRole('textbox').fill('japan.sport');
  await expect(calls).toContainText('channel.publish("news", "japan.sport"');
  const saved = page.waitForResponse(/preferences/);
  await calls.getByLabel('Client library').selectOption('Spring Boot');
  await expect(calls).toContainText('rabbit.send("news", "japan.sport"');
  await saved;
  await page.reload();
  await expect(calls).toContainText('rabbit.send("news", "china.news"');
});

test('an outside client passes Hello World in place of the buttons', async ({ page, openStudio, connectClient }) => {
  await openStudio('/learn/hello-world');
  const { pane, next, button, ticked } = lessonIn(page);
  await button('Use my code').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('/lesson-hello-world');
  await dialog.getByLabel('Client library').selectOption('Python · pika');
  await expect(dialog).toContainText('python3 send_sender.py');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    dialog.getByRole('button', { name: 'Save as a project' }).click(),
  ]);
  expect(Object.keys(unzipSync(readFileSync(await download.path())))).toContain('warren-pika/receive_receiver.py');
  await dialog.getByRole('button', { name: 'Step aside' }).click();
  await expect(dialog).toBeHidden();
  await expect(pane.getByRole('list', { name: 'What to do' })).toContainText('Run python3 send_sender.py');
  await expect(pane.getByRole('group', { name: 'send_sender.py' })).toContainText('["hello"]');

  await connectClient({ vhost: '/' });
  await expect(pane).toContainText('A program connected to the vhost /, but this lesson is in lesson-hello-world.');
  const channel = await (await connectClient({ vhost: 'lesson-hello-world' })).createChannel();
  const send = (queue: string) => channel.sendToQueue(queue, Buffer.from('mine'));
  send('hello');
  await next('Nobody is listening');
  for (let count = 0; count < 3; count++) send('hello');
  await next('The receiver comes back');
  for (let count = 0; count < 3; count++) await channel.get('hello', { noAck: true });
  await next('Who picks the queue?');
  await expect(pane.getByRole('group', { name: 'send_sender.py' })).toContainText('["goodbye"]');
  send('goodbye');
  await next('One letter off');
  send('Hello');
  await next('Make the queue first');
  send('letters');
  await channel.assertQueue('letters');
  send('letters');
  await ticked(2);
  await next('Write it yourself');
});

test('a challenge is repaired with the studio, and the Code tab follows the repair', async ({ page, openStudio }) => {
  await openStudio('/learn/stuck-queue');
  const { pane, press, next, finish, ticked } = lessonIn(page);
  const [dialog, inspector] = [page.getByRole('dialog'), page.getByRole('complementary', { name: 'Inspector' })];
  await press('Upload 5 photos');
  await next('Find it and fix it');

  await page.getByRole('group', { name: 'Consumer resizer' }).getByRole('button', { name: 'Inspect' }).click();
  await inspector.getByLabel('On failure').selectOption('Reject');
  await inspector.getByRole('button', { name: 'Apply' }).click();
  await press('Upload 5 photos');
  await ticked(1);
  await expect(pane).toContainText(/Message \d+ \(Photo 2 \(corrupt\)\) was rejected by resizer/);

  await page.getByRole('button', { name: 'Inspect photos' }).click();
  await inspector.getByRole('button', { name: 'Change' }).click();
  for (const [name, value] of [
    ['x-dead-letter-exchange', ''],
    ['x-dead-letter-routing-key', 'failed'],
  ]) {
    await dialog.getByRole('button', { name: 'Add', exact: true }).click();
    await dialog.getByRole('textbox', { name: 'Name', exact: true }).last().fill(name);
    await dialog.getByLabel(`Value: ${name}`).fill(value);
  }
  await dialog.locator('[type=submit]').click();
  await expect(dialog).toBeHidden();
  await page.getByRole('tab', { name: 'Code' }).click();
  await expect(page.locator('.marked').first()).toContainText('"x-dead-letter-routing-key": "failed"');

  await inspector.getByRole('button', { name: 'Close' }).click();
  await page.getByRole('button', { name: /^Add.* queue$/i }).click();
  await dialog.getByRole('textbox', { name: 'Name', exact: true }).fill('failed');
  await dialog.locator('[type=submit]').click();
  await expect(dialog).toBeHidden();
  await press('Upload 5 photos');
  await ticked(2);
  await finish();
});

test.describe('in Chinese and the dark theme', () => {
  test.use({ locale: 'zh-CN', colorScheme: 'dark' });

  test('a lesson charts what it measures', async ({ page, openStudio }) => {
    await openStudio('/learn/asynchrony');
    await page.getByRole('button', { name: '发起一次请求' }).click();
    await expect(page.getByRole('region', { name: '现场实测' })).toContainText(/串行\s*[\d,]+ 毫秒/);
    await expect(page.getByRole('region', { name: '刚才发生了什么' })).toBeVisible();
    await expectAccessible(page);
  });
});
