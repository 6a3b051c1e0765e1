import type { Consumer, SampleProject } from '../contract/index.ts';
import { senderBody } from './calls.ts';
import { nest, PIKA } from './pika-calls.ts';
import { PACKED } from './pika-fields.ts';
import { habitsOf, REMARKS, urlFor, type Program, type Target } from './programs.ts';
import { about, bareCode, quote, sampleFile, type Lines } from './source.ts';

const MODULES = ['base64', 'datetime', 'decimal', 'json', 'os', 'random', 'struct', 'sys', 'time', 'uuid'];

/** The system's Python may refuse to install elsewhere, and a virtual environment has other paths on Windows. */
export const PIKA_INSTALL = 'python3 -m pip install --target . pika';

const workCall = ({ outputExchange }: Consumer): string =>
  `work(channel, ${outputExchange ? 'method, ' : ''}properties, body)`;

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
    consumer.outputExchange &&
      about(
        `exchange:${consumer.outputExchange}`,
        `channel.basic_publish(${quote(consumer.outputExchange)}, method.routing_key, body, pika.BasicProperties(delivery_mode=2))`,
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

function handle({ actor: consumer, firstAnswer }: Program<Consumer>): Lines {
  const { acks, canFail } = habitsOf(consumer);
  const { giveUp } = consumer;
  const ack = 'channel.basic_ack(method.delivery_tag)';
  const attempt = [workCall(consumer), acks === 'after' && ack, acks === 'never' && `# ${REMARKS.never}`];
  const reject = PIKA.settle({ how: 'reject', requeue: consumer.onFailure === 'requeue' });
  const recover = giveUp && [
    'deaths = (properties.headers or {}).get("x-death", [])',
    `failures = 1 + sum(d["count"] for d in deaths if d["queue"] == ${quote(consumer.queue)} and d["reason"] == "rejected")`,
    `if failures < ${giveUp.attempts}:`,
    nest(reject),
    'else:',
    nest(about(`queue:${giveUp.queue}`, `channel.basic_publish("", ${quote(giveUp.queue)}, body, properties)`), ack),
  ];
  return [
    firstAnswer && ['if not method.redelivered:', nest(`return ${PIKA.settle(firstAnswer)}`)],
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

function body(program: Program, target: Target): Lines {
  const { actor } = program;
  const consumer = actor?.kind === 'consumer' ? actor : undefined;
  const session = [
    'connection = pika.BlockingConnection(parameters)',
    'channel = connection.channel()',
    '',
    PIKA.declare(program.topology),
    '',
    actor &&
      about(
        `actor:${actor.name}`,
        actor.kind === 'producer'
          ? senderBody(PIKA, { ...program, actor })
          : [PIKA.consume(actor), PIKA.print(quote(REMARKS.waiting)), 'channel.start_consuming()'],
      ),
  ];
  return [
    consumer && ['sys.stdout.reconfigure(line_buffering=True)  # Shows each line at once, even in a pipe.', ''],
    actor?.tls && `# ${REMARKS.tls}`,
    `parameters = pika.URLParameters(os.environ.get("AMQP_URL", ${quote(urlFor(actor, target))}))`,
    actor && `parameters.client_properties = {"connection_name": ${quote(actor.name)}}`,
    consumer &&
      about(`actor:${consumer.name}`, [
        consumer.idempotent && `done_ids = set()  # ${REMARKS.doneIds}`,
        ['', '', `def ${workCall(consumer)}:`, nest(work({ ...program, actor: consumer }))],
        ['', '', 'def handle(channel, method, properties, body):', nest(handle({ ...program, actor: consumer })), ''],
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
    const code = bareCode(lines);
    const imports = MODULES.filter((module) => new RegExp(`\\b${module}\\.\\w`).test(code)).map(
      (module) => `import ${module}`,
    );
    return sampleFile(facts, imports, '', 'import pika', '', code.includes('Packed(struct.') && [PACKED, ''], lines);
  });
  const requirements = sampleFile({ path: 'requirements.txt', language: 'text' }, 'pika>=1.2');
  return { client: 'pika', install: PIKA_INSTALL, files: [...files, requirements] };
}
