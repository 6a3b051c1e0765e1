import type { Consumer, Producer, SampleProject } from '../contract/index.ts';
import type { Topology } from '../playground/topology.ts';
import {
  artifact,
  block,
  bodyBytes,
  className,
  element,
  javaFile,
  nest,
  pom,
  sendLoop,
  table,
  template,
  workOnText,
} from './java-syntax.ts';
import { declarations, habitsOf, REMARKS, type Program, type Target } from './programs.ts';
import { about, list, quote, quoteIfSet, type Lines } from './source.ts';

const CLASSES = {
  'com.rabbitmq.client': [
    'AMQP',
    'Channel',
    'Connection',
    'ConnectionFactory',
    'DeliverCallback',
    'Delivery',
    'MessageProperties',
  ],
};

function declare(topology: Topology): Lines {
  return declarations(topology, {
    comment: '//',
    exchange: ({ name, type, durable, autoDelete, internal, arguments: args }) =>
      `channel.exchangeDeclare(${quote(name)}, ${quote(type)}, ${durable}, ${autoDelete}, ${internal}, ${table(args) ?? 'null'});`,
    queue: ({ name, durable, autoDelete, arguments: args }) =>
      `channel.queueDeclare(${quote(name)}, ${durable}, false, ${autoDelete}, ${table(args) ?? 'null'});`,
    binding: ({ source, destination, destinationType, routingKey, arguments: args }) =>
      `channel.${destinationType}Bind(${list([quote(destination), quote(source), quote(routingKey), table(args)])});`,
  });
}

function publish(producer: Producer): Lines {
  const settings = Object.entries({
    deliveryMode: producer.persistent ? 2 : undefined,
    contentType: quoteIfSet(producer.contentType),
    messageId: producer.messageId ? template(producer.messageId) : undefined,
    correlationId: producer.calls ? 'id' : quoteIfSet(producer.correlationId),
    replyTo: producer.calls ? 'replyQueue' : quoteIfSet(producer.replyTo),
    priority: producer.priority,
    expiration: quoteIfSet(producer.expirationMs),
    headers: table(producer.headers),
  }).flatMap(([name, value]) => (value === undefined ? [] : `.${name}(${value})`));
  const properties = settings.length > 0 ? 'properties' : 'null';
  return about(
    `exchange:${producer.exchange}`,
    settings.length > 0 && [
      'AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()',
      nest(settings, '.build();'),
    ],
    `channel.basicPublish(${list([quote(producer.exchange), 'key', producer.mandatory && 'true', properties, bodyBytes(producer)])});`,
    producer.confirms === 'each' && 'channel.waitForConfirmsOrDie(30_000);',
    producer.confirms === 'transaction' && 'channel.txCommit();',
  );
}

function send(producer: Producer): Lines {
  const { calls, confirms } = producer;
  const before = [
    (confirms === 'each' || confirms === 'batch') && 'channel.confirmSelect();',
    confirms === 'transaction' && 'channel.txSelect();',
    producer.mandatory &&
      'channel.addReturnListener(returned -> System.out.println("Returned: " + returned.getRoutingKey()));',
    calls && [
      `String replyQueue = ${producer.replyQueue === 'direct' ? '"amq.rabbitmq.reply-to"' : 'channel.queueDeclare().getQueue()'};`,
      'Map<String, CompletableFuture<String>> waiting = new ConcurrentHashMap<>();',
      'channel.basicConsume(replyQueue, true, (tag, reply) -> {',
      nest(
        'CompletableFuture<String> answer = waiting.remove(reply.getProperties().getCorrelationId());',
        'if (answer != null) answer.complete(new String(reply.getBody(), StandardCharsets.UTF_8));',
      ),
      '}, tag -> {});',
      '',
    ],
  ];
  const call = [
    calls === 'parallel' && 'List<CompletableFuture<String>> answers = new ArrayList<>();',
    block(
      'for (String key : keys)',
      'String id = UUID.randomUUID().toString();',
      `CompletableFuture<String> answer = new CompletableFuture<String>().completeOnTimeout("none in time", ${Math.ceil(producer.timeoutMs)}, TimeUnit.MILLISECONDS);`,
      'waiting.put(id, answer);',
      publish(producer),
      calls === 'parallel' ? 'answers.add(answer);' : 'System.out.println("Reply: " + answer.get());',
    ),
    calls === 'parallel' &&
      'for (CompletableFuture<String> answer : answers) System.out.println("Reply: " + answer.get());',
  ];
  return [
    sendLoop(producer, before, calls ? call : publish(producer)),
    confirms === 'batch' && 'channel.waitForConfirmsOrDie(30_000);',
  ];
}

function work({ actor: consumer, answers }: Program<Consumer>): Lines {
  const { idempotent, outputQueue } = consumer;
  return block(
    'static void work(Channel channel, Delivery delivery) throws IOException, InterruptedException',
    'String text = new String(delivery.getBody(), StandardCharsets.UTF_8);',
    'System.out.println("Received: " + text);',
    (idempotent || answers) && 'AMQP.BasicProperties properties = delivery.getProperties();',
    idempotent && 'if (doneIds.contains(properties.getMessageId())) return;',
    workOnText(consumer),
    outputQueue &&
      about(
        `queue:${outputQueue}`,
        `channel.basicPublish("", ${quote(outputQueue)}, MessageProperties.MINIMAL_PERSISTENT_BASIC, delivery.getBody());`,
      ),
    answers &&
      block(
        'if (properties.getReplyTo() != null)',
        'AMQP.BasicProperties reply = new AMQP.BasicProperties.Builder().correlationId(properties.getCorrelationId()).build();',
        'channel.basicPublish("", properties.getReplyTo(), reply, ("Done: " + text).getBytes(StandardCharsets.UTF_8));',
      ),
    idempotent && 'if (properties.getMessageId() != null) doneIds.add(properties.getMessageId());',
  );
}

const COUNT_FAILURES = block(
  'static long failures(Delivery delivery, String queue)',
  'Map<String, Object> headers = delivery.getProperties().getHeaders();',
  'if (headers == null || !headers.containsKey("x-death")) return 1;',
  block(
    'for (Object entry : (List<?>) headers.get("x-death"))',
    'Map<?, ?> death = (Map<?, ?>) entry;',
    'boolean rejectedHere = death.get("queue").toString().equals(queue) && death.get("reason").toString().equals("rejected");',
    'if (rejectedHere) return ((Number) death.get("count")).longValue() + 1;',
  ),
  'return 1;',
);

function consume(consumer: Consumer): Lines {
  const { acks, canFail, prefetch } = habitsOf(consumer);
  const { subscribe, queue, giveUp } = consumer;
  const ack = 'channel.basicAck(delivery.getEnvelope().getDeliveryTag(), false);';
  const reject = `channel.basicReject(delivery.getEnvelope().getDeliveryTag(), ${consumer.onFailure === 'requeue'});`;
  const recover = giveUp && [
    `if (failures(delivery, queue) < ${giveUp.attempts}) {`,
    nest(reject),
    block(
      '} else',
      about(
        `queue:${giveUp.queue}`,
        `channel.basicPublish("", ${quote(giveUp.queue)}, delivery.getProperties(), delivery.getBody());`,
      ),
      ack,
    ),
  ];
  return [
    subscribe
      ? about(`exchange:${subscribe.exchange}`, [
          'String queue = channel.queueDeclare().getQueue();',
          subscribe.routingKeys.map((key) => `channel.queueBind(queue, ${quote(subscribe.exchange)}, ${quote(key)});`),
        ])
      : about(`queue:${queue}`, `String queue = ${quote(queue)};`),
    'DeliverCallback handle = (tag, delivery) -> {',
    nest(
      acks === 'before' && ack,
      'try {',
      nest('work(channel, delivery);', acks === 'after' && ack, acks === 'never' && `// ${REMARKS.never}`),
      canFail && [
        '} catch (IllegalStateException error) {',
        nest('System.out.println("Failed: " + error.getMessage());', acks === 'after' && (recover ?? reject)),
      ],
      block('} catch (InterruptedException error)', 'Thread.currentThread().interrupt();'),
    ),
    '};',
    prefetch > 0 && `channel.basicQos(${prefetch});`,
    `channel.basicConsume(${list(['queue', String(acks === 'auto'), table(consumer.arguments), 'handle', 'tag -> System.out.println("Cancelled by the broker")'])});`,
    'System.out.println("Waiting for messages. Ctrl+C stops.");',
  ];
}

function source(program: Program, { url }: Target): Lines {
  const { actor } = program;
  const consumer = actor?.kind === 'consumer' ? actor : undefined;
  const connect = `Connection connection = factory.newConnection(${actor ? quote(actor.name) : ''})`;
  const session = [
    declare(program.topology),
    '',
    actor && about(`actor:${actor.name}`, actor.kind === 'producer' ? send(actor) : consume(actor)),
  ];
  return block(
    `public class ${className(program.words)}`,
    consumer?.idempotent && [`// ${REMARKS.doneIds}`, 'static final Set<String> doneIds = new HashSet<>();', ''],
    block(
      'public static void main(String[] args) throws Exception',
      'ConnectionFactory factory = new ConnectionFactory();',
      actor?.tls && `// ${REMARKS.tls}`,
      `factory.setUri(System.getenv().getOrDefault("AMQP_URL", ${quote(url)}));`,
      '',
      consumer
        ? [
            '// No try-with-resources: the connection must outlive this method.',
            `${connect};`,
            'Channel channel = connection.createChannel();',
            '',
            session,
          ]
        : block(`try (${connect}; Channel channel = connection.createChannel())`, session),
    ),
    consumer &&
      about(
        `actor:${consumer.name}`,
        '',
        work({ ...program, actor: consumer }),
        consumer.giveUp && ['', COUNT_FAILURES],
      ),
  );
}

export function javaProject(programs: Program[], target: Target): SampleProject {
  const files = programs.map((program) => {
    const path = `${className(program.words)}.java`;
    const run = `java "-Dfile.encoding=UTF-8" -cp "lib/*" ${path}`;
    return javaFile({ path, run, actor: program.actor?.name }, false, CLASSES, source(program, target));
  });
  const dependencies = [
    artifact('com.rabbitmq', 'amqp-client', '5.21.0'),
    artifact('org.slf4j', 'slf4j-nop', '1.7.36'),
  ];
  const build = pom(
    element(
      'dependencies',
      dependencies.map((lines) => element('dependency', lines)),
    ),
  );
  return {
    client: 'java',
    install: 'mvn dependency:copy-dependencies -DoutputDirectory=lib',
    files: [...files, build],
  };
}
