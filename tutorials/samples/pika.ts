import type { Consumer, Producer, SampleProject, Table } from '../contract/index.ts';
import type { Topology } from '../playground/topology.ts';
import { writeField, writeTable } from './fields.ts';
import { flag, PACKED, PYTHON } from './pika-fields.ts';
import { declarations, habitsOf, REMARKS, type Program, type Target } from './programs.ts';
import {
  about,
  indenter,
  list,
  quote,
  quoteBase64,
  quoteIfSet,
  sampleFile,
  templateParts,
  type Lines,
} from './source.ts';

const nest = indenter(4);
const MODULES = ['base64', 'datetime', 'decimal', 'itertools', 'json', 'os', 'random', 'struct', 'sys', 'time', 'uuid'];

const table = (value: Table): string | false => Object.keys(value).length > 0 && writeTable(value, PYTHON);

function keywords(values: Record<string, string | number | boolean | undefined>): string {
  return list(
    Object.entries(values).map(
      ([name, value]) => value !== undefined && value !== false && `${name}=${value === true ? 'True' : value}`,
    ),
  );
}

function template(text: string): string {
  const parts = templateParts(text);
  return parts.length === 1
    ? quote(text)
    : `f${quote(parts.map((part, index) => (index % 2 ? `{${part}}` : part.replace(/[{}]/g, '$&$&'))).join(''))}`;
}

function declare(topology: Topology): Lines {
  return declarations(topology, {
    comment: '#',
    exchange: ({ name, type, durable, autoDelete, internal, arguments: args }) =>
      `channel.exchange_declare(${quote(name)}, ${keywords({ exchange_type: quote(type), durable: flag(durable), auto_delete: autoDelete, internal, arguments: table(args) })})`,
    queue: ({ name, durable, autoDelete, arguments: args }) =>
      `channel.queue_declare(${quote(name)}, ${keywords({ durable: flag(durable), auto_delete: autoDelete, arguments: table(args) })})`,
    binding: ({ source, destination, destinationType, routingKey, arguments: args }) =>
      `channel.${destinationType}_bind(${quote(destination)}, ${quote(source)}, ${keywords({ routing_key: quote(routingKey), arguments: table(args) })})`,
  });
}

function publish(producer: Producer): Lines {
  const properties = keywords({
    delivery_mode: producer.persistent && 2,
    content_type: quoteIfSet(producer.contentType),
    message_id: producer.messageId && template(producer.messageId),
    correlation_id: producer.calls ? 'correlation_id' : quoteIfSet(producer.correlationId),
    reply_to: producer.calls ? 'reply_queue' : quoteIfSet(producer.replyTo),
    priority: producer.priority,
    expiration: quoteIfSet(producer.expirationMs),
    headers: table(producer.headers),
  });
  const body =
    producer.bodyEncoding === 'base64' ? `base64.b64decode(${quoteBase64(producer.body)})` : template(producer.body);
  const call = keywords({
    exchange: quote(producer.exchange),
    routing_key: 'key',
    body,
    properties: properties !== '' && 'properties',
    mandatory: producer.mandatory,
  });
  return about(
    `exchange:${producer.exchange}`,
    properties !== '' && `properties = pika.BasicProperties(${properties})`,
    `channel.basic_publish(${call})`,
    producer.confirms === 'transaction' && 'channel.tx_commit()',
  );
}

function caller(producer: Producer): Lines {
  return [
    producer.replyQueue === 'direct'
      ? 'reply_queue = "amq.rabbitmq.reply-to"'
      : 'reply_queue = channel.queue_declare("", exclusive=True).method.queue',
    'replies = {}',
    'channel.basic_consume(reply_queue, lambda _, __, reply, body: replies.update({reply.correlation_id: body}), auto_ack=True)',
    '',
    '',
    'def request(key, n):',
    nest('correlation_id = str(uuid.uuid4())', publish(producer), 'return correlation_id'),
    '',
    '',
    'def wait_for(correlation_id):',
    nest(
      `deadline = time.monotonic() + ${producer.timeoutMs / 1000}`,
      'while correlation_id not in replies and time.monotonic() < deadline:',
      nest('connection.process_data_events(time_limit=0.05)'),
      'print("Reply:", replies.pop(correlation_id, b"none in time").decode(errors="replace"))',
    ),
    '',
  ];
}

function send(producer: Producer): Lines {
  const { calls, confirms, ratePerSecond, workMs } = producer;
  const confirmed = confirms === 'each' || confirms === 'batch';
  const usual = ratePerSecond ? 'None' : calls ? '1' : 'len(keys)';
  return [
    `# ${REMARKS.usage}`,
    `keys = sys.argv[2:3] or ${writeField(producer.routingKeys, PYTHON)}`,
    `count = int(sys.argv[1]) if len(sys.argv) > 1 else ${usual}`,
    '',
    confirmed && [
      '# From here each publish waits for its confirm, and raises if it is refused or returned.',
      'channel.confirm_delivery()',
    ],
    confirms === 'transaction' && 'channel.tx_select()',
    producer.mandatory &&
      !confirmed &&
      'channel.add_on_return_callback(lambda _, method, *__: print("Returned:", method.routing_key))',
    calls && caller(producer),
    '',
    `for n in ${ratePerSecond ? 'itertools.islice(itertools.count(1), count)' : 'range(1, count + 1)'}:`,
    nest(
      workMs > 0 && `connection.sleep(${workMs / 1000})  # ${REMARKS.work}`,
      calls === 'series' && ['for key in keys:', nest('wait_for(request(key, n))')],
      calls === 'parallel' && [
        'for correlation_id in [request(key, n) for key in keys]:',
        nest('wait_for(correlation_id)'),
      ],
      !calls && ['key = keys[(n - 1) % len(keys)]', publish(producer), 'print("Sent", n, key)'],
      ratePerSecond > 0 && `connection.sleep(1 / ${ratePerSecond})`,
    ),
    producer.mandatory && !confirmed && 'connection.process_data_events(time_limit=1)  # Gives returns time to arrive.',
  ];
}

function work({ actor: consumer, answers }: Program<Consumer>): Lines {
  const failIf = (condition: string, reason: string): Lines => [
    `if ${condition}:`,
    nest(`raise ValueError("${reason}")`),
  ];
  return [
    'text = body.decode(errors="replace")',
    'print("Received:", text)',
    consumer.idempotent && ['if properties.message_id in done_ids:', nest('return')],
    consumer.workMs > 0 &&
      `channel.connection.sleep(${consumer.workMs / 1000})  # ${REMARKS.work} It keeps heartbeats going.`,
    habitsOf(consumer).canFail && [
      consumer.parsesJson && 'json.loads(text)',
      consumer.failOn && failIf(`${quote(consumer.failOn)} in text`, 'cannot process this message'),
      consumer.failureRate > 0 && failIf(`random.random() < ${consumer.failureRate}`, 'a random failure'),
    ],
    consumer.outputQueue &&
      about(
        `queue:${consumer.outputQueue}`,
        `channel.basic_publish("", ${quote(consumer.outputQueue)}, body, pika.BasicProperties(delivery_mode=2))`,
      ),
    answers && [
      'if properties.reply_to:',
      nest(
        'reply = pika.BasicProperties(correlation_id=properties.correlation_id)',
        'channel.basic_publish("", properties.reply_to, f"Done: {text}", reply)',
      ),
    ],
    consumer.idempotent && ['if properties.message_id:', nest('done_ids.add(properties.message_id)')],
  ];
}

function handle(consumer: Consumer): Lines {
  const { acks, canFail } = habitsOf(consumer);
  const { giveUp } = consumer;
  const ack = 'channel.basic_ack(method.delivery_tag)';
  const attempt = [
    'work(channel, properties, body)',
    acks === 'after' && ack,
    acks === 'never' && `# ${REMARKS.never}`,
  ];
  const reject = `channel.basic_reject(method.delivery_tag, requeue=${flag(consumer.onFailure === 'requeue')})`;
  const recover = giveUp && [
    'deaths = (properties.headers or {}).get("x-death", [])',
    `failures = 1 + sum(d["count"] for d in deaths if d["queue"] == ${quote(consumer.queue)} and d["reason"] == "rejected")`,
    `if failures < ${giveUp.attempts}:`,
    nest(reject),
    'else:',
    nest(about(`queue:${giveUp.queue}`, `channel.basic_publish("", ${quote(giveUp.queue)}, body, properties)`), ack),
  ];
  return [
    acks === 'before' && ack,
    canFail
      ? [
          'try:',
          nest(attempt),
          'except ValueError as error:',
          nest('print("Failed:", error)', acks === 'after' && (recover ?? reject)),
        ]
      : attempt,
  ];
}

function consume(consumer: Consumer): Lines {
  const { subscribe, queue } = consumer;
  const { acks, prefetch } = habitsOf(consumer);
  const rest = `handle, ${keywords({ auto_ack: flag(acks === 'auto'), arguments: table(consumer.arguments) })}`;
  return [
    prefetch > 0 && `channel.basic_qos(prefetch_count=${prefetch})`,
    subscribe
      ? about(`exchange:${subscribe.exchange}`, [
          'queue = channel.queue_declare("", exclusive=True).method.queue',
          subscribe.routingKeys.map(
            (key) => `channel.queue_bind(queue, ${quote(subscribe.exchange)}, routing_key=${quote(key)})`,
          ),
          `channel.basic_consume(queue, ${rest})`,
        ])
      : about(`queue:${queue}`, `channel.basic_consume(${quote(queue)}, ${rest})`),
    'print("Waiting for messages. Ctrl+C stops.")',
    'channel.start_consuming()',
  ];
}

function body(program: Program, { url }: Target): Lines {
  const { actor } = program;
  const consumer = actor?.kind === 'consumer' ? actor : undefined;
  const session = [
    'connection = pika.BlockingConnection(parameters)',
    'channel = connection.channel()',
    '',
    declare(program.topology),
    '',
    actor && about(`actor:${actor.name}`, actor.kind === 'producer' ? send(actor) : consume(actor)),
  ];
  return [
    actor?.tls && `# ${REMARKS.tls}`,
    `parameters = pika.URLParameters(os.environ.get("AMQP_URL", ${quote(url)}))`,
    actor && `parameters.client_properties = {"connection_name": ${quote(actor.name)}}`,
    consumer &&
      about(`actor:${consumer.name}`, [
        consumer.idempotent && `done_ids = set()  # ${REMARKS.doneIds}`,
        ['', '', 'def work(channel, properties, body):', nest(work({ ...program, actor: consumer }))],
        ['', '', 'def handle(channel, method, properties, body):', nest(handle(consumer)), ''],
      ]),
    consumer?.reconnect
      ? [
          'while True:',
          nest(
            'try:',
            nest(session),
            'except pika.exceptions.AMQPConnectionError as error:',
            nest('print("Reconnecting:", repr(error))', 'time.sleep(1)'),
          ),
        ]
      : session,
    !consumer && ['', 'connection.close()'],
  ];
}

export function pikaProject(programs: Program[], target: Target): SampleProject {
  const files = programs.map((program) => {
    const path = `${program.words.join('_')}.py`;
    const facts = { path, language: 'python', run: `python3 ${path}`, actor: program.actor?.name } as const;
    const lines = body(program, target);
    const { code } = sampleFile(facts, lines);
    const imports = MODULES.filter((module) => new RegExp(`\\b${module}\\.\\w`).test(code)).map(
      (module) => `import ${module}`,
    );
    return sampleFile(facts, imports, '', 'import pika', '', code.includes('Packed(struct.') && [PACKED, ''], lines);
  });
  const requirements = sampleFile({ path: 'requirements.txt', language: 'text' }, 'pika>=1.2');
  return { client: 'pika', install: 'python3 -m pip install pika', files: [...files, requirements] };
}
