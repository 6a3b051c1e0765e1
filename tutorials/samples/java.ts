import type { Consumer, SampleProject } from '../contract/index.ts';
import { senderBody } from './calls.ts';
import { consumeCalls, JAVA, subscription } from './java-calls.ts';
import { block, className, handler, javaProgram, nest, workOnText } from './java-syntax.ts';
import { javaBuild } from './maven.ts';
import { REMARKS, urlFor, type Program, type Target } from './programs.ts';
import { about, quote, type Lines } from './source.ts';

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
    consumer.outputExchange &&
      about(
        `exchange:${consumer.outputExchange}`,
        `channel.basicPublish(${quote(consumer.outputExchange)}, delivery.getEnvelope().getRoutingKey(), MessageProperties.MINIMAL_PERSISTENT_BASIC, delivery.getBody());`,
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

function consume(program: Program<Consumer>): Lines {
  const { actor: consumer } = program;
  return [
    subscription(consumer) ?? about(`queue:${consumer.queue}`, `String queue = ${quote(consumer.queue)};`),
    'DeliverCallback handle = (tag, delivery) -> {',
    nest(
      handler(program, JAVA, {
        work: 'work(channel, delivery);',
        isFirst: '!delivery.getEnvelope().isRedeliver()',
        failures: 'failures(delivery, queue)',
        park: (queue) => `channel.basicPublish("", ${quote(queue)}, delivery.getProperties(), delivery.getBody());`,
      }),
    ),
    '};',
    consumeCalls(consumer, 'queue', 'tag -> System.out.println("Cancelled by the broker")'),
    JAVA.print(quote(REMARKS.waiting)),
  ];
}

function source(program: Program, target: Target): Lines {
  const { actor } = program;
  const consumer = actor?.kind === 'consumer' ? actor : undefined;
  const connect = `Connection connection = factory.newConnection(${actor ? quote(actor.name) : ''})`;
  const session = [
    JAVA.declare(program.topology),
    '',
    actor &&
      about(
        `actor:${actor.name}`,
        actor.kind === 'producer' ? senderBody(JAVA, { ...program, actor }) : consume({ ...program, actor }),
      ),
  ];
  return block(
    `public class ${className(program.words)}`,
    consumer?.idempotent && [`// ${REMARKS.doneIds}`, 'static final Set<String> doneIds = new HashSet<>();', ''],
    block(
      'public static void main(String[] args) throws Exception',
      'ConnectionFactory factory = new ConnectionFactory();',
      actor?.tls && `// ${REMARKS.tls}`,
      `factory.setUri(System.getenv().getOrDefault("AMQP_URL", ${quote(urlFor(actor, target))}));`,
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
  const files = programs.map((program) => javaProgram(program, CLASSES, source(program, target)));
  const { pom, install } = javaBuild();
  return { client: 'java', install, files: [...files, pom] };
}
