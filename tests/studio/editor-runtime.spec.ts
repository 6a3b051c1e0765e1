import { once } from 'node:events';
import { createServer } from 'node:http';
import { WebSocketServer } from 'ws';
import { expect, test } from '../support/studio.ts';
import { editorIn } from './editor.ts';

const CHANNEL = `const amqp = require('amqplib');
const channel = await (await amqp.connect('amqp://localhost')).createChannel();\n`;

test.beforeEach(async ({ page, openStudio }) => {
  await openStudio('/learn/routing');
  await editorIn(page).open();
});

test('programs in the styles of tutorials and blogs run as they are, and beside each other', async ({ page }) => {
  const { run, output, choose, button } = editorIn(page);
  await choose('receive.js');
  await run(`#!/usr/bin/env node\r
var amqp = require('amqplib/callback_api');\r
amqp.connect('amqp://localhost', function (failure, connection) {\r
  if (failure) throw failure;\r
  connection.createChannel(function (failure, opened) {\r
    channel = opened;\r
    channel.assertQueue('greetings', { durable: false });\r
    channel.consume('greetings', function (msg) {\r
      console.log(' [x] Got %s', msg.content.toString(), msg.properties.headers);\r
    }, { noAck: true }, () => console.log(' [*] Waiting'));\r
  });\r
});`);
  await expect(output).toContainText('[*] Waiting');

  await choose('send.js');
  const senders = {
    'callbacks and process.exit': `require('amqplib/callback_api').connect('amqp://localhost:5672', (_, c) => c.createChannel((_, ch) => {
        ch.sendToQueue('greetings', Buffer.from('one'));
        setTimeout(function () { c.close(); console.log(NAME); process.exit(0); console.log('never'); }, 200);
      }));`,
    'a module with top-level await': `import 'dotenv/config';
      import amqp, {
        credentials,
      } from 'amqplib';
      import { randomUUID } from 'node:crypto';
      export const connection = await amqp.connect(process.env.AMQP_URL);
      const channel = await connection.createConfirmChannel();
      channel.sendToQueue('greetings', Buffer.from('二'), { headers: { n: 2 }, messageId: randomUUID() });
      await channel.waitForConfirms();
      await connection.close();
      export default console.log(NAME)`,
    'promises and another site’s address': `const { connect } = require('amqplib'), { v4 } = require('uuid');
      process.once('SIGINT', () => {});
      if (require.main === module) connect({ protocol: 'amqps', hostname: 'mq.invalid', username: 'admin', password: 'x', vhost: 'shop' })
        .then((c) => c.createChannel().then((ch) => (ch.sendToQueue('greetings', Buffer.from('three'), { correlationId: v4() }), ch.close())).finally(() => c.close()))
        .then(() => console.log(NAME), console.warn);`,
  };
  for (const [name, source] of Object.entries(senders)) {
    await run(source.replace('NAME', JSON.stringify(name)));
    await expect(output).toHaveText(new RegExp(`^\\s*${name}\\s*Exited with code 0\\s*$`));
  }

  await run('console.log(process.argv.slice(2), Buffer.from("hi"), new Map([[1, { a: [] }]])); process.exitCode = 3');
  await page.getByLabel('Arguments').fill('error "two words"');
  await button('Run').click();
  await expect(output).toContainText("[ 'error', 'two words' ] <Buffer 68 69> Map(1) { 1 => { a: [] } }");
  await expect(output).toContainText('Exited with code 3');

  await choose('receive.js');
  await expect(output.locator('pre')).toHaveText([
    '[*] Waiting',
    '[x] Got one {}',
    '[x] Got 二 { n: 2 }',
    '[x] Got three {}',
  ]);
  await button('Stop').click();
  await expect(output).toContainText('Stopped');
  await expect(page.locator('iframe')).toHaveCount(0);
});

test('an error points at the learner’s line, also when the broker refuses a call later', async ({ page }) => {
  const { run, blames, output, code } = editorIn(page);
  await run('const a = 1;\nconst b = ;');
  await blames(2, 'SyntaxError: Unexpected token');
  await run("import {\n  connect,\n} from 'amqplib';\nimport express from 'express';");
  await blames(4, /Cannot find module 'express'.*The editor has amqplib/s);
  await run(`${CHANNEL}channel.sendToQueue('a', 'not a buffer');`);
  await blames(3, 'content is not a buffer');
  await run(`${CHANNEL}await channel.assertQueue('console', { durable: false });\nawait channel.assertQueue('fine');`);
  await blames(3, 'PRECONDITION');
  await run(
    `${CHANNEL}\nchannel.publish('absent', '', Buffer.from(''));\nchannel.publish('amq.topic', '', Buffer.from(''));`,
  );
  await blames(4, "no exchange 'absent'");
  await run(`${CHANNEL}await channel.assertQueue('q');
    channel.sendToQueue('q', Buffer.from('{'));
    channel.consume('q', (message) => {
      JSON.parse(message.content);
    });`);
  await blames(6, 'JSON');
  await run(`${CHANNEL}channel.consume('q', async (message) => {\n  channel.ack(message); channel.ack(message);\n});`);
  await blames(4, 'unknown delivery tag');
  await run(`${CHANNEL}const confirming = await (await amqp.connect('amqp://localhost')).createConfirmChannel();
    await confirming.assertQueue('full', { maxLength: 0, overflow: 'reject-publish' });
    confirming.sendToQueue('full', Buffer.from('one too many'));
    await confirming.waitForConfirms();`);
  await blames(5, 'message nacked');
  await run('setTimeout(async () => {\n  await 0;\n  mistyped();\n});');
  await blames(3, 'ReferenceError: mistyped is not defined');
  await expect(code.locator('.faulty')).toHaveText('mistyped();');
  await output.getByRole('button').click();
  await page.keyboard.type(' ');
  await expect(code.locator('.faulty')).toHaveCount(0);
  await run('\nPromise.reject(new Error("caught")).catch(console.error)');
  await expect(output.locator('pre')).toHaveText(['Error: caught', /^ +at .*send\.js:2\)?$/]);
});

test('an endless loop and a flood are ended, and the studio and the broker go on', async ({ page, warren }) => {
  const { run, blames, output, button, choose } = editorIn(page);
  await run('function count() { for (let n = 0; n < 9; n++); }\nconsole.log("before");\nwhile (true) {\n  count();\n}');
  await choose('receive.js');
  await run(`${CHANNEL}for (;;) { channel.sendToQueue('console', Buffer.from('x')); await null; }`);
  await blames(3, 'a loop ran for 5 s');
  await choose('send.js');
  await blames(3, /before.*a loop ran for 5 s/s);

  await run('for (let n = 0; ; n++)\n  try { console.log(n); } catch {}');
  await blames(2, 'printed too much');
  await expect(output).toContainText('Only the last 1,000 lines are kept');
  expect(await output.locator('pre').count()).toBeLessThanOrEqual(1000);

  await run(`${CHANNEL}console.log('stuck'); /(a+)+$/.test('a'.repeat(99) + '!');`);
  await expect(output).toContainText('stuck');
  await button('Stop').click();
  await expect(output).toContainText('Stopped');
  const connections = await warren.api('GET', '/api/connections');
  expect(connections.filter((each) => !each.client_properties.warren_actor)).toEqual([]);
});

test('a program that hangs outside any loop is ended too @long', async ({ page }) => {
  const { run, output } = editorIn(page);
  await run('/(a+)+$/.test("a".repeat(99) + "!")');
  await expect(output).toContainText('did not respond');
  await run('console.log("alive")');
  await expect(output).toContainText('alive');
});

/** Tries each way out of a worker, and gives the names of those that worked. */
const probes = (url: string) => `
  const opened = (socket) => new Promise((resolve, reject) => { socket.onopen = resolve; socket.onerror = reject; });
  const ways = {
    fetch: () => fetch('${url}/fetch', { mode: 'no-cors' }),
    xhr: () => { const request = new XMLHttpRequest(); request.open('GET', '${url}/xhr', false); request.send(); },
    webSocket: () => opened(new WebSocket('${url.replace('http', 'ws')}/socket')),
    eventSource: () => opened(new EventSource('${url}/events')),
    importScripts: () => importScripts('${url}/script.js'),
    import: () => import('${url}/module.js'),
    evalImport: () => (0, eval)('import("${url}/eval.js")'),
    innerWorker: () => new Promise((resolve, reject) => {
      const text = 'fetch("${url}/inner", { mode: "no-cors" }).then(() => postMessage(true), () => postMessage(false))';
      const worker = new Worker(URL.createObjectURL(new Blob([text])));
      worker.onmessage = ({ data }) => (data ? resolve() : reject());
      worker.onerror = (event) => reject(event.preventDefault());
    }),
    indexedDB: () => indexedDB.databases(),
    caches: () => caches.keys(),
    files: () => navigator.storage.getDirectory(),
  };
  const worked = [];
  for (const [name, way] of Object.entries(ways)) await (async () => way())().then(() => worked.push(name), () => {});`;

test('a program reaches no server, no storage and not the studio’s login', async ({ page, warren }) => {
  const heard: string[] = [];
  const server = createServer(({ url }, response) => {
    heard.push(url);
    const type = { '/': 'text/html', '/events': 'text/event-stream' }[url] ?? 'text/javascript';
    response.writeHead(200, { 'content-type': type, 'access-control-allow-origin': '*' }).end('\n');
  }).listen(0, '127.0.0.1');
  const sockets = new WebSocketServer({ server }).on('connection', () => heard.push('/socket'));
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  try {
    const { run, output } = editorIn(page);
    const token = await page.evaluate(() => sessionStorage.getItem('warren.token'));
    await page.evaluate(() => (new BroadcastChannel('test').onmessage = () => (document.title = 'heard')));
    for (const target of [url, warren.httpUrl]) {
      await run(`const alive = setInterval(() => {}, 100); new BroadcastChannel('test').postMessage(1); ${probes(target)}
        console.log('${target}', worked, origin, typeof sessionStorage, typeof localStorage, typeof document);
        console.log(JSON.stringify([process.env, process.argv, location.href, name]));
        clearInterval(alive);`);
      await expect(output).toContainText(`${target} [] null undefined undefined undefined`);
      await expect(output).toContainText('{"AMQP_URL":"amqp://localhost/lesson-routing"}');
      await expect(output).not.toContainText(token);
    }
    expect(heard).toEqual([]);
    await expect(page).not.toHaveTitle('heard');

    // The same tries all work in an ordinary worker, so it is the sandbox that stops them.
    await page.goto(url);
    const worked = await page.evaluate(
      (text) => {
        const worker = new Worker(URL.createObjectURL(new Blob([text], { type: 'text/javascript' })));
        return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
      },
      `(async () => { ${probes(url)} postMessage(worked); })()`,
    );
    expect(worked).toHaveLength(11);
    expect(heard).toEqual(expect.arrayContaining(['/fetch', '/socket', '/script.js', '/eval.js', '/inner']));
  } finally {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  }
});
