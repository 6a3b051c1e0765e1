import { PASSWORD_PLACEHOLDER } from '#broker/contract';
import type { Consumer, Producer, SampleFile, SampleProject, SceneExchange } from '../contract/index.ts';
import type { Topology } from '../playground/topology.ts';
import {
  artifact,
  block,
  bodyBytes,
  className,
  element,
  javaFile,
  literal,
  nest,
  pom,
  sendLoop,
  table,
  template,
  workOnText,
} from './java-syntax.ts';
import { declarations, habitsOf, namer, REMARKS, type Program, type Target } from './programs.ts';
import { about, indenter, list, quote, quoteIfSet, sampleFile, type Lines } from './source.ts';

const BOOT = 'org.springframework.boot';
const CLASSES = {
  'com.rabbitmq.client': ['Channel'],
  'org.springframework.amqp.core': [
    'AmqpAdmin',
    'AnonymousQueue',
    'Binding',
    'CustomExchange',
    'Exchange',
    'ExchangeBuilder',
    'Message',
    'MessageDeliveryMode',
    'MessageProperties',
    'Queue',
  ],
  'org.springframework.amqp.rabbit.annotation': ['RabbitListener'],
  'org.springframework.amqp.rabbit.connection': ['CorrelationData'],
  'org.springframework.amqp.rabbit.core': ['RabbitTemplate'],
  'org.springframework.beans.factory.annotation': ['Autowired'],
  [BOOT]: ['CommandLineRunner', 'SpringApplication'],
  [`${BOOT}.autoconfigure`]: ['SpringBootApplication'],
  'org.springframework.context': ['ConfigurableApplicationContext'],
  'org.springframework.context.annotation': ['Bean', 'Configuration', 'Profile'],
  'org.springframework.stereotype': ['Component'],
};

const camel = ([first = '', ...rest]: string[]): string => first + className(rest);
const bean = (signature: string, ...lines: Lines[]): Lines => ['@Bean', block(signature, lines), ''];

/** Spring would read `${…}` in a setting as a placeholder. */
const setting = (text: string): string => quote(text.replaceAll('${', '\\${'));

function exchangeBean({ name, type, durable, autoDelete, internal, arguments: args }: SceneExchange): string {
  if (!['direct', 'fanout', 'topic', 'headers'].includes(type)) {
    return `return new CustomExchange(${list([quote(name), quote(type), String(durable), String(autoDelete), table(args)])});`;
  }
  const extras = [
    autoDelete && '.autoDelete()',
    internal && '.internal()',
    table(args) && `.withArguments(${table(args)})`,
  ];
  return `return ExchangeBuilder.${type}Exchange(${quote(name)}).durable(${durable})${extras.filter(Boolean).join('')}.build();`;
}

function topologyClass(topology: Topology): { lines: Lines; queueBeans: Map<string, string> } {
  const name = namer();
  const queueBeans = new Map(topology.queues.map((queue) => [queue.name, camel(name('queue', queue.name))]));
  const beans = declarations(topology, {
    comment: '//',
    exchange: (exchange) => bean(`Exchange ${camel(name('exchange', exchange.name))}()`, exchangeBean(exchange)),
    queue: ({ name: queue, durable, autoDelete, arguments: args }) =>
      bean(
        `Queue ${queueBeans.get(queue) ?? ''}()`,
        `return new Queue(${list([quote(queue), String(durable), 'false', String(autoDelete), table(args)])});`,
      ),
    binding: ({ source, destination, destinationType, routingKey, arguments: args }) =>
      bean(
        `Binding ${camel(name('binding', `${source} ${destination}`))}()`,
        `return new Binding(${quote(destination)}, Binding.DestinationType.${destinationType.toUpperCase()}, ${quote(source)}, ${quote(routingKey)}, ${table(args) ?? 'null'});`,
      ),
  });
  return { lines: ['@Configuration', block('public class Topology', beans)], queueBeans };
}

function runner(name: string, dependency: string, run: Lines, ...members: Lines[]): Lines {
  return block(
    `public class ${name} implements CommandLineRunner`,
    `@Autowired ${dependency};`,
    '@Autowired ConfigurableApplicationContext context;',
    '',
    '@Override',
    block('public void run(String... args) throws Exception', run, 'context.close();'),
    members,
  );
}

function sender(producer: Producer, name: string): Lines {
  const { calls, confirms } = producer;
  const exchange = quote(producer.exchange);
  const set = (property: string, value: string | number | undefined): Lines =>
    value !== undefined && `properties.set${property}(${value});`;
  const confirmed = !calls && (confirms === 'each' || confirms === 'batch');
  const check =
    'if (!confirm.getFuture().get(30, TimeUnit.SECONDS).isAck()) throw new IllegalStateException("refused");';
  const before = [
    confirms === 'transaction' && 'rabbit.setChannelTransacted(true);',
    producer.mandatory &&
      'rabbit.setReturnsCallback(returned -> System.out.println("Returned: " + returned.getRoutingKey()));',
    confirmed && confirms === 'batch' && 'List<CorrelationData> confirms = new ArrayList<>();',
  ];
  const call = [
    'long number = n;',
    `keys.${calls === 'parallel' ? 'parallelStream().' : ''}forEach(key -> {`,
    nest(
      `Message reply = rabbit.sendAndReceive(${exchange}, key, message(number, key));`,
      'System.out.println("Reply: " + (reply == null ? "none in time" : new String(reply.getBody(), StandardCharsets.UTF_8)));',
    ),
    '});',
  ];
  const publish = confirmed
    ? [
        'CorrelationData confirm = new CorrelationData();',
        `rabbit.send(${exchange}, key, message(n, key), confirm);`,
        confirms === 'each' ? check : 'confirms.add(confirm);',
      ]
    : `rabbit.send(${exchange}, key, message(n, key));`;
  return runner(
    name,
    'RabbitTemplate rabbit',
    [
      sendLoop(producer, before, about(`exchange:${producer.exchange}`, calls ? call : publish)),
      confirmed && confirms === 'batch' && block('for (CorrelationData confirm : confirms)', check),
    ],
    '',
    block(
      'Message message(long n, String key)',
      'MessageProperties properties = new MessageProperties();',
      set('DeliveryMode', `MessageDeliveryMode.${producer.persistent ? '' : 'NON_'}PERSISTENT`),
      set('ContentType', quoteIfSet(producer.contentType)),
      set('MessageId', producer.messageId ? template(producer.messageId) : undefined),
      !calls && [
        set('CorrelationId', quoteIfSet(producer.correlationId)),
        set('ReplyTo', quoteIfSet(producer.replyTo)),
      ],
      set('Priority', producer.priority),
      set('Expiration', quoteIfSet(producer.expirationMs)),
      Object.entries(producer.headers).map(([header, value]) => set('Header', `${quote(header)}, ${literal(value)}`)),
      `return new Message(${bodyBytes(producer)}, properties);`,
    ),
  );
}

function listener({ actor: consumer, answers, words }: Program<Consumer>, queueBeans: Map<string, string>): Lines {
  const { subscribe, queue, idempotent, outputQueue, giveUp } = consumer;
  const { acks, canFail } = habitsOf(consumer);
  const ownQueue = `${camel(words)}Queue`;
  // An annotation's text is read as an expression, so a name that could be mistaken for one comes from its bean.
  const queueBean = subscribe ? ownQueue : /[#$,]/.test(queue) && queueBeans.get(queue);
  const priority = consumer.arguments['x-priority'];
  const annotation = list([
    `queues = ${quote(queueBean ? `#{${queueBean}}` : queue)}`,
    typeof priority === 'number' && `priority = "${priority}"`,
  ]);
  const leave = answers ? 'return null;' : 'return;';
  const park = giveUp && [
    'var deaths = message.getMessageProperties().getXDeathHeader();',
    'long failures = 1 + (deaths == null ? 0 : deaths.stream()',
    nest(
      `.filter(death -> ${quote(queue)}.equals(death.get("queue")) && "rejected".equals(death.get("reason")))`,
      '.mapToLong(death -> (Long) death.get("count")).sum());',
    ),
    `if (failures < ${giveUp.attempts}) throw error;`,
    about(`queue:${giveUp.queue}`, `rabbit.send("", ${quote(giveUp.queue)}, message);`),
    leave,
  ];
  return block(
    `public class ${className(words)}`,
    (outputQueue ?? giveUp) && '@Autowired RabbitTemplate rabbit;',
    idempotent && [`// ${REMARKS.doneIds}`, 'final Set<String> doneIds = new HashSet<>();'],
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
    acks === 'after' && '// Spring acks when this method returns, and rejects the message if it throws.',
    about(`queue:${queue}`, `@RabbitListener(${annotation})`),
    block(
      `public ${answers ? 'String' : 'void'} receive(Message message${acks === 'before' ? ', Channel channel' : ''}) throws Exception`,
      acks === 'before' && 'channel.basicAck(message.getMessageProperties().getDeliveryTag(), false);',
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
      idempotent && 'if (id != null) doneIds.add(id);',
      acks === 'never' && `// ${REMARKS.never}`,
      answers && 'return message.getMessageProperties().getReplyTo() == null ? null : "Done: " + text;',
    ),
  );
}

function profileSettings(actor: Producer | Consumer): string[] {
  if (actor.kind === 'producer') {
    return [
      (actor.confirms === 'each' || actor.confirms === 'batch') && 'publisher-confirm-type: correlated',
      actor.mandatory && 'publisher-returns: true',
      actor.calls !== undefined && `template.reply-timeout: ${Math.ceil(actor.timeoutMs)}ms`,
    ].filter((line) => line !== false);
  }
  const { acks, prefetch } = habitsOf(actor);
  const mode = {
    auto: "none # AMQP's auto-ack",
    after: 'auto # ack after the listener returns',
    before: 'manual',
    never: 'manual',
  }[acks];
  return [
    `listener.simple.acknowledge-mode: ${mode}`,
    `listener.simple.prefetch: ${prefetch || "250 # Spring's default; it has no setting for unlimited"}`,
    `listener.simple.default-requeue-rejected: ${actor.onFailure !== 'reject'}`,
  ];
}

function applicationYaml(programs: Program[], { endpoint }: Target): SampleFile {
  const yaml = indenter(2);
  const profiles = programs.map(({ actor, words }) => {
    if (!actor || profileSettings(actor).length === 0) return false;
    return about(
      `actor:${actor.name}`,
      '---',
      'spring:',
      yaml(`config.activate.on-profile: ${words.join('-')}`, 'rabbitmq:', yaml(profileSettings(actor))),
    );
  });
  const connection = [
    programs.some(({ actor }) => actor?.tls) && `# ${REMARKS.tls}`,
    `host: ${setting(endpoint.host)}`,
    `port: ${endpoint.ports.amqp}`,
    `username: ${setting(endpoint.username)}`,
    `password: ${setting(endpoint.password ?? PASSWORD_PLACEHOLDER)}`,
    `virtual-host: ${setting(endpoint.vhost)}`,
  ];
  return sampleFile(
    { path: 'src/main/resources/application.yml', language: 'yaml' },
    'spring:',
    yaml('rabbitmq:', yaml(connection)),
    profiles,
  );
}

/** Writes one application, with a profile for each program. */
export function springProject(programs: Program[], target: Target): SampleProject {
  const file = (name: string, lines: Lines, facts: Partial<SampleFile> = {}): SampleFile =>
    javaFile({ ...facts, path: `src/main/java/com/example/${name}.java` }, 'package com.example;', CLASSES, lines);
  const topology = topologyClass(
    programs.find(({ actor }) => !actor)?.topology ?? { exchanges: [], queues: [], bindings: [] },
  );
  const components = programs.map((program) => {
    const { actor, words } = program;
    const [name, profile] = [className(words), words.join('-')];
    const lines = actor
      ? about(
          `actor:${actor.name}`,
          actor.kind === 'producer' ? sender(actor, name) : listener({ ...program, actor }, topology.queueBeans),
        )
      : runner(name, 'AmqpAdmin admin', 'admin.initialize();');
    const run = `mvn spring-boot:run "-Dspring-boot.run.profiles=${profile}"`;
    return file(name, ['@Component', `@Profile("${profile}")`, lines], { run, actor: actor?.name });
  });
  const application = [
    '@SpringBootApplication',
    block(
      'public class Application',
      block('public static void main(String[] args)', 'SpringApplication.run(Application.class, args);'),
    ),
  ];
  const build = pom(
    element('parent', artifact(BOOT, 'spring-boot-starter-parent', '3.5.0')),
    element('dependencies', element('dependency', artifact(BOOT, 'spring-boot-starter-amqp'))),
  );
  const files = [
    ...components,
    file('Topology', topology.lines),
    applicationYaml(programs, target),
    file('Application', application),
    build,
  ];
  return { client: 'spring', install: 'mvn compile', files };
}
