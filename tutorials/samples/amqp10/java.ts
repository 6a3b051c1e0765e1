import type { Consumer, SampleProject } from '../../contract/index.ts';
import { senderBody } from '../calls.ts';
import { block, className, handler, javaProgram, nest, workOnText } from '../java-syntax.ts';
import { javaBuild } from '../maven.ts';
import { hasOwnHeartbeat, REMARKS, type Program, type Target } from '../programs.ts';
import { about, bareCode, quote, type Lines } from '../source.ts';
import { consumeCalls, JAVA_AMQP10, PUBLISHER, queueOf, toAddress } from './java-calls.ts';
import { NOTES } from './terms.ts';

const CLASSES = {
  'com.rabbitmq.client.amqp': [
    ...['Connection', 'Consumer', 'ConsumerBuilder', 'Environment'],
    ...['Management', 'Message', 'Publisher'],
  ],
  'com.rabbitmq.client.amqp.impl': ['AmqpEnvironmentBuilder'],
  'java.time': ['Duration'],
};

const SEND = block(
  'static void send(Publisher publisher, Message message)',
  'CompletableFuture<Publisher.Status> outcome = new CompletableFuture<>();',
  'publisher.publish(message, context -> outcome.complete(context.status()));',
  'if (outcome.join() != Publisher.Status.ACCEPTED) System.out.println("Not accepted: " + outcome.join());',
);

const COUNT_FAILURES = block(
  'static long failures(Message message, String queue)',
  'if (!message.hasAnnotation("x-opt-deaths")) return 1;',
  block(
    'for (Object entry : (Object[]) message.annotation("x-opt-deaths"))',
    'Map<String, Object> death = new HashMap<>();',
    '((Map<?, ?>) entry).forEach((name, value) -> death.put(name.toString(), value));',
    'boolean rejectedHere = death.get("queue").equals(queue) && death.get("reason").toString().equals("rejected");',
    'if (rejectedHere) return ((Number) death.get("count")).longValue() + 1;',
  ),
  'return 1;',
);

const publishes = ({ actor, answers }: Program<Consumer>): boolean =>
  answers || (actor.outputQueue ?? actor.outputExchange ?? actor.giveUp) !== undefined;

function work(program: Program<Consumer>): Lines {
  const { idempotent, outputQueue, outputExchange } = program.actor;
  const passOn = (exchange: string, key: string): string =>
    `send(publisher, publisher.message(message.body())${toAddress(exchange, key)});`;
  return block(
    `static void work(${publishes(program) ? 'Publisher publisher, ' : ''}Message message) throws InterruptedException`,
    'String text = new String(message.body(), StandardCharsets.UTF_8);',
    'System.out.println("Received: " + text);',
    idempotent && 'if (doneIds.contains(message.messageId())) return;',
    workOnText(program.actor),
    outputQueue && about(`queue:${outputQueue}`, passOn('', quote(outputQueue))),
    outputExchange &&
      about(`exchange:${outputExchange}`, passOn(outputExchange, '(String) message.annotation("x-routing-key")')),
    program.answers &&
      block(
        'if (message.replyTo() != null)',
        'Message reply = publisher.message(("Done: " + text).getBytes(StandardCharsets.UTF_8)).durable(false);',
        'send(publisher, reply.to(message.replyTo()).correlationId(message.correlationId()));',
      ),
    idempotent && 'if (message.messageId() != null) doneIds.add(message.messageId());',
  );
}

function consume(program: Program<Consumer>): Lines {
  return [
    publishes(program) && PUBLISHER,
    queueOf(program.actor),
    'Consumer.MessageHandler handle = (context, message) -> {',
    nest(
      handler(program, JAVA_AMQP10, {
        work: `work(${publishes(program) ? 'publisher, ' : ''}message);`,
        isFirst: 'message.firstAcquirer()',
        failures: 'failures(message, queue)',
        park: (queue) => [
          `message.removeAnnotation("x-opt-deaths"); // ${NOTES.deaths}`,
          `send(publisher, message${toAddress('', quote(queue))});`,
        ],
      }),
    ),
    '};',
    consumeCalls(program.actor),
    JAVA_AMQP10.print(quote(REMARKS.waiting)),
    'Thread.currentThread().join();',
  ];
}

function source(program: Program, { url }: Target): Lines {
  const { actor } = program;
  const consuming = actor?.kind === 'consumer' && { ...program, actor };
  const session = [
    JAVA_AMQP10.declare(program.topology),
    '',
    actor &&
      about(
        `actor:${actor.name}`,
        actor.kind === 'producer' ? senderBody(JAVA_AMQP10, { ...program, actor }) : consume({ ...program, actor }),
      ),
  ];
  const name = actor ? `.name(${quote(actor.name)})` : '';
  const idle = hasOwnHeartbeat(actor) ? `.idleTimeout(Duration.ofSeconds(${actor.heartbeatSeconds}))` : '';
  return block(
    `public class ${className(program.words)}`,
    consuming &&
      consuming.actor.idempotent && [
        `// ${REMARKS.doneIds}`,
        'static final Set<Object> doneIds = new HashSet<>();',
        '',
      ],
    block(
      'public static void main(String[] args) throws Exception',
      actor?.tls && `// ${REMARKS.tls}`,
      `String url = System.getenv().getOrDefault("AMQP_URL", ${quote(url)});`,
      'try (Environment environment = new AmqpEnvironmentBuilder().build();',
      block(
        `     Connection connection = environment.connectionBuilder().uri(url)${name}${idle}.build())`,
        bareCode(session).includes('management.') && 'Management management = connection.management();',
        session,
      ),
    ),
    consuming &&
      about(
        `actor:${consuming.actor.name}`,
        ['', work(consuming)],
        publishes(consuming) && ['', SEND],
        consuming.actor.giveUp && ['', COUNT_FAILURES],
      ),
  );
}

export function javaAmqp10Project(programs: Program[], target: Target): SampleProject {
  const { pom, install } = javaBuild('amqp10');
  const files = programs.map((program) => javaProgram(program, CLASSES, source(program, target)));
  return { client: 'java-amqp10', install, files: [...files, pom] };
}
