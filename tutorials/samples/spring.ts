import type { Actor, Consumer, Producer, SampleFile, SampleProject } from '../contract/index.ts';
import type { Topology } from '../playground/topology.ts';
import { senderBody, takesArguments } from './calls.ts';
import { block, className, javaFile, nest, table, workOnText } from './java-syntax.ts';
import { springBuild } from './maven.ts';
import { declarations, habitsOf, namer, REMARKS, type Program, type Target } from './programs.ts';
import { about, bareCode, indenter, list, quote, sampleFile, type Lines } from './source.ts';
import { actorSettings, connectionSettings, newBinding, newExchange, newQueue, SPRING } from './spring-calls.ts';

const BOOT = 'org.springframework.boot';
const CLASSES = {
  'java.util.function': ['BiConsumer'],
  'com.rabbitmq.client': ['Channel'],
  'org.springframework.amqp.core': [
    'AmqpAdmin',
    'AnonymousQueue',
    'Binding',
    'CustomExchange',
    'Exchange',
    'ExchangeBuilder',
    'Message',
    'MessageBuilder',
    'MessageDeliveryMode',
    'Queue',
  ],
  'org.springframework.amqp.rabbit.annotation': ['RabbitListener'],
  'org.springframework.amqp.rabbit.connection': ['ConnectionNameStrategy', 'CorrelationData'],
  'org.springframework.amqp.rabbit.config': ['ContainerCustomizer'],
  'org.springframework.amqp.rabbit.listener': ['SimpleMessageListenerContainer'],
  'org.springframework.amqp.rabbit.core': ['RabbitTemplate'],
  'org.springframework.beans.factory.annotation': ['Autowired'],
  [BOOT]: ['ApplicationArguments', 'ApplicationRunner', 'SpringApplication'],
  [`${BOOT}.autoconfigure`]: ['SpringBootApplication'],
  [`${BOOT}.context.event`]: ['ApplicationReadyEvent'],
  'org.springframework.context.event': ['EventListener'],
  'org.springframework.context': ['ConfigurableApplicationContext'],
  'org.springframework.context.annotation': ['Bean', 'Configuration', 'Profile'],
  'org.springframework.stereotype': ['Component'],
};

const camel = ([first = '', ...rest]: string[]): string => first + className(rest);
const bean = (signature: string, ...lines: Lines[]): Lines => ['@Bean', block(signature, lines), ''];

function topologyClass(topology: Topology): { lines: Lines; queueBeans: Map<string, string> } {
  const name = namer();
  const queueBeans = new Map(topology.queues.map((queue) => [queue.name, camel(name('queue', queue.name))]));
  const beans = declarations(topology, {
    comment: '//',
    exchange: (item) => bean(`Exchange ${camel(name('exchange', item.name))}()`, `return ${newExchange(item)};`),
    queue: (item) => bean(`Queue ${queueBeans.get(item.name) ?? ''}()`, `return ${newQueue(item)};`),
    binding: (item) =>
      bean(`Binding ${camel(name('binding', `${item.source} ${item.destination}`))}()`, `return ${newBinding(item)};`),
  });
  return { lines: ['@Configuration', block('public class Topology', beans)], queueBeans };
}

function connectionName({ name }: Actor, words: string[]): Lines {
  return bean(`static ConnectionNameStrategy ${camel(words)}Name()`, `return factory -> ${quote(name)};`);
}

/** Writes a class that runs once, and then ends the application. */
function runner(words: string[], run: Lines, members?: Lines): Lines {
  const code = bareCode(run);
  return block(
    `public class ${className(words)} implements ApplicationRunner`,
    code.includes('rabbit.') && '@Autowired RabbitTemplate rabbit;',
    code.includes('admin.') && '@Autowired AmqpAdmin admin;',
    '@Autowired ConfigurableApplicationContext context;',
    '',
    members,
    '@Override',
    block('public void run(ApplicationArguments arguments) throws Exception', run, SPRING.close),
  );
}

function sender(program: Program<Producer>): Lines {
  const run = [
    takesArguments(program) && [
      '// Options such as --spring.profiles.active are for Spring.',
      'String[] args = arguments.getNonOptionArgs().toArray(String[]::new);',
    ],
    senderBody(SPRING, program),
  ];
  return runner(program.words, run, connectionName(program.actor, program.words));
}

function listener(
  { actor: consumer, answers, words, firstAnswer }: Program<Consumer>,
  queueBeans: Map<string, string>,
): Lines {
  const { subscribe, queue, idempotent, outputQueue, giveUp } = consumer;
  const { acks, canFail } = habitsOf(consumer);
  const ownQueue = `${camel(words)}Queue`;
  // An annotation's text is read as an expression, so a name that could be mistaken for one comes from its bean.
  const queueBean = subscribe ? ownQueue : /[#$,]/.test(queue) && queueBeans.get(queue);
  const consumerArguments = table(consumer.arguments);
  const acksItself = acks === 'before' || firstAnswer !== undefined;
  const ack = SPRING.settle({ how: 'ack', requeue: false });
  const leave = answers ? 'return null;' : 'return;';
  const park = giveUp && [
    'var deaths = message.getMessageProperties().getXDeathHeader();',
    'long failures = 1 + (deaths == null ? 0 : deaths.stream()',
    nest(
      `.filter(death -> ${quote(queue)}.equals(death.get("queue")) && "rejected".equals(death.get("reason")))`,
      '.mapToLong(death -> ((Number) death.get("count")).longValue()).sum());',
    ),
    `if (failures < ${giveUp.attempts}) throw error;`,
    '// Spring does not carry the delivery mode over by itself.',
    'message.getMessageProperties().setDeliveryMode(message.getMessageProperties().getReceivedDeliveryMode());',
    about(`queue:${giveUp.queue}`, `rabbit.send("", ${quote(giveUp.queue)}, message);`),
    leave,
  ];
  return block(
    `public class ${className(words)}`,
    (outputQueue ?? consumer.outputExchange ?? giveUp) && '@Autowired RabbitTemplate rabbit;',
    idempotent && [`// ${REMARKS.doneIds}`, 'final Set<String> doneIds = new HashSet<>();'],
    '',
    connectionName(consumer, words),
    consumerArguments &&
      bean(
        `static ContainerCustomizer<SimpleMessageListenerContainer> ${camel(words)}Arguments()`,
        `return container -> container.setConsumerArguments(${consumerArguments});`,
      ),
    '@EventListener(ApplicationReadyEvent.class)',
    block('void ready()', SPRING.print(quote(REMARKS.waiting))),
    '',
    subscribe &&
      about(`exchange:${subscribe.exchange}`, [
        bean(`static Queue ${ownQueue}()`, 'return new AnonymousQueue();'),
        subscribe.routingKeys.map((key, index) =>
          bean(
            `static Binding ${camel(words)}Binding${index + 1}(Queue ${ownQueue})`,
            `return new Binding(${ownQueue}.getName(), Binding.DestinationType.QUEUE, ${quote(subscribe.exchange)}, ${quote(key)}, null);`,
          ),
        ),
      ]),
    acks === 'after' && !acksItself && '// Spring acks when this method returns, and rejects the message if it throws.',
    about(
      `queue:${queue}`,
      `@RabbitListener(${list([`queues = ${quote(queueBean ? `#{${queueBean}}` : queue)}`, firstAnswer && 'ackMode = "MANUAL"'])})`,
    ),
    block(
      `public ${answers ? 'String' : 'void'} receive(Message message${acksItself ? ', Channel channel' : ''}) throws Exception`,
      firstAnswer && block('if (!message.getMessageProperties().isRedelivered())', SPRING.settle(firstAnswer), leave),
      acks === 'before' && ack,
      'String text = new String(message.getBody(), StandardCharsets.UTF_8);',
      'System.out.println("Received: " + text);',
      idempotent && [
        'String id = message.getMessageProperties().getMessageId();',
        `if (doneIds.contains(id)) ${leave}`,
      ],
      canFail && park
        ? ['try {', nest(workOnText(consumer)), block('} catch (IllegalStateException error)', park)]
        : workOnText(consumer),
      outputQueue && about(`queue:${outputQueue}`, `rabbit.convertAndSend("", ${quote(outputQueue)}, text);`),
      consumer.outputExchange &&
        about(
          `exchange:${consumer.outputExchange}`,
          `rabbit.convertAndSend(${quote(consumer.outputExchange)}, message.getMessageProperties().getReceivedRoutingKey(), text);`,
        ),
      idempotent && 'if (id != null) doneIds.add(id);',
      acks === 'after' && acksItself && ack,
      acks === 'never' && `// ${REMARKS.never}`,
      answers && 'return message.getMessageProperties().getReplyTo() == null ? null : "Done: " + text;',
    ),
  );
}

function applicationYaml(programs: Program[], { endpoint }: Target): SampleFile {
  const yaml = indenter(2);
  const profiles = programs.map(({ actor, words }) => {
    if (!actor || actorSettings(actor).length === 0) return false;
    return about(
      `actor:${actor.name}`,
      '---',
      'spring:',
      yaml(`config.activate.on-profile: ${words.join('-')}`, 'rabbitmq:', yaml(actorSettings(actor))),
    );
  });
  const connection = [
    programs.some(({ actor }) => actor?.tls) && `# ${REMARKS.tls}`,
    connectionSettings(endpoint, false),
  ];
  return sampleFile(
    { path: 'src/main/resources/application.yml', language: 'yaml' },
    'logging.level.root: warn',
    'spring:',
    yaml('main.banner-mode: "off"', 'rabbitmq:', yaml(connection)),
    profiles,
  );
}

const APPLICATION = [
  '@SpringBootApplication',
  block(
    'public class Application',
    block(
      'public static void main(String[] args)',
      'String url = System.getenv("AMQP_URL");',
      'if (url != null) connectTo(URI.create(url));',
      'SpringApplication.run(Application.class, args);',
    ),
    '',
    '// spring.rabbitmq.addresses takes a URL too, but would not decode the %2F of the default vhost.',
    block(
      'static void connectTo(URI url)',
      'String[] login = (url.getUserInfo() == null ? "guest:guest" : url.getUserInfo()).split(":", 2);',
      'boolean tls = url.getScheme().equals("amqps");',
      'set("host", url.getHost());',
      'set("port", url.getPort() > 0 ? url.getPort() : tls ? 5671 : 5672);',
      'set("ssl.enabled", tls);',
      'set("username", login[0]);',
      'set("password", login.length > 1 ? login[1] : "");',
      'set("virtual-host", url.getPath().length() > 1 ? url.getPath().substring(1) : "/");',
    ),
    '',
    block(
      'static void set(String name, Object value)',
      'System.setProperty("spring.rabbitmq." + name, value.toString());',
    ),
  ),
];

/** Writes one application, with a profile for each program. It declares the topology of the last. */
export function springProject(programs: Program[], target: Target): SampleProject {
  const { pom, install, run } = springBuild();
  const file = (name: string, lines: Lines, facts: Partial<SampleFile> = {}): SampleFile =>
    javaFile({ ...facts, path: `src/main/java/com/example/${name}.java` }, 'package com.example;', CLASSES, lines);
  const topology = topologyClass(programs.at(-1)?.topology ?? { exchanges: [], queues: [], bindings: [] });
  const components = programs.map((program) => {
    const { actor, words } = program;
    const profile = words.join('-');
    const lines = actor
      ? about(
          `actor:${actor.name}`,
          actor.kind === 'producer'
            ? sender({ ...program, actor })
            : listener({ ...program, actor }, topology.queueBeans),
        )
      : runner(words, 'admin.initialize();');
    const facts = { run: `${run} --spring.profiles.active=${profile}`, actor: actor?.name };
    return file(className(words), ['@Component', `@Profile("${profile}")`, lines], facts);
  });
  const shared = [
    file('Topology', topology.lines),
    applicationYaml(programs, target),
    file('Application', APPLICATION),
  ];
  return { client: 'spring', install, files: [...components, ...shared, pom] };
}
