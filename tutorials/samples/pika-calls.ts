import type { Consumer, Producer, SceneBinding, Table } from '../contract/index.ts';
import { keyOf, type Calls } from './calls.ts';
import { writeTable } from './fields.ts';
import { flag, PYTHON } from './pika-fields.ts';
import { declarations, habitsOf, REMARKS } from './programs.ts';
import { callerWith, keywords, nest, PYTHON_STATEMENTS, template } from './python-syntax.ts';
import { about, list, quote, quoteBase64, quoteIfSet, type Known, type Lines } from './source.ts';

const OWN_QUEUE = 'channel.queue_declare("", exclusive=True).method.queue';

const isConfirmed = ({ confirms }: Producer): boolean => confirms === 'each' || confirms === 'batch';

const table = (value: Table): string | false => Object.keys(value).length > 0 && writeTable(value, PYTHON);

function bindingCall(verb: 'bind' | 'unbind', binding: SceneBinding): string {
  const { source, destination, destinationType, routingKey, arguments: args } = binding;
  return `channel.${destinationType}_${verb}(${quote(destination)}, ${quote(source)}, ${keywords({ routing_key: quote(routingKey), arguments: table(args) })})`;
}

function publish(producer: Producer, known: Known): Lines {
  const properties = keywords({
    delivery_mode: producer.persistent && 2,
    content_type: quoteIfSet(producer.contentType),
    message_id: producer.messageId ? template(producer.messageId, known) : undefined,
    correlation_id: producer.calls ? 'correlation_id' : quoteIfSet(producer.correlationId),
    reply_to: producer.calls ? 'reply_queue' : quoteIfSet(producer.replyTo),
    priority: producer.priority,
    expiration: quoteIfSet(producer.expirationMs),
    headers: table(producer.headers),
  });
  const { body, bodyEncoding, mandatory } = producer;
  const call = `channel.basic_publish(${keywords({
    exchange: quote(producer.exchange),
    routing_key: keyOf(known),
    body: bodyEncoding === 'base64' ? `base64.b64decode(${quoteBase64(body)})` : template(body, known),
    properties: properties !== '' && 'properties',
    mandatory,
  })})`;
  return [
    properties !== '' && `properties = pika.BasicProperties(${properties})`,
    isConfirmed(producer)
      ? [
          ['try:', nest(call)],
          ['except pika.exceptions.NackError:', nest(PIKA.print(quote(REMARKS.refused)))],
          mandatory && ['except pika.exceptions.UnroutableError:', nest(PIKA.print('"Returned:"', keyOf(known)))],
        ]
      : call,
    producer.confirms === 'transaction' && 'channel.tx_commit()',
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
          `queue = ${OWN_QUEUE}`,
          subscribe.routingKeys.map(
            (key) => `channel.queue_bind(queue, ${quote(subscribe.exchange)}, routing_key=${quote(key)})`,
          ),
          `channel.basic_consume(queue, ${rest})`,
        ])
      : about(`queue:${queue}`, `channel.basic_consume(${quote(queue)}, ${rest})`),
  ];
}

export const PIKA: Calls = {
  ...PYTHON_STATEMENTS,
  connect: ({ url }, tls) => [
    `parameters = pika.URLParameters(${quote(url)})`,
    tls && 'parameters.ssl_options = pika.SSLOptions(ssl.create_default_context(cafile=ca_file), parameters.host)',
    'connection = pika.BlockingConnection(parameters)',
    'channel = connection.channel()',
  ],
  close: 'connection.close()',
  declare: (topology) =>
    declarations(topology, {
      comment: '#',
      exchange: ({ name, type, durable, autoDelete, internal, arguments: args }) =>
        `channel.exchange_declare(${quote(name)}, ${keywords({ exchange_type: quote(type), durable: flag(durable), auto_delete: autoDelete, internal, arguments: table(args) })})`,
      queue: ({ name, durable, autoDelete, arguments: args }) =>
        `channel.queue_declare(${quote(name)}, ${keywords({ durable: flag(durable), auto_delete: autoDelete, arguments: table(args) })})`,
      binding: (binding) => bindingCall('bind', binding),
    }),
  unbind: (binding) => bindingCall('unbind', binding),
  delete: (kind, name) => `channel.${kind}_delete(${quote(name)})`,
  purge: (queue) => `channel.queue_purge(${quote(queue)})`,
  prepare: (producer) => [
    isConfirmed(producer) && 'channel.confirm_delivery()  # From here each publish waits for its confirm.',
    producer.confirms === 'transaction' && 'channel.tx_select()',
    producer.mandatory &&
      !isConfirmed(producer) &&
      'channel.add_on_return_callback(lambda _, method, *__: print("Returned:", method.routing_key))',
  ],
  publish,
  finish: (producer) =>
    producer.mandatory &&
    !isConfirmed(producer) &&
    'connection.process_data_events(time_limit=1)  # Gives returns time to arrive.',
  listenForReplies: ({ replyQueue }) => [
    `reply_queue = ${replyQueue === 'direct' ? '"amq.rabbitmq.reply-to"' : OWN_QUEUE}`,
    'channel.basic_consume(reply_queue, on_reply, auto_ack=True)',
  ],
  request: publish,
  caller: (producer) =>
    callerWith(producer, {
      request: publish(producer, {}),
      poll: 'connection.process_data_events(time_limit=0.05)',
      listen: [
        ['', 'def on_reply(channel, method, properties, body):', nest('replies[properties.correlation_id] = body')],
        '',
        PIKA.listenForReplies(producer),
      ],
    }),
  consume,
  consumeOnChannels: (queue, count) => [
    `for _ in range(${count}):`,
    nest(`connection.channel().basic_consume(${quote(queue)}, handle, auto_ack=True)`),
  ],
  settle: ({ how, requeue }) =>
    `channel.basic_${how}(${list(['method.delivery_tag', how !== 'ack' && `requeue=${flag(requeue)}`])})`,
  sleep: (durationMs) => `connection.sleep(${durationMs / 1000})`,
};
