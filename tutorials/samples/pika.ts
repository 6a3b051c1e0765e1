import type { Consumer, SampleProject } from '../contract/index.ts';
import { senderBody } from './calls.ts';
import { PIKA } from './pika-calls.ts';
import { PACKED } from './pika-fields.ts';
import { REMARKS, urlFor, type Program, type Target } from './programs.ts';
import { handler, nest, pipInstall, pythonFile, reconnecting, UNBUFFERED, workOnBody } from './python-syntax.ts';
import { about, quote, sampleFile, type Lines } from './source.ts';

export const PIKA_INSTALL = pipInstall('pika');

const workCall = ({ outputExchange }: Consumer): string =>
  `work(channel, ${outputExchange ? 'method, ' : ''}properties, body)`;

function work({ actor: consumer, answers }: Program<Consumer>): Lines {
  const results = [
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
  ];
  return workOnBody(consumer, { id: 'properties.message_id', sleep: 'channel.connection.sleep', results });
}

function handle(program: Program<Consumer>): Lines {
  return handler(program, PIKA, {
    work: workCall(program.actor),
    isFirst: 'not method.redelivered',
    deaths: '(properties.headers or {}).get("x-death", [])',
    park: (queue) => `channel.basic_publish("", ${quote(queue)}, body, properties)`,
  });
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
    consumer && [UNBUFFERED, ''],
    actor?.tls && `# ${REMARKS.tls}`,
    `parameters = pika.URLParameters(os.environ.get("AMQP_URL", ${quote(urlFor(actor, target))}))`,
    actor && `parameters.client_properties = {"connection_name": ${quote(actor.name)}}`,
    consumer &&
      about(`actor:${consumer.name}`, [
        consumer.idempotent && `done_ids = set()  # ${REMARKS.doneIds}`,
        ['', '', `def ${workCall(consumer)}:`, nest(work({ ...program, actor: consumer }))],
        ['', '', 'def handle(channel, method, properties, body):', nest(handle({ ...program, actor: consumer })), ''],
      ]),
    consumer?.reconnect ? reconnecting(session, 'pika.exceptions.AMQPConnectionError') : session,
    !consumer && ['', 'connection.close()'],
  ];
}

export function pikaProject(programs: Program[], target: Target): SampleProject {
  const header = (code: string): Lines => ['import pika', '', code.includes('Packed(struct.') && PACKED];
  const files = programs.map((program) => pythonFile(program, header, body(program, target)));
  const requirements = sampleFile({ path: 'requirements.txt', language: 'text' }, 'pika>=1.2');
  return { client: 'pika', install: PIKA_INSTALL, files: [...files, requirements] };
}
