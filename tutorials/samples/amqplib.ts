import type { Consumer, SampleFile, SampleProject } from '../contract/index.ts';
import { AMQPLIB, consumeCalls, nest, subscription } from './amqplib-calls.ts';
import { senderBody } from './calls.ts';
import { habitsOf, REMARKS, urlFor, type Program, type Target } from './programs.ts';
import { about, bareCode, quote, sampleFile, type Lines } from './source.ts';

const IMPORTS = {
  'randomUUID(': 'import { randomUUID } from "node:crypto";',
  'once(': 'import { once } from "node:events";',
  'sleep(': 'import { setTimeout as sleep } from "node:timers/promises";',
};

function work({ actor: consumer, answers }: Program<Consumer>): Lines {
  const { canFail } = habitsOf(consumer);
  return [
    'const text = message.content.toString();',
    'console.log("Received:", text);',
    consumer.idempotent && 'if (doneIds.has(message.properties.messageId)) return;',
    consumer.workMs > 0 && `await sleep(${consumer.workMs}); // ${REMARKS.work}`,
    canFail && [
      consumer.parsesJson && 'JSON.parse(text);',
      consumer.failOn &&
        `if (text.includes(${quote(consumer.failOn)})) throw new Error("cannot process this message");`,
      consumer.failureRate > 0 && `if (Math.random() < ${consumer.failureRate}) throw new Error("a random failure");`,
    ],
    consumer.outputQueue &&
      about(
        `queue:${consumer.outputQueue}`,
        `channel.sendToQueue(${quote(consumer.outputQueue)}, message.content, { persistent: true });`,
      ),
    consumer.outputExchange &&
      about(
        `exchange:${consumer.outputExchange}`,
        `channel.publish(${quote(consumer.outputExchange)}, message.fields.routingKey, message.content, { persistent: true });`,
      ),
    answers && [
      'const { replyTo, correlationId } = message.properties;',
      'if (replyTo) channel.sendToQueue(replyTo, Buffer.from(`Done: ${text}`), { correlationId });',
    ],
    consumer.idempotent && 'if (message.properties.messageId) doneIds.add(message.properties.messageId);',
  ];
}

function handle({ actor: consumer, firstAnswer }: Program<Consumer>): Lines {
  const { acks, canFail } = habitsOf(consumer);
  const { giveUp } = consumer;
  const attempt = [
    'await work(message);',
    acks === 'after' && 'channel.ack(message);',
    acks === 'never' && `// ${REMARKS.never}`,
  ];
  const reject = `channel.reject(message, ${consumer.onFailure === 'requeue'});`;
  const recover = giveUp && [
    'const death = message.properties.headers?.["x-death"]?.find((entry) => entry.queue === queue && entry.reason === "rejected");',
    `if ((death?.count ?? 0) + 1 < ${giveUp.attempts}) return ${reject}`,
    about(`queue:${giveUp.queue}`, `channel.sendToQueue(${quote(giveUp.queue)}, message.content, message.properties);`),
    'channel.ack(message);',
  ];
  return [
    firstAnswer && `if (!message.fields.redelivered) return ${AMQPLIB.settle(firstAnswer)}`,
    acks === 'before' && 'channel.ack(message);',
    canFail
      ? [
          'try {',
          nest(attempt),
          '} catch (error) {',
          nest('console.log("Failed:", error.message);', acks === 'after' && (recover ?? reject)),
          '}',
        ]
      : attempt,
  ];
}

function receive(program: Program<Consumer>): Lines {
  const { actor } = program;
  const inTurn = actor.workMs > 0 && habitsOf(actor).prefetch !== 1;
  return [
    subscription(actor) ?? about(`queue:${actor.queue}`, `const queue = ${quote(actor.queue)};`),
    '',
    'async function work(message) {',
    nest(work(program)),
    '}',
    '',
    'async function handle(message) {',
    nest('if (message === null) throw new Error("The broker cancelled this consumer");', handle(program)),
    '}',
    '',
    inTurn && [
      '// amqplib does not wait for a handler, so this keeps it to one message at a time.',
      'let turn = Promise.resolve();',
    ],
    consumeCalls(actor, 'queue', inTurn ? '(message) => (turn = turn.then(() => handle(message)))' : 'handle'),
    AMQPLIB.print(quote(REMARKS.waiting)),
  ];
}

function source(program: Program, target: Target): Lines {
  const { actor } = program;
  const producer = actor?.kind === 'producer' ? actor : undefined;
  const consumer = actor?.kind === 'consumer' ? actor : undefined;
  const body = [
    AMQPLIB.openChannel?.(producer),
    '',
    AMQPLIB.declare(program.topology),
    '',
    actor &&
      about(
        `actor:${actor.name}`,
        producer && senderBody(AMQPLIB, { ...program, actor: producer }),
        consumer && receive({ ...program, actor: consumer }),
      ),
  ];
  const name = actor ? `clientProperties: { connection_name: ${quote(actor.name)} }` : '';
  return [
    actor?.tls && `// ${REMARKS.tls}`,
    `const url = process.env.AMQP_URL ?? ${quote(urlFor(actor, target))};`,
    consumer?.idempotent && `const doneIds = new Set(); // ${REMARKS.doneIds}`,
    consumer?.reconnect
      ? [
          '',
          '// This runs again after every reconnect.',
          'async function setup(connection) {',
          nest(body),
          '}',
          '',
          `const connection = await amqp.connect(url, { ${name}, recovery: { setup } });`,
          'connection.on("error", (error) => console.log("Reconnecting:", error.message));',
        ]
      : [`const connection = await amqp.connect(url${name && `, { ${name} }`});`, body],
    !consumer && [
      '',
      '// Close the channel first, or the last messages may never leave.',
      'await channel.close();',
      'await connection.close();',
    ],
  ];
}

function fileOf(program: Program, target: Target): SampleFile {
  const path = `${program.words.join('-')}.mjs`;
  const lines = source(program, target);
  const code = bareCode(lines);
  return sampleFile(
    { path, language: 'javascript', run: `node ${path}`, actor: program.actor?.name },
    Object.entries(IMPORTS).map(([use, line]) => code.includes(use) && line),
    'import amqp from "amqplib";',
    '',
    lines,
  );
}

export function amqplibProject(programs: Program[], target: Target): SampleProject {
  const manifest = { name: 'warren-sample', private: true, dependencies: { amqplib: '^2.4.4' } };
  const files = programs.map((program) => fileOf(program, target));
  const packageFile = sampleFile({ path: 'package.json', language: 'json' }, JSON.stringify(manifest, null, 2));
  return { client: 'amqplib', install: 'npm install', files: [...files, packageFile] };
}
