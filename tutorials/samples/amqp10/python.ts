import type { Consumer, SampleProject } from '../../contract/index.ts';
import { senderBody } from '../calls.ts';
import { habitsOf, hasOwnHeartbeat, REMARKS, type Program, type Target } from '../programs.ts';
import { handler, nest, pipInstall, pythonFile, reconnecting, UNBUFFERED, workOnBody } from '../python-syntax.ts';
import { about, bareCode, quote, sampleFile, type Lines } from '../source.ts';
import { INBOX } from './python-inbox.ts';
import { address, PUBLISHER, publishing, PYTHON_AMQP10, pythonUrl } from './python-calls.ts';
import { NOTES } from './terms.ts';

const PACKAGE = 'rabbitmq-amqp-python-client';
export const PYTHON_AMQP10_INSTALL = pipInstall(PACKAGE);

const NAMES = {
  '': [
    ...['AmqpMessageRejectedException', 'ClassicQueueSpecification', 'ConsumerOptions', 'ConsumerSettleStrategy'],
    ...['Environment', 'ExchangeCustomSpecification', 'ExchangeToExchangeBindingSpecification'],
    ...['ExchangeToQueueBindingSpecification', 'Message', 'MessagingHandler', 'OffsetSpecification'],
    ...['RecoveryConfiguration', 'StreamConsumerOptions'],
  ],
  '.qpid.proton': ['ProtonException'],
  '.qpid.proton.utils': ['SendException'],
};

function imports(code: string): Lines {
  return Object.entries(NAMES).map(([module, names]) => {
    const used = names.filter((name) => new RegExp(`\\b${name}\\b`).test(code));
    const from = `from ${PACKAGE.replaceAll('-', '_')}${module} import`;
    if (used.length <= 2) return used.length > 0 && `${from} ${used.join(', ')}`;
    return [`${from} (`, nest(used.map((name) => `${name},`)), ')'];
  });
}

function work({ actor: consumer, answers }: Program<Consumer>): Lines {
  const { outputQueue, outputExchange } = consumer;
  const passOn = (to: string): Lines => publishing(`Message(body=body, address=${to})`);
  const results = [
    outputQueue && about(`queue:${outputQueue}`, passOn(address('', outputQueue))),
    outputExchange &&
      about(
        `exchange:${outputExchange}`,
        passOn(address(outputExchange, undefined, 'message.annotations["x-routing-key"]')),
      ),
    answers && [
      'if message.reply_to:',
      nest(
        'reply = Message(body=f"Done: {text}".encode(), address=message.reply_to, durable=False)',
        'reply.correlation_id = message.correlation_id',
        publishing('reply'),
      ),
    ],
  ];
  return ['body = message.body', workOnBody(consumer, { id: 'message.id', sleep: 'inbox.sleep', results })];
}

function functions(program: Program<Consumer>): Lines {
  const handle = handler(program, PYTHON_AMQP10, {
    work: 'work(message)',
    isFirst: 'message.first_acquirer',
    deaths: '(message.annotations or {}).get("x-opt-deaths", [])',
    park: (queue) => [
      `message.annotations.pop("x-opt-deaths", None)  # ${NOTES.deaths}`,
      `message.address = ${address('', queue)}`,
      publishing('message'),
    ],
  });
  return about(`actor:${program.actor.name}`, [
    program.actor.idempotent && `done_ids = set()  # ${REMARKS.doneIds}`,
    ['', '', 'def work(message):', nest(work(program))],
    ['', '', 'def handle(message, delivery):', nest(handle), ''],
  ]);
}

function consume(program: Program<Consumer>): Lines {
  const renews = habitsOf(program.actor).acks !== 'never';
  return [
    bareCode(functions(program)).includes('publisher.') && PUBLISHER,
    'inbox = Inbox()',
    PYTHON_AMQP10.consume(program.actor),
    PYTHON_AMQP10.print(quote(REMARKS.waiting)),
    'while True:',
    nest('handle(*inbox.take())', renews && 'inbox.link.flow(1)  # Settling gives no credit back.'),
  ];
}

function body(program: Program, target: Target): Lines {
  const { actor } = program;
  const consumer = actor?.kind === 'consumer' ? actor : undefined;
  const { url, note } = pythonUrl(target);
  const acts = [
    PYTHON_AMQP10.declare(program.topology),
    '',
    actor &&
      about(
        `actor:${actor.name}`,
        actor.kind === 'producer' ? senderBody(PYTHON_AMQP10, { ...program, actor }) : consume({ ...program, actor }),
      ),
  ];
  const session = [
    consumer
      ? [
          "# The client's own recovery attaches a consumer twice, which the broker refuses.",
          'connection = Environment(url, recovery_configuration=RecoveryConfiguration(active_recovery=False)).connection()',
        ]
      : 'connection = Environment(url).connection()',
    'connection.dial()',
    bareCode(acts).includes('management.') && 'management = connection.management()',
    '',
    acts,
  ];
  return [
    bareCode(acts).includes('Inbox(') && [INBOX.split('\n'), ''],
    consumer && [UNBUFFERED, ''],
    consumer && '# This client cannot name its connection, so the built-in consumer does not stop for it by itself.',
    hasOwnHeartbeat(actor) && '# This client has no setting for heartbeats.',
    actor?.tls && `# ${REMARKS.tls}`,
    note,
    `url = os.environ.get("AMQP_URL", ${quote(url)}).removesuffix("%2F")  # The client does not decode a vhost.`,
    consumer && functions({ ...program, actor: consumer }),
    consumer?.reconnect ? reconnecting(session, '(ConnectionError, ProtonException)') : session,
    !consumer && ['', 'connection.close()'],
  ];
}

export function pythonAmqp10Project(programs: Program[], target: Target): SampleProject {
  const files = programs.map((program) => pythonFile(program, imports, body(program, target)));
  const requirements = sampleFile({ path: 'requirements.txt', language: 'text' }, `${PACKAGE}>=1.0,<2`);
  return { client: 'python-amqp10', install: PYTHON_AMQP10_INSTALL, files: [...files, requirements] };
}
