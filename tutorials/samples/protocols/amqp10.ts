import type { Actor, SpeaksOf } from '../../contract/index.ts';
import { indenter, quote } from '../source.ts';
import type { SpokenCalls } from './spoken-calls.ts';

const indent = indenter(2);
const settingsOf = ({ speaks }: Actor): SpeaksOf<'amqp10'> => speaks as SpeaksOf<'amqp10'>;

export const AMQP10: SpokenCalls = {
  install: 'npm install rhea',
  imports: ['import { once } from "node:events";', 'import rhea from "rhea";'],
  connect: (actor, { host, ports, username, password, vhost }) => [
    'const connection = rhea.connect({',
    indent(
      `host: ${quote(host)},`,
      `port: ${ports?.amqp ?? 5672},`,
      `hostname: ${quote(`vhost:${vhost}`)},`,
      `username: ${quote(username)},`,
      `password: ${quote(password)},`,
      `properties: { connection_name: ${quote(actor.name)} },`,
    ),
    '});',
    actor.kind === 'producer' && [
      'const sender = connection.open_sender({ target: {} });',
      'for (const outcome of ["accepted", "released", "rejected"]) sender.on(outcome, () => console.log(outcome));',
      'await once(sender, "sendable");',
    ],
  ],
  publish(producer, address, body) {
    const { subject, section } = settingsOf(producer);
    const { headers, persistent, contentType } = producer;
    return [
      'sender.send({',
      indent(
        `to: ${address},`,
        persistent && 'durable: true,',
        subject !== undefined && `subject: ${quote(subject)},`,
        contentType !== undefined && `content_type: ${quote(contentType)},`,
        Object.keys(headers).length > 0 && `application_properties: ${JSON.stringify(headers)},`,
        `body: ${section === 'data' ? `rhea.message.data_section(Buffer.from(${body}))` : body},`,
      ),
      '});',
      'await once(sender, "settled");',
    ];
  },
  subscribe: (consumer) => [
    `const source = ${quote(`/queues/${encodeURIComponent(consumer.queue)}`)};`,
    'const receiver = connection.open_receiver({ source, credit_window: 0, autoaccept: false });',
    `receiver.add_credit(${consumer.prefetch || 1000});`,
    'receiver.on("message", ({ message, delivery }) => {',
    indent(
      'console.log(String(message.body.content ?? message.body));',
      'delivery.accept(); // Or release(), reject() or modified().',
      settingsOf(consumer).renewsCredit && 'receiver.add_credit(1);',
    ),
    '});',
  ],
  settle: ({ how, requeue }) => `delivery.${how === 'ack' ? 'accept' : requeue ? 'release' : 'reject'}();`,
  close: 'connection.close();',
};
