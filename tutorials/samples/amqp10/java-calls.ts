import type { Consumer, Producer, SceneBinding, Table } from '../../contract/index.ts';
import { keyOf, type Calls } from '../calls.ts';
import { callerRound, WAITING_CALLS } from '../java-calls.ts';
import { block, bodyBytes, JAVA_STATEMENTS, literal, nest, table, template } from '../java-syntax.ts';
import { declarations, habitsOf } from '../programs.ts';
import { about, quote, quoteIfSet, type Known, type Lines } from '../source.ts';
import { consumerTerms, creditOf, ifWritten, messageTerms, NOTES, queueAddress } from './terms.ts';

const OWN_QUEUE = 'management.queue().exclusive(true).declare().name()';

export const PUBLISHER = `Publisher publisher = connection.publisherBuilder().build(); // ${NOTES.anonymous}`;

/** So many messages may be waiting for their outcomes. */
const windowOf = ({ confirms }: Producer): number => (confirms === 'each' || confirms === 'transaction' ? 1 : 100);

/** Writes a builder's calls, without those that have no value. */
const chain = (settings: Record<string, string | number | undefined>): string[] =>
  Object.entries(settings).flatMap(([name, value]) => (value === undefined ? [] : `.${name}(${value})`));

/** `key` is an expression. */
export const toAddress = (exchange: string, key: string): string =>
  `.toAddress()${exchange === '' ? `.queue(${key})` : `.exchange(${quote(exchange)}).key(${key})`}.message()`;

function declare(
  kind: 'exchange' | 'queue',
  item: { name: string; durable: boolean; autoDelete: boolean; arguments: Table; internal?: boolean; type?: string },
): Lines {
  const what = `the ${kind} ${quote(item.name)}`;
  if (!item.durable || item.internal)
    return `// Declare ${what} with another client. This one cannot make it ${item.internal ? 'internal' : 'transient'}.`;
  return ifWritten('//', what, item.arguments, () => {
    const autoDelete = item.autoDelete ? 'true' : undefined;
    const settings = chain({ type: quoteIfSet(item.type), autoDelete, arguments: table(item.arguments) });
    return `management.${kind}(${quote(item.name)})${settings.join('')}.declare();`;
  });
}

function bindingCall(verb: 'bind' | 'unbind', binding: SceneBinding): Lines {
  const { source, destination, destinationType, routingKey, arguments: args } = binding;
  return ifWritten('//', `a binding to ${quote(destination)}`, args, () => {
    const settings = chain({
      sourceExchange: quote(source),
      [destinationType === 'queue' ? 'destinationQueue' : 'destinationExchange']: quote(destination),
      key: quote(routingKey),
      arguments: table(args),
    });
    return `management.${verb === 'bind' ? 'binding' : verb}()${settings.join('')}.${verb}();`;
  });
}

function publish(producer: Producer, known: Known): Lines {
  const { properties, annotations, ttlMs, notes } = messageTerms(producer, 0);
  const { calls, replyTo, priority } = producer;
  const settings = chain({
    durable: String(producer.persistent),
    contentType: quoteIfSet(producer.contentType),
    messageId: producer.messageId ? template(producer.messageId, known) : undefined,
    correlationId: calls ? 'id' : quoteIfSet(producer.correlationId),
    replyTo: calls || replyTo === undefined ? undefined : quote(queueAddress(replyTo)),
    priority: priority === undefined ? undefined : `(byte) ${priority}`,
    ttl: ttlMs === undefined ? undefined : `Duration.ofMillis(${literal(ttlMs)})`,
  });
  return [
    notes.map((note) => `// ${note}`),
    'window.acquire();',
    `publisher.publish(publisher.message(${bodyBytes(producer, known)})`,
    nest(
      settings,
      properties.map(([name, value]) => `.property(${quote(name)}, ${literal(value)})`),
      annotations.map(([name, value]) => `.annotation(${quote(name)}, ${literal(value)})`),
      calls && '.replyToAddress().queue(replyQueue).message()',
      `${toAddress(producer.exchange, keyOf(known))}, onOutcome);`,
    ),
  ];
}

/** Sets `queue` to the consumer's, which a subscriber first declares and binds. */
export function queueOf({ subscribe, queue }: Consumer): Lines {
  if (!subscribe) return about(`queue:${queue}`, `String queue = ${quote(queue)};`);
  const source = `management.binding().sourceExchange(${quote(subscribe.exchange)})`;
  return about(
    `exchange:${subscribe.exchange}`,
    `String queue = ${OWN_QUEUE};`,
    subscribe.routingKeys.map((key) => `${source}.destinationQueue(queue).key(${quote(key)}).bind();`),
  );
}

export function consumeCalls(consumer: Consumer): Lines {
  const { priority, offset, notes } = consumerTerms(consumer, true);
  const start =
    typeof offset === 'string' ? `ConsumerBuilder.StreamOffsetSpecification.${offset.toUpperCase()}` : offset;
  return [
    notes.map((note) => `// ${note}`),
    'connection.consumerBuilder().queue(queue)',
    nest(
      habitsOf(consumer).acks === 'auto' && '.preSettled()',
      chain({ initialCredits: creditOf(consumer), priority }),
      start !== undefined && `.stream().offset(${typeof start === 'number' ? literal(start) : start}).builder()`,
      '.messageHandler(handle).build();',
    ),
  ];
}

export const JAVA_AMQP10: Calls = {
  ...JAVA_STATEMENTS,
  connect: ({ url }, tls) => [
    `Connection connection = environment.connectionBuilder().uri(${quote(url)})`,
    nest(tls && '.tls().sslContext(contextThatTrustsTheCa).connection()', '.build();'),
  ],
  close: 'connection.close();',
  declare: (topology) =>
    declarations(topology, {
      comment: '//',
      exchange: (exchange) => declare('exchange', exchange),
      queue: (queue) => declare('queue', queue),
      binding: (binding) => bindingCall('bind', binding),
    }),
  unbind: (binding) => bindingCall('unbind', binding),
  delete: (kind, name) => `management.${kind}Delete(${quote(name)});`,
  purge: (queue) => `management.queuePurge(${quote(queue)});`,
  prepare: (producer) => [
    producer.confirms === 'transaction' && `// ${NOTES.transaction}`,
    PUBLISHER,
    `Semaphore window = new Semaphore(${windowOf(producer)}); // So many messages may be waiting for their outcomes.`,
    'Publisher.Callback onOutcome = outcome -> {',
    nest(
      'if (outcome.status() != Publisher.Status.ACCEPTED) System.out.println("Not accepted: " + outcome.status());',
      'window.release();',
    ),
    '};',
  ],
  publish,
  finish: (producer) => `window.acquire(${windowOf(producer)}); // Waits for the last outcomes.`,
  listenForReplies: ({ replyQueue }) => [
    replyQueue === 'direct' &&
      '// This client has direct reply-to only in its Requester, so this uses a queue of its own.',
    `String replyQueue = ${OWN_QUEUE};`,
    'connection.consumerBuilder().queue(replyQueue).preSettled().messageHandler(onReply).build();',
  ],
  request: publish,
  caller: (producer) => ({
    before: [
      WAITING_CALLS,
      'Consumer.MessageHandler onReply = (context, reply) -> {',
      nest(
        'CompletableFuture<String> answer = waiting.remove(String.valueOf(reply.correlationId()));',
        'if (answer != null) answer.complete(new String(reply.body(), StandardCharsets.UTF_8));',
      ),
      '};',
      JAVA_AMQP10.listenForReplies(producer),
    ],
    round: callerRound(producer, publish(producer, {})),
  }),
  consume: (consumer) => [queueOf(consumer), consumeCalls(consumer)],
  consumeOnChannels: (queue, count) => [
    '// AMQP 1.0 has no channels. Each consumer is a link.',
    block(
      `for (int n = 1; n <= ${count}; n++)`,
      `connection.consumerBuilder().queue(${quote(queue)}).preSettled().messageHandler(handle).build();`,
    ),
  ],
  settle: ({ how, requeue }) => `context.${how === 'ack' ? 'accept' : requeue ? 'requeue' : 'discard'}();`,
};
