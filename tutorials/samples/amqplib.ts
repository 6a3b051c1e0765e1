import { amqplibTable } from '../actors/amqplib-fields.ts';
import type { Consumer, Producer, SampleProject, Table } from '../contract/index.ts';
import type { Topology } from '../playground/topology.ts';
import { declarations, habitsOf, REMARKS, type Program, type Target } from './programs.ts';
import { about, indenter, list, quote, quoteIfSet, sampleFile, templateParts, type Lines } from './source.ts';

const nest = indenter(2);

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (Buffer.isBuffer(value)) return `Buffer.from(${quote(value.toString('base64'))}, "base64")`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'number') return Object.is(value, -0) ? '-0' : String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  // Written plainly, `__proto__` would set the object's prototype.
  const entries = Object.entries(value).map(
    ([name, inner]) => `${name === '__proto__' ? `[${quote(name)}]` : quote(name)}: ${literal(inner)}`,
  );
  return `{ ${entries.join(', ')} }`;
}

const table = (value: Table): string | false => Object.keys(value).length > 0 && literal(amqplibTable(value));

function options(values: Record<string, string | number | boolean | undefined>): string | false {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined && value !== false);
  return entries.length > 0 && `{ ${entries.map(([name, value]) => `${name}: ${String(value)}`).join(', ')} }`;
}

function template(text: string): string {
  const parts = templateParts(text);
  if (parts.length === 1) return quote(text);
  return `\`${parts.map((part, index) => (index % 2 ? `\${${part}}` : quote(part).slice(1, -1).replace(/[`$]/g, '\\$&'))).join('')}\``;
}

function declare(topology: Topology): Lines {
  return declarations(topology, {
    comment: '//',
    exchange: ({ name, type, durable, autoDelete, internal, arguments: args }) =>
      `await channel.assertExchange(${list([quote(name), quote(type), options({ durable: String(durable), autoDelete, internal, arguments: table(args) })])});`,
    queue: ({ name, durable, autoDelete, arguments: args }) =>
      `await channel.assertQueue(${list([quote(name), options({ durable: String(durable), autoDelete, arguments: table(args) })])});`,
    binding: ({ source, destination, destinationType, routingKey, arguments: args }) =>
      `await channel.bind${destinationType === 'queue' ? 'Queue' : 'Exchange'}(${list([quote(destination), quote(source), quote(routingKey), table(args)])});`,
  });
}

function publish(producer: Producer): string {
  const content = producer.bodyEncoding === 'base64' ? `${quote(producer.body)}, "base64"` : template(producer.body);
  const properties = options({
    persistent: producer.persistent,
    mandatory: producer.mandatory,
    contentType: quoteIfSet(producer.contentType),
    messageId: producer.messageId && template(producer.messageId),
    correlationId: producer.calls ? 'id' : quoteIfSet(producer.correlationId),
    replyTo: producer.calls ? 'replies' : quoteIfSet(producer.replyTo),
    priority: producer.priority,
    expiration: quoteIfSet(producer.expirationMs),
    headers: table(producer.headers),
  });
  return `channel.publish(${list([quote(producer.exchange), 'key', `Buffer.from(${content})`, properties])})`;
}

function caller(producer: Producer): Lines {
  return [
    producer.replyQueue === 'direct'
      ? 'const replies = "amq.rabbitmq.reply-to";'
      : 'const { queue: replies } = await channel.assertQueue("", { exclusive: true, durable: false });',
    'const waiting = new Map();',
    'await channel.consume(replies, (reply) => waiting.get(reply.properties.correlationId)?.(reply), { noAck: true });',
    '',
    'async function call(key, n) {',
    nest(
      'const id = randomUUID();',
      'const answered = new Promise((resolve) => waiting.set(id, resolve));',
      `${publish(producer)};`,
      `const reply = await Promise.race([answered, sleep(${producer.timeoutMs}, undefined, { ref: false })]);`,
      'waiting.delete(id);',
      'console.log(reply ? `Reply: ${reply.content}` : "No reply in time");',
    ),
    '}',
    '',
  ];
}

function send(producer: Producer): Lines {
  const { calls, confirms, ratePerSecond, routingKeys, workMs } = producer;
  return [
    `// ${REMARKS.usage}`,
    `const keys = process.argv[3] === undefined ? ${literal(routingKeys)} : [process.argv[3]];`,
    `const count = Number(process.argv[2] ?? ${ratePerSecond ? 'Infinity' : calls ? 1 : 'keys.length'});`,
    '',
    producer.mandatory && ['channel.on("return", ({ fields }) => console.log("Returned:", fields.routingKey));', ''],
    calls && caller(producer),
    'for (let n = 1; n <= count; n++) {',
    nest(
      workMs > 0 && `await sleep(${workMs}); // ${REMARKS.work}`,
      calls === 'series' && 'for (const key of keys) await call(key, n);',
      calls === 'parallel' && 'await Promise.all(keys.map((key) => call(key, n)));',
      !calls && [
        'const key = keys[(n - 1) % keys.length];',
        about(`exchange:${producer.exchange}`, `const hasRoom = ${publish(producer)};`),
        'if (!hasRoom) await once(channel, "drain");',
        confirms === 'transaction' && '// amqplib has no transactions. A confirm for each message is as safe.',
        (confirms === 'each' || confirms === 'transaction') && 'await channel.waitForConfirms();',
        'console.log("Sent", n, key);',
      ],
      ratePerSecond > 0 && `await sleep(1000 / ${ratePerSecond});`,
    ),
    '}',
    confirms === 'batch' && 'await channel.waitForConfirms();',
  ];
}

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
    answers && [
      'const { replyTo, correlationId } = message.properties;',
      'if (replyTo) channel.sendToQueue(replyTo, Buffer.from(`Done: ${text}`), { correlationId });',
    ],
    consumer.idempotent && 'if (message.properties.messageId) doneIds.add(message.properties.messageId);',
  ];
}

function handle(consumer: Consumer): Lines {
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
  const { subscribe, queue, workMs, arguments: args } = program.actor;
  const { acks, prefetch } = habitsOf(program.actor);
  const inTurn = workMs > 0 && prefetch !== 1;
  return [
    subscribe
      ? about(`exchange:${subscribe.exchange}`, [
          'const { queue } = await channel.assertQueue("", { exclusive: true, durable: false });',
          subscribe.routingKeys.map(
            (key) => `await channel.bindQueue(queue, ${quote(subscribe.exchange)}, ${quote(key)});`,
          ),
        ])
      : about(`queue:${queue}`, `const queue = ${quote(queue)};`),
    '',
    'async function work(message) {',
    nest(work(program)),
    '}',
    '',
    'async function handle(message) {',
    nest('if (message === null) throw new Error("The broker cancelled this consumer");', handle(program.actor)),
    '}',
    '',
    prefetch > 0 && `await channel.prefetch(${prefetch});`,
    inTurn && [
      '// amqplib does not wait for a handler, so this keeps it to one message at a time.',
      'let turn = Promise.resolve();',
    ],
    `await channel.consume(queue, ${inTurn ? '(message) => (turn = turn.then(() => handle(message)))' : 'handle'}, ${list([options({ noAck: String(acks === 'auto'), arguments: table(args) })])});`,
    'console.log("Waiting for messages. Ctrl+C stops.");',
  ];
}

function source(program: Program, { url }: Target): Lines {
  const { actor } = program;
  const producer = actor?.kind === 'producer' ? actor : undefined;
  const consumer = actor?.kind === 'consumer' ? actor : undefined;
  const body = [
    `const channel = await connection.create${producer && producer.confirms !== 'off' ? 'Confirm' : ''}Channel();`,
    '',
    declare(program.topology),
    '',
    actor &&
      about(`actor:${actor.name}`, producer && send(producer), consumer && receive({ ...program, actor: consumer })),
  ];
  const name = actor ? `clientProperties: { connection_name: ${quote(actor.name)} }` : '';
  return [
    producer?.calls && 'import { randomUUID } from "node:crypto";',
    producer && !producer.calls && 'import { once } from "node:events";',
    Boolean(actor?.workMs || producer?.ratePerSecond || producer?.calls) &&
      'import { setTimeout as sleep } from "node:timers/promises";',
    'import amqp from "amqplib";',
    '',
    actor?.tls && `// ${REMARKS.tls}`,
    `const url = process.env.AMQP_URL ?? ${quote(url)};`,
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

export function amqplibProject(programs: Program[], target: Target): SampleProject {
  const manifest = { name: 'warren-sample', private: true, dependencies: { amqplib: '^2.4.4' } };
  const files = programs.map((program) => {
    const path = `${program.words.join('-')}.mjs`;
    return sampleFile(
      { path, language: 'javascript', run: `node ${path}`, actor: program.actor?.name },
      source(program, target),
    );
  });
  const packageFile = sampleFile({ path: 'package.json', language: 'json' }, JSON.stringify(manifest, null, 2));
  return { client: 'amqplib', install: 'npm install amqplib', files: [...files, packageFile] };
}
