import type { Actor, SpeaksOf } from '../../contract/index.ts';
import { indenter, list, quote } from '../source.ts';
import type { SpokenCalls } from './spoken-calls.ts';

const indent = indenter(2);
const settingsOf = ({ speaks }: Actor): SpeaksOf<'stream'> => speaks as SpeaksOf<'stream'>;

export const STREAM: SpokenCalls = {
  install: 'npm install rabbitmq-stream-js-client',
  imports: 'import rabbit from "rabbitmq-stream-js-client";',
  connect(actor, { host, ports, username, password, vhost }) {
    const { name, countsOn, filterValues } = settingsOf(actor);
    const stream = quote(actor.kind === 'consumer' ? actor.queue : (actor.routingKeys[0] ?? ''));
    const settings = list([`stream: ${stream}`, name !== undefined && `publisherRef: ${quote(name)}`]);
    const filterValue = filterValues.length > 0 ? ', (message) => message.applicationProperties.region' : '';
    return [
      'const client = await rabbit.connect({',
      indent(
        `hostname: ${quote(host)},`,
        `port: ${ports?.stream ?? 5552},`,
        `username: ${quote(username)},`,
        `password: ${quote(password)},`,
        `vhost: ${quote(vhost)},`,
        `connectionName: ${quote(actor.name)},`,
      ),
      '});',
      actor.kind === 'producer' && [
        `const publisher = await client.declarePublisher({ ${settings} }${filterValue});`,
        `let id = ${countsOn ? 'await publisher.getLastPublishingId()' : '0n'};`,
      ],
    ];
  },
  publish(producer, _stream, body) {
    const values = settingsOf(producer).filterValues.map(quote);
    const region = values.length > 1 ? `[${values.join(', ')}][Number(id) % ${values.length}]` : values[0];
    const options = region === undefined ? '' : `, { applicationProperties: { region: ${region} } }`;
    return `await publisher.basicSend(++id, Buffer.from(${body})${options});`;
  },
  subscribe(consumer) {
    const { name, from, singleActive, filterValues } = settingsOf(consumer);
    const stream = quote(consumer.queue);
    return [
      name !== undefined && [
        'const resume = () =>',
        indent(
          `client.queryOffset({ reference: ${quote(name)}, stream: ${stream} })`,
          indent(`.then((offset) => rabbit.Offset.offset(offset + 1n), () => rabbit.Offset.${from}());`),
        ),
      ],
      'const consumer = await client.declareConsumer({',
      indent(
        `stream: ${stream},`,
        `offset: ${name === undefined ? `rabbit.Offset.${from}()` : 'await resume()'},`,
        name !== undefined && `consumerRef: ${quote(name)},`,
        singleActive && ['singleActive: true,', 'consumerUpdateListener: resume,'],
        filterValues.length > 0 &&
          `filter: { values: [${filterValues.map(quote).join(', ')}], matchUnfiltered: false, postFilterFunc: () => true },`,
      ),
      '}, async (message) => {',
      indent(
        'console.log(message.offset, message.content.toString());',
        name !== undefined && 'await consumer.storeOffset(message.offset);',
      ),
      '});',
    ];
  },
  close: 'await client.close();',
};
