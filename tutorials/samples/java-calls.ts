import type { Consumer, Producer, SceneBinding } from '../contract/index.ts';
import type { Settlement } from '../runner/actions.ts';
import { keyOf, type Calls } from './calls.ts';
import { block, bodyBytes, className, JAVA_STATEMENTS, nest, table, template } from './java-syntax.ts';
import { declarations, habitsOf, REMARKS } from './programs.ts';
import { about, list, quote, quoteIfSet, type Known, type Lines } from './source.ts';

const AWAIT_CONFIRMS = `if (!channel.waitForConfirms(30_000)) ${JAVA_STATEMENTS.print(quote(REMARKS.refused))}`;

function bindingCall(verb: 'Bind' | 'Unbind', binding: SceneBinding): string {
  const { source, destination, destinationType, routingKey, arguments: args } = binding;
  return `channel.${destinationType}${verb}(${list([quote(destination), quote(source), quote(routingKey), table(args)])});`;
}

function publish(producer: Producer, known: Known): Lines {
  const settings = Object.entries({
    deliveryMode: producer.persistent ? 2 : undefined,
    contentType: quoteIfSet(producer.contentType),
    messageId: producer.messageId ? template(producer.messageId, known) : undefined,
    correlationId: producer.calls ? 'id' : quoteIfSet(producer.correlationId),
    replyTo: producer.calls ? 'replyQueue' : quoteIfSet(producer.replyTo),
    priority: producer.priority,
    expiration: quoteIfSet(producer.expirationMs),
    headers: table(producer.headers),
  }).flatMap(([name, value]) => (value === undefined ? [] : `.${name}(${value})`));
  const head = `channel.basicPublish(${list([quote(producer.exchange), keyOf(known), producer.mandatory && 'true'])},`;
  const tail = `${bodyBytes(producer, known)});`;
  return [
    settings.length === 0
      ? `${head} null, ${tail}`
      : [head, nest('new AMQP.BasicProperties.Builder()', nest(settings, '.build(),'), tail)],
    producer.confirms === 'each' && AWAIT_CONFIRMS,
    producer.confirms === 'transaction' && 'channel.txCommit();',
  ];
}

export const WAITING_CALLS = 'Map<String, CompletableFuture<String>> waiting = new ConcurrentHashMap<>();';

/** Sends `request` for each of `keys`, and prints the answers that `waiting` is given. */
export function callerRound(producer: Producer, request: Lines): Lines {
  const isParallel = producer.calls === 'parallel';
  const printAnswer = 'System.out.println("Reply: " + answer.get());';
  return [
    isParallel && 'List<CompletableFuture<String>> answers = new ArrayList<>();',
    block(
      'for (String key : keys)',
      'String id = UUID.randomUUID().toString();',
      `CompletableFuture<String> answer = new CompletableFuture<String>().completeOnTimeout("none in time", ${Math.ceil(producer.timeoutMs)}, TimeUnit.MILLISECONDS);`,
      'waiting.put(id, answer);',
      request,
      isParallel ? 'answers.add(answer);' : printAnswer,
    ),
    isParallel && `for (CompletableFuture<String> answer : answers) ${printAnswer}`,
  ];
}

function caller(producer: Producer): ReturnType<Calls['caller']> {
  return {
    before: [
      WAITING_CALLS,
      'DeliverCallback onReply = (tag, reply) -> {',
      nest(
        'CompletableFuture<String> answer = waiting.remove(reply.getProperties().getCorrelationId());',
        'if (answer != null) answer.complete(new String(reply.getBody(), StandardCharsets.UTF_8));',
      ),
      '};',
      JAVA.listenForReplies(producer),
    ],
    round: callerRound(producer, publish(producer, {})),
  };
}

/** Declares and binds a subscriber's own queue, as `queue`. */
export function subscription({ subscribe }: Consumer): Lines {
  if (!subscribe) return undefined;
  return about(
    `exchange:${subscribe.exchange}`,
    'String queue = channel.queueDeclare().getQueue();',
    subscribe.routingKeys.map((key) => `channel.queueBind(queue, ${quote(subscribe.exchange)}, ${quote(key)});`),
  );
}

export function consumeCalls(consumer: Consumer, queue: string, onCancel: string): Lines {
  const { acks, prefetch } = habitsOf(consumer);
  return [
    prefetch > 0 && `channel.basicQos(${prefetch});`,
    `channel.basicConsume(${list([queue, String(acks === 'auto'), table(consumer.arguments), 'handle', onCancel])});`,
  ];
}

export const JAVA: Calls = {
  ...JAVA_STATEMENTS,
  connect: ({ url }, tls) => [
    tls && 'factory.useSslProtocol(contextThatTrustsTheCa);',
    `factory.setUri(${quote(url)});`,
    'Connection connection = factory.newConnection();',
    'Channel channel = connection.createChannel();',
  ],
  close: 'connection.close();',
  declare: (topology) =>
    declarations(topology, {
      comment: '//',
      exchange: ({ name, type, durable, autoDelete, internal, arguments: args }) =>
        `channel.exchangeDeclare(${quote(name)}, ${quote(type)}, ${durable}, ${autoDelete}, ${internal}, ${table(args) ?? 'null'});`,
      queue: ({ name, durable, autoDelete, arguments: args }) =>
        `channel.queueDeclare(${quote(name)}, ${durable}, false, ${autoDelete}, ${table(args) ?? 'null'});`,
      binding: (binding) => bindingCall('Bind', binding),
    }),
  unbind: (binding) => bindingCall('Unbind', binding),
  delete: (kind, name) => `channel.${kind}Delete(${quote(name)});`,
  purge: (queue) => `channel.queuePurge(${quote(queue)});`,
  prepare: ({ confirms, mandatory }) => [
    (confirms === 'each' || confirms === 'batch') && 'channel.confirmSelect();',
    confirms === 'transaction' && 'channel.txSelect();',
    mandatory && 'channel.addReturnListener(returned -> System.out.println("Returned: " + returned.getRoutingKey()));',
  ],
  publish,
  finish: ({ confirms }) => confirms === 'batch' && AWAIT_CONFIRMS,
  listenForReplies: ({ replyQueue }) => [
    `String replyQueue = ${replyQueue === 'direct' ? '"amq.rabbitmq.reply-to"' : 'channel.queueDeclare().getQueue()'};`,
    'channel.basicConsume(replyQueue, true, onReply, tag -> {});',
  ],
  request: publish,
  caller,
  consume: (consumer) => [
    subscription(consumer),
    consumeCalls(consumer, consumer.subscribe ? 'queue' : quote(consumer.queue), 'tag -> {}'),
  ],
  consumeOnChannels: (queue, count) =>
    JAVA.loop(
      { first: 1, last: String(count) },
      `connection.createChannel().basicConsume(${quote(queue)}, true, handle, tag -> {});`,
    ),
  settle: (settlement) => settleCall(settlement, 'delivery.getEnvelope().getDeliveryTag()'),
};

export function settleCall({ how, requeue }: Settlement, tag: string): string {
  const rest = [how !== 'reject' && 'false', how !== 'ack' && String(requeue)];
  return `channel.basic${className([how])}(${list([tag, ...rest])});`;
}
