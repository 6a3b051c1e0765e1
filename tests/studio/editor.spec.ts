import { expect, expectAccessible, test } from '../support/studio.ts';
import { editorIn } from './editor.ts';

const lastStep = (page) => page.getByRole('navigation', { name: 'Steps' }).getByRole('button').last();
const ticks = (page) => page.getByRole('img', { name: 'Done', exact: true });

test('a learner types a program with completion, passes the step, and finds the code after a reload', async ({
  page,
  openStudio,
  warren,
}) => {
  const loaded: string[] = [];
  page.on('request', (request) => loaded.push(request.url()));
  const isLoaded = (name: string) => loaded.some((url) => url.includes(name));
  await openStudio('/learn/hello-world');
  await expect(page.getByRole('tab', { name: 'Timeline' })).toBeVisible();
  expect([isLoaded('/Editor-'), isLoaded('/sandbox')]).toEqual([false, false]);

  const { code, output, button } = editorIn(page);
  await lastStep(page).click();
  await expect(code).toContainText('TODO: Declare the queue hello.');
  expect([isLoaded('/Editor-'), isLoaded('/sandbox')]).toEqual([true, false]);

  await code.press('ControlOrMeta+End');
  await page.keyboard.type('await channel.assertQ');
  await expect(page.getByText('Declares a queue, which is durable by default.')).toBeVisible();
  await page.getByRole('option', { name: /^assertQueue/ }).click();
  await page.keyboard.type("'hello', { dur");
  await page.getByRole('option', { name: 'durable' }).click();
  await page.keyboard.type(': false');
  await page.keyboard.press('End');
  // The canvas has shortcuts on several of these letters, and one of them pauses the vhost.
  await page.keyboard.type(";\nchannel.sendToQueue('hello', Buffer.from('a pasted post'));\n");
  await page.keyboard.type("channel.consume('hello', (m) => console.log(`Got ${m.content}`));");
  await button('Run').click();
  await expect(output).toContainText('Got Hello from sender');
  await expect(page.getByText(/to main\.js, and is unacked/)).toBeVisible();
  await expect(button('Finish')).toBeDisabled();
  await expectAccessible(page);

  await code.press('ControlOrMeta+End');
  for (let n = 0; n < 2; n++) await page.keyboard.press('ArrowLeft');
  await page.keyboard.type(', { noAck: true }');
  await page.reload();
  await expect(code).toContainText('{ noAck: true });');
  await button('Run').click();
  await expect(ticks(page)).toHaveCount(2);
  await expect(button('Finish')).toBeEnabled();
  const saved = () => warren.api('GET', '/api/warren/programs/lesson hello-world write');
  await expect.poll(async () => (await saved()).source).toContain('noAck');

  await button('Put the starting code back').click();
  await button('Replace').click();
  await expect(code).not.toContainText('noAck');
  await code.press('ControlOrMeta+z');
  await expect(code).toContainText('noAck');
  await button('Back').click();
  await expect(page.locator('iframe')).toHaveCount(0);
});

test('code that was saved elsewhere is taken up, and is not overwritten unasked', async ({
  page,
  openStudio,
  warren,
}) => {
  await openStudio('/learn/hello-world');
  const { code, button } = editorIn(page);
  await lastStep(page).click();
  await expect(code).toContainText('TODO');
  const path = '/api/warren/programs/lesson hello-world write';
  const saved = async () => (await warren.api('GET', path)).source;
  await warren.api('PUT', path, { source: '// first' });
  await page.evaluate(() => window.dispatchEvent(new Event('focus')));
  await expect(code).toHaveText('// first');

  for (const [theirs, choice, kept] of [
    ['// second', 'Take that version', '// second'],
    ['// third', 'Keep this one', '// second!'],
  ]) {
    await code.press('ControlOrMeta+End');
    await warren.api('PUT', path, { source: theirs });
    await page.keyboard.type('!');
    await expect(button(choice)).toBeVisible();
    expect(await saved()).toBe(theirs);
    await button(choice).click();
    await expect(code).toHaveText(kept);
    await expect.poll(saved).toBe(kept);
  }
});

test('Show me runs each lesson’s solution in the browser, counts it as seen, and leaves the learner’s file @long', async ({
  page,
  openStudio,
  warren,
}) => {
  await openStudio();
  const { code, button, choose } = editorIn(page);
  const models = ['hello-world', 'work-queues', 'publish-subscribe', 'routing', 'topics'];
  for (const id of [...models, 'acknowledgements', 'confirms', 'request-reply', 'dead-letters']) {
    await page.evaluate((hash) => (location.hash = hash), `#/learn/${id}`);
    await expect(code).toBeHidden();
    await lastStep(page).click();
    await expect(code).toContainText('TODO');
    await button('Show me').click();
    await expect(code).toHaveAccessibleName('The code of solution.js');
    const status = () => warren.api('GET', `/api/warren/lessons/${id}/play`);
    await expect.poll(status, id).toMatchObject({ shown: ['write'], done: [] });
    await choose('main.js');
    await expect(code).toContainText('TODO');
  }
});

test('the editor takes an exam: a wrong program gets its story, and a right one passes', async ({
  page,
  openStudio,
  warren,
}) => {
  const solutionOf = async (id: string) => {
    const { main, files } = await warren.api('GET', `/api/warren/exams/${id}/project?client=amqplib&variant=solution`);
    return files.find(({ path }) => path === main).text;
  };
  const { code, run, output, button } = editorIn(page);
  await openStudio('/learn');
  await page.getByRole('link', { name: /^Exam: A safe worker/ }).click();
  await expect(code).toContainText('TODO');
  const solution = await solutionOf('safe-worker');
  await run(solution.replace('channel.ack(message);', '').replace('const { id }', 'channel.ack(message); $&'));
  await expect(page.getByRole('region', { name: 'Failed' })).toContainText('was acked, the worker died, and no result');
  await expect(output).toContainText('Ended from outside');
  await expectAccessible(page);
  await run(solution);
  await expect(page.getByRole('region', { name: 'Passed' })).toBeVisible();
  await expect(button('Stop')).toBeDisabled();
  await expect(page.locator('iframe')).toHaveCount(0);

  // One of these must exit by itself, and the other runs twice at once.
  for (const id of ['safe-publisher', 'publish-subscribe']) {
    await page.evaluate((hash) => (location.hash = hash), `#/learn/exams/${id}`);
    await expect(code).toContainText('TODO');
    await run(await solutionOf(id));
    await expect(page.getByRole('region', { name: 'Passed' }), id).toBeVisible();
  }

  await run('setInterval(() => {}, 1000);');
  await expect(output).toContainText('Started');
  await button('Stop').click();
  const examVhosts = async () => (await warren.api('GET', '/api/vhosts')).filter(({ name }) => name.startsWith('exam'));
  await expect.poll(examVhosts).toEqual([]);
});
