import { createRequire } from 'node:module';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CompletionContext } from '@codemirror/autocomplete';
import { javascriptLanguage } from '@codemirror/lang-javascript';
import { EditorState } from '@codemirror/state';
import { expect, test } from 'vitest';
import { CALLS, MEMBERS, OPTIONS } from './amqplib-calls.ts';
import { completeAmqplib } from './completion.ts';

/** The cursor is at the bar. */
function offered(text: string) {
  const state = EditorState.create({ doc: text.replace('|', ''), extensions: javascriptLanguage });
  return completeAmqplib(new CompletionContext(state, text.indexOf('|'), false))?.options.map(({ label }) => label);
}

test.for([
  ["const mq = require('amqplib');\nmq.|", 'connect'],
  ["import rabbit from 'amqplib';\nrabbit.|", 'connect'],
  ['const c = await amqp.connect(url);\nc.|', 'createChannel'],
  ['const $x = await c.createConfirmChannel();\n$x.as|', 'assertQueue'],
  ['c.createChannel(function (error, line) { line.| })', 'consume'],
  ["amqp.connect('amqp://localhost', (error, link) => { link.| })", 'createChannel'],
  ["channel.consume('rpc', async (request) => { request.| })", 'properties'],
  ['anything.properties.|', 'replyTo'],
  ['this.channel.|', 'publish'],
  ["ch.assertQueue('a', { exclusive: true, du| })", 'durable'],
  ["ch.sendToQueue('a', Buffer.from('b'), { per| })", 'persistent'],
])('after %s it offers %s', ([text, label]) => {
  expect(offered(text)).toContain(label);
});

test.for([
  'console.|',
  "'channel.|'",
  '// channel.|',
  'JSON.stringify({ du| })',
  "ch.assertQueue('a', { durable: tr| })",
  'a.constructor({ b| })',
])('after %s it offers nothing', (text) => {
  expect(offered(text)).toBeUndefined();
});

test('amqplib has every call, option and member that is offered', () => {
  const require = createRequire(join(process.cwd(), 'package.json'));
  const lib = join(dirname(require.resolve('amqplib')), 'lib');
  const { ChannelModel, ConfirmChannel } = require(join(lib, 'channel_model.js'));
  const real = { amqp: require('amqplib'), connection: ChannelModel.prototype, channel: ConfirmChannel.prototype };
  for (const [receiver, calls] of Object.entries(CALLS))
    for (const name of Object.keys(calls)) expect(real[receiver][name], name).toBeTypeOf('function');
  const types = readFileSync(join(lib, 'properties.d.ts'), 'utf8');
  for (const name of Object.values({ ...OPTIONS, ...MEMBERS }).flat())
    expect(types, name).toMatch(new RegExp(`\\b${name}\\??:`));
});
