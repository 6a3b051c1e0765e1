import { PASSWORD_PLACEHOLDER, type Endpoint } from '#broker/contract';
import type { Actor, Consumer, Producer, SceneBinding, SceneExchange, SceneQueue } from '../contract/index.ts';
import { keyOf, type Calls } from './calls.ts';
import { settleCall } from './java-calls.ts';
import { block, bodyBytes, JAVA_STATEMENTS, literal, nest, table, template } from './java-syntax.ts';
import { declarations, habitsOf, hasOwnHeartbeat, REMARKS } from './programs.ts';
import { list, quote, quoteIfSet, type Known, type Lines } from './source.ts';

const CHECK_CONFIRM = `if (!confirm.getFuture().get(30, TimeUnit.SECONDS).ack()) ${JAVA_STATEMENTS.print(quote(REMARKS.refused))}`;

/** Spring would read `${…}` in a setting as a placeholder. */
const setting = (text: string): string => quote(text.replaceAll('${', '\\${'));

/** Lists the settings under `spring.rabbitmq` that reach the broker. */
export function connectionSettings(endpoint: Endpoint, tls: boolean): string[] {
  return [
    `host: ${setting(endpoint.host)}`,
    `port: ${endpoint.ports[tls ? 'amqps' : 'amqp']}`,
    `username: ${setting(endpoint.username)}`,
    `password: ${setting(endpoint.password ?? PASSWORD_PLACEHOLDER)}`,
    `virtual-host: ${setting(endpoint.vhost)}`,
    ...(tls ? ['ssl.bundle: warren'] : []),
  ];
}

const isConfirmed = ({ confirms, calls }: Producer): boolean => !calls && (confirms === 'each' || confirms === 'batch');

function listenerSettings(consumer: Consumer): string[] {
  const { acks, prefetch } = habitsOf(consumer);
  const mode = {
    auto: "none # AMQP's auto-ack",
    after: 'auto # ack after the listener returns',
    before: 'manual',
    never: 'manual',
  }[acks];
  return [
    `listener.simple.acknowledge-mode: ${mode}`,
    `listener.simple.prefetch: ${prefetch || '65535 # the most there is; Spring takes 0 for 1'}`,
    `listener.simple.default-requeue-rejected: ${consumer.onFailure !== 'reject'}`,
  ];
}

/** Lists an actor's own settings under `spring.rabbitmq`. */
export function actorSettings(actor: Actor): string[] {
  const own =
    actor.kind === 'consumer'
      ? listenerSettings(actor)
      : [
          isConfirmed(actor) && 'publisher-confirm-type: correlated',
          actor.mandatory && 'publisher-returns: true',
          actor.calls !== undefined && `template.reply-timeout: ${Math.ceil(actor.timeoutMs)}ms`,
        ];
  const heartbeat = hasOwnHeartbeat(actor) && `requested-heartbeat: ${actor.heartbeatSeconds}s`;
  return [...own, heartbeat].filter((line) => line !== false);
}

const asComments = (settings: string[]): Lines => settings.map((line) => `// spring.rabbitmq.${line}`);

export function newExchange({ name, type, durable, autoDelete, internal, arguments: args }: SceneExchange): string {
  if (!['direct', 'fanout', 'topic', 'headers'].includes(type)) {
    return `new CustomExchange(${list([quote(name), quote(type), String(durable), String(autoDelete), table(args)])})`;
  }
  const extras = [
    autoDelete && '.autoDelete()',
    internal && '.internal()',
    table(args) && `.withArguments(${table(args)})`,
  ];
  return `ExchangeBuilder.${type}Exchange(${quote(name)}).durable(${durable})${extras.filter(Boolean).join('')}.build()`;
}

export function newQueue({ name, durable, autoDelete, arguments: args }: SceneQueue): string {
  return `new Queue(${list([quote(name), String(durable), 'false', String(autoDelete), table(args)])})`;
}

export function newBinding({
  source,
  destination,
  destinationType,
  routingKey,
  arguments: args,
}: SceneBinding): string {
  return `new Binding(${quote(destination)}, Binding.DestinationType.${destinationType.toUpperCase()}, ${quote(source)}, ${quote(routingKey)}, ${table(args) ?? 'null'})`;
}

/** Writes a call of the template that takes the exchange, the key and the message, and then `rest`. */
function withMessage(call: string, producer: Producer, known: Known, rest = ''): Lines {
  const set = (property: string, value: string | number | undefined): Lines =>
    value !== undefined && `.set${property}(${value})`;
  return [
    `${call}(${quote(producer.exchange)}, ${keyOf(known)}, MessageBuilder`,
    nest(
      `.withBody(${bodyBytes(producer, known)})`,
      set('DeliveryMode', `MessageDeliveryMode.${producer.persistent ? '' : 'NON_'}PERSISTENT`),
      set('ContentType', quoteIfSet(producer.contentType)),
      set('MessageId', producer.messageId ? template(producer.messageId, known) : undefined),
      !producer.calls && [
        set('CorrelationId', quoteIfSet(producer.correlationId)),
        set('ReplyTo', quoteIfSet(producer.replyTo)),
      ],
      set('Priority', producer.priority),
      set('Expiration', quoteIfSet(producer.expirationMs)),
      Object.entries(producer.headers).map(([header, value]) => set('Header', `${quote(header)}, ${literal(value)}`)),
      `.build()${rest});`,
    ),
  ];
}

function publish(producer: Producer, known: Known): Lines {
  if (!isConfirmed(producer)) return withMessage('rabbit.send', producer, known);
  return [
    'confirm = new CorrelationData();',
    withMessage('rabbit.send', producer, known, ', confirm'),
    producer.confirms === 'each' ? CHECK_CONFIRM : 'confirms.add(confirm);',
  ];
}

function caller(producer: Producer): ReturnType<Calls['caller']> {
  const isParallel = producer.calls === 'parallel';
  return {
    before: [
      SPRING.listenForReplies(producer),
      'BiConsumer<String, Long> call = (key, number) -> {',
      nest(
        'long n = number;',
        SPRING.request(producer, {}),
        'System.out.println("Reply: " + (reply == null ? "none in time" : new String(reply.getBody(), StandardCharsets.UTF_8)));',
      ),
      '};',
    ],
    round: isParallel
      ? [
          'long number = n;',
          'List<Thread> callers = keys.stream().map(key -> new Thread(() -> call.accept(key, number))).toList();',
          'callers.forEach(Thread::start);',
          'for (Thread caller : callers) caller.join();',
        ]
      : 'for (String key : keys) call.accept(key, n);',
  };
}

function listenTo({ queue, subscribe }: Consumer): Lines {
  if (!subscribe) return `@RabbitListener(queues = ${quote(queue)})`;
  return [
    '@RabbitListener(bindings = @QueueBinding(',
    nest(
      'value = @Queue,',
      `exchange = @Exchange(name = ${quote(subscribe.exchange)}, declare = "false"),`,
      `key = {${subscribe.routingKeys.map(quote).join(', ')}}))`,
    ),
  ];
}

export const SPRING: Calls = {
  ...JAVA_STATEMENTS,
  connect: ({ endpoint }, tls) => asComments(connectionSettings(endpoint, tls)),
  close: 'context.close();',
  declare: (topology) =>
    declarations(topology, {
      comment: '//',
      exchange: (exchange) => `admin.declareExchange(${newExchange(exchange)});`,
      queue: (queue) => `admin.declareQueue(${newQueue(queue)});`,
      binding: (binding) => `admin.declareBinding(${newBinding(binding)});`,
    }),
  unbind: (binding) => `admin.removeBinding(${newBinding(binding)});`,
  delete: (kind, name) => `admin.delete${kind === 'queue' ? 'Queue' : 'Exchange'}(${quote(name)});`,
  purge: (queue) => `admin.purgeQueue(${quote(queue)});`,
  openChannel: (producer) => producer && asComments(actorSettings(producer)),
  prepare: (producer) => [
    producer.confirms === 'transaction' && 'rabbit.setChannelTransacted(true);',
    producer.mandatory &&
      'rabbit.setReturnsCallback(returned -> System.out.println("Returned: " + returned.getRoutingKey()));',
    isConfirmed(producer) && [
      'CorrelationData confirm;',
      producer.confirms === 'batch' && 'List<CorrelationData> confirms = new ArrayList<>();',
    ],
  ],
  publish,
  finish: (producer) =>
    isConfirmed(producer) &&
    producer.confirms === 'batch' &&
    block('for (CorrelationData each : confirms)', CHECK_CONFIRM.replace('confirm.', 'each.')),
  listenForReplies: ({ replyQueue }) => `rabbit.setUseTemporaryReplyQueues(${replyQueue !== 'direct'});`,
  request: (producer, known) => withMessage('Message reply = rabbit.sendAndReceive', producer, known),
  caller,
  consume: (consumer) => [
    asComments(listenerSettings(consumer).slice(0, consumer.ack === 'auto' ? 1 : 2)),
    listenTo(consumer),
    'public void receive(Message message) { … }',
  ],
  consumeOnChannels: (queue, count) => [
    `@RabbitListener(queues = ${quote(queue)}, concurrency = "${count}", ackMode = "NONE")`,
    'public void receive(Message message) { … }',
  ],
  settle: (settlement) => settleCall(settlement, 'message.getMessageProperties().getDeliveryTag()'),
};
