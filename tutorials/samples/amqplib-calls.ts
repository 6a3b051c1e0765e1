import { amqplibTable } from '../actors/amqplib-fields.ts';
import type { Consumer, Producer, SceneBinding, Table } from '../contract/index.ts';
import { keyOf, type Calls } from './calls.ts';
import { declarations, habitsOf, REMARKS } from './programs.ts';
import { about, indenter, list, quote, quoteIfSet, templateParts, type Known, type Lines } from './source.ts';

export const nest = indenter(2);

const OWN_QUEUE = 'await channel.assertQueue("", { exclusive: true, durable: false });';
const PRINT_REFUSAL = `console.log(${quote(REMARKS.refused)})`;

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

function template(text: string, known: Known): string {
  const parts = templateParts(text, known);
  if (parts.length === 1) return quote(parts.join(''));
  return `\`${parts.map((part, index) => (index % 2 ? `\${${part}}` : quote(part).slice(1, -1).replace(/[`$]/g, '\\$&'))).join('')}\``;
}

function bindingCall(verb: 'bind' | 'unbind', binding: SceneBinding): string {
  const { source, destination, destinationType, routingKey, arguments: args } = binding;
  return `await channel.${verb}${destinationType === 'queue' ? 'Queue' : 'Exchange'}(${list([quote(destination), quote(source), quote(routingKey), table(args)])});`;
}

function publishCall(producer: Producer, known: Known): string {
  const { body, bodyEncoding, calls } = producer;
  const content = bodyEncoding === 'base64' ? `${quote(body)}, "base64"` : template(body, known);
  const properties = options({
    persistent: producer.persistent,
    mandatory: producer.mandatory,
    contentType: quoteIfSet(producer.contentType),
    messageId: producer.messageId ? template(producer.messageId, known) : undefined,
    correlationId: calls ? 'id' : quoteIfSet(producer.correlationId),
    replyTo: calls ? 'replies' : quoteIfSet(producer.replyTo),
    priority: producer.priority,
    expiration: quoteIfSet(producer.expirationMs),
    headers: table(producer.headers),
  });
  const rest = producer.confirms === 'batch' ? [properties || '{}', 'onConfirm'] : [properties];
  return `channel.publish(${list([quote(producer.exchange), keyOf(known), `Buffer.from(${content})`, ...rest])})`;
}

function replyQueue(producer: Producer): string {
  return producer.replyQueue === 'direct'
    ? 'const replies = "amq.rabbitmq.reply-to";'
    : `const { queue: replies } = ${OWN_QUEUE}`;
}

/** Declares and binds a subscriber's own queue, as `queue`. */
export function subscription({ subscribe }: Consumer): Lines {
  if (!subscribe) return undefined;
  const { exchange, routingKeys } = subscribe;
  return about(
    `exchange:${exchange}`,
    `const { queue } = ${OWN_QUEUE}`,
    routingKeys.map((key) => `await channel.bindQueue(queue, ${quote(exchange)}, ${quote(key)});`),
  );
}

export function consumeCalls(consumer: Consumer, queue: string, handler: string): Lines {
  const { acks, prefetch } = habitsOf(consumer);
  const settings = options({ noAck: String(acks === 'auto'), arguments: table(consumer.arguments) });
  return [
    prefetch > 0 && `await channel.prefetch(${prefetch});`,
    `await channel.consume(${list([queue, handler, settings])});`,
  ];
}

export const AMQPLIB: Calls = {
  comment: '//',
  connect: ({ url }, tls) => [
    `const connection = await amqp.connect(${list([quote(url), tls && '{ ca: [readFileSync(caFile)] }'])});`,
    'const channel = await connection.createChannel();',
  ],
  close: 'await connection.close();',
  declare: (topology) =>
    declarations(topology, {
      comment: '//',
      exchange: ({ name, type, durable, autoDelete, internal, arguments: args }) =>
        `await channel.assertExchange(${list([quote(name), quote(type), options({ durable: String(durable), autoDelete, internal, arguments: table(args) })])});`,
      queue: ({ name, durable, autoDelete, arguments: args }) =>
        `await channel.assertQueue(${list([quote(name), options({ durable: String(durable), autoDelete, arguments: table(args) })])});`,
      binding: (binding) => bindingCall('bind', binding),
    }),
  unbind: (binding) => bindingCall('unbind', binding),
  delete: (kind, name) => `await channel.delete${kind === 'queue' ? 'Queue' : 'Exchange'}(${quote(name)});`,
  purge: (queue) => `await channel.purgeQueue(${quote(queue)});`,
  readArguments: (keys, count) => [
    `const keys = process.argv[3] === undefined ? ${literal(keys)} : [process.argv[3]];`,
    `const count = Number(process.argv[2] ?? ${count === 'keys' ? 'keys.length' : count});`,
  ],
  prepare: ({ confirms, mandatory }) => [
    confirms === 'transaction' && '// amqplib has no transactions. A confirm for each message is as safe.',
    confirms === 'batch' && `const onConfirm = (error) => error && ${PRINT_REFUSAL};`,
    mandatory && 'channel.on("return", ({ fields }) => console.log("Returned:", fields.routingKey));',
  ],
  openChannel: (producer) =>
    `const channel = await connection.create${producer && producer.confirms !== 'off' ? 'Confirm' : ''}Channel();`,
  publish: (producer, known, isBulk) => [
    isBulk
      ? [`const hasRoom = ${publishCall(producer, known)};`, 'if (!hasRoom) await once(channel, "drain");']
      : `${publishCall(producer, known)};`,
    (producer.confirms === 'each' || producer.confirms === 'transaction') &&
      `await channel.waitForConfirms().catch(() => ${PRINT_REFUSAL});`,
  ],
  finish: ({ confirms }) => confirms === 'batch' && 'await Promise.allSettled([channel.waitForConfirms()]);',
  request: (producer, known) => `${publishCall(producer, known)};`,
  listenForReplies: (producer) => [replyQueue(producer), 'await channel.consume(replies, onReply, { noAck: true });'],
  caller: (producer) => ({
    before: [
      'const waiting = new Map();',
      'const onReply = (reply) => waiting.get(reply.properties.correlationId)?.(reply);',
      AMQPLIB.listenForReplies(producer),
      '',
      'async function call(key, n) {',
      nest(
        'const id = randomUUID();',
        'const answered = new Promise((resolve) => waiting.set(id, resolve));',
        AMQPLIB.request(producer, {}),
        `const reply = await Promise.race([answered, sleep(${producer.timeoutMs}, undefined, { ref: false })]);`,
        'waiting.delete(id);',
        'console.log("Reply:", reply ? reply.content.toString() : "none in time");',
      ),
      '}',
    ],
    round:
      producer.calls === 'series'
        ? 'for (const key of keys) await call(key, n);'
        : 'await Promise.all(keys.map((key) => call(key, n)));',
  }),
  consume: (consumer) => [
    subscription(consumer),
    consumeCalls(consumer, consumer.subscribe ? 'queue' : quote(consumer.queue), 'handle'),
  ],
  consumeOnChannels: (queue, count) =>
    AMQPLIB.loop({ first: 1, last: String(count) }, [
      'const channel = await connection.createChannel();',
      `await channel.consume(${quote(queue)}, handle, { noAck: true });`,
    ]),
  settle: ({ how, requeue }) =>
    `channel.${how}(${list(['message', how === 'nack' && 'false', how !== 'ack' && String(requeue)])});`,
  loop: ({ first, last, keys }, body) => [
    `for (let n = ${first}; n <= ${last}; n++) {`,
    nest(
      keys === 'keys'
        ? 'const key = keys[(n - 1) % keys.length];'
        : keys && `const key = ${literal(keys)}[(n - ${first}) % ${keys.length}];`,
      body,
    ),
    '}',
  ],
  every: (period, statement) => `if (n % ${period} === 0) ${statement}`,
  sleep: (durationMs) => `await sleep(${durationMs});`,
  print: (...expressions) => `console.log(${list(expressions)});`,
};
