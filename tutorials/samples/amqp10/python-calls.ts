import type { Consumer, Producer, SceneBinding, SceneExchange, SceneQueue, Table } from '../../contract/index.ts';
import { keyOf, type Calls } from '../calls.ts';
import { type FieldWriter, writeTable } from '../fields.ts';
import { flag, fraction, PYTHON } from '../pika-fields.ts';
import { declarations, habitsOf, REMARKS, type Target } from '../programs.ts';
import { callerWith, keywords, nest, PYTHON_STATEMENTS, template } from '../python-syntax.ts';
import { about, list, quote, quoteBase64, quoteIfSet, type Known, type Lines } from '../source.ts';
import {
  addressStart,
  consumerTerms,
  creditOf,
  escaped,
  ifWritten,
  messageTerms,
  NOTES,
  queueAddress,
} from './terms.ts';

/** The client escapes a name rightly only if it is ASCII. */
const isAscii = (name: string): boolean => /^[ -~]*$/.test(name);
const isEmpty = (args: Table): boolean => Object.keys(args).length === 0;

const FIELDS: FieldWriter = {
  ...PYTHON,
  scalar: (field, isNamed) => (field.type === 'double' ? fraction(field.value) : PYTHON.scalar(field, isNamed)),
};
const table = (value: Table): string | false => !isEmpty(value) && writeTable(value, FIELDS);

export const PUBLISHER = `publisher = connection.publisher()  # ${NOTES.anonymous}`;

/** The client escapes a URL's path once more, where it should decode it. So `/` must be left out, and some names fail. */
export function pythonUrl({ url, endpoint: { vhost } }: Target): { url: string; note: string | false } {
  const isReached = /^[\w./~-]+$/.test(vhost);
  return {
    url: isReached ? url.replace(/[^/]*$/, vhost === '/' ? '' : vhost) : url,
    note: !isReached && '# This client cannot reach this vhost: its name may have only ASCII letters, digits and _.-~/',
  };
}

/** Writes the address for a routing key that is known, or else for the expression. */
export function address(exchange: string, key: string | undefined, expression = 'key'): string {
  if (key !== undefined) return quote(addressStart(exchange) + escaped(key));
  return `${quote(addressStart(exchange))} + urllib.parse.quote(${expression}, safe="")`;
}

/** The client waits for each outcome, and raises unless it is `accepted`. */
export function publishing(message: string): Lines {
  return [
    ['try:', nest(`publisher.publish(${message})`)],
    ['except AmqpMessageRejectedException:', nest(`print(${quote(REMARKS.refused)})`)],
    ['except SendException:', nest('print("Released: a message reached no queue")')],
  ];
}

/** The client's specifications lack many settings, so this makes the request that they would make. */
const request = (method: string, path: string, body: Table | undefined, codes: string): string =>
  `management.request(${(body && table(body)) ?? 'None'}, ${quote(path)}, "${method}", [${codes}])`;

const pathOf = (kind: 'queue' | 'exchange', name: string): string =>
  kind === 'queue' ? queueAddress(name) : addressStart(name).slice(0, -1);

function declareExchange({ name, type, durable, autoDelete, internal, arguments: args }: SceneExchange): Lines {
  return ifWritten('#', `the exchange ${quote(name)}`, args, () =>
    isAscii(name) && durable && !autoDelete && !internal
      ? `management.declare_exchange(ExchangeCustomSpecification(${list([quote(name), quote(type), table(args)])}))`
      : request(
          'PUT',
          pathOf('exchange', name),
          { type, durable, auto_delete: autoDelete, internal, arguments: args },
          '201, 204',
        ),
  );
}

function declareQueue({ name, durable, autoDelete, arguments: args }: SceneQueue): Lines {
  return ifWritten('#', `the queue ${quote(name)}`, args, () =>
    isAscii(name) && isEmpty(args) && durable && !autoDelete
      ? `management.declare_queue(ClassicQueueSpecification(${quote(name)}))`
      : request('PUT', queueAddress(name), { durable, auto_delete: autoDelete, arguments: args }, '200, 201'),
  );
}

function specification({ source, destination, destinationType, routingKey }: SceneBinding): string {
  const kind = destinationType === 'queue' ? 'Queue' : 'Exchange';
  return `ExchangeTo${kind}BindingSpecification(${[source, destination, routingKey].map(quote).join(', ')})`;
}

function bind(binding: SceneBinding): Lines {
  const { source, destination, destinationType, routingKey, arguments: args } = binding;
  if (isEmpty(args)) return `management.bind(${specification(binding)})`;
  const body = { source, [`destination_${destinationType}`]: destination, binding_key: routingKey, arguments: args };
  return ifWritten('#', `a binding to ${quote(destination)}`, args, () => request('POST', '/bindings', body, '204'));
}

function publish(producer: Producer, known: Known): Lines {
  const { properties, annotations, ttlMs, notes } = messageTerms(producer, 1);
  const { body, bodyEncoding, calls, replyTo } = producer;
  const settings = keywords({
    body: bodyEncoding === 'base64' ? `base64.b64decode(${quoteBase64(body)})` : `${template(body, known)}.encode()`,
    address: address(producer.exchange, known.key, keyOf(known)),
    durable: flag(producer.persistent),
    content_type: quoteIfSet(producer.contentType),
    id: producer.messageId ? template(producer.messageId, known) : undefined,
    correlation_id: calls ? 'correlation_id' : quoteIfSet(producer.correlationId),
    reply_to: calls ? 'reply_to' : replyTo === undefined ? undefined : quote(queueAddress(replyTo)),
    priority: producer.priority,
    ttl: ttlMs && ttlMs / 1000,
    application_properties: table(Object.fromEntries(properties)),
    annotations: table(Object.fromEntries(annotations)),
  });
  return [notes.map((note) => `# ${note}`), `message = Message(${settings})`, publishing('message')];
}

const OWN_QUEUE = 'management.declare_queue(ClassicQueueSpecification(str(uuid.uuid4()), is_exclusive=True)).name';
const settling = (strategy: string): string => `ConsumerOptions(ConsumerSettleStrategy.${strategy})`;

function consume(consumer: Consumer): Lines {
  const { subscribe, queue } = consumer;
  const { offset, notes } = consumerTerms(consumer, false);
  const credit = creditOf(consumer);
  const start = typeof offset === 'string' ? `OffsetSpecification.${offset}` : offset;
  const isAuto = habitsOf(consumer).acks === 'auto';
  const call = (source: string): Lines =>
    start === undefined
      ? `connection.consumer(${list([source, 'inbox', isAuto && settling('PreSettled'), `credit=${credit}`])})`
      : [
          `connection.consumer(${source}, inbox, StreamConsumerOptions(${start}))`,
          credit > 1 && `inbox.link.flow(${credit - 1})  # With these options the client grants a credit of 1.`,
        ];
  return [
    notes.map((note) => `# ${note}`),
    subscribe
      ? about(`exchange:${subscribe.exchange}`, [
          `queue = ${OWN_QUEUE}`,
          subscribe.routingKeys.map(
            (key) =>
              `management.bind(ExchangeToQueueBindingSpecification(${quote(subscribe.exchange)}, queue, ${quote(key)}))`,
          ),
          call('"/queues/" + queue'),
        ])
      : about(`queue:${queue}`, call(quote(queueAddress(queue)))),
  ];
}

export const PYTHON_AMQP10: Calls = {
  ...PYTHON_STATEMENTS,
  connect(target, tls) {
    const { url, note } = pythonUrl(target);
    const trust = tls && 'ssl_context=PosixSslConfigurationContext(ca_file)';
    return [note, `connection = Environment(${list([quote(url), trust])}).connection()`, 'connection.dial()'];
  },
  close: 'connection.close()',
  declare: (topology) =>
    declarations(topology, { comment: '#', exchange: declareExchange, queue: declareQueue, binding: bind }),
  unbind: (binding) =>
    isEmpty(binding.arguments) && [binding.source, binding.destination, binding.routingKey].every(isAscii)
      ? `management.unbind(${specification(binding)})`
      : `# Remove the binding to ${quote(binding.destination)} with another client. This one cannot name it.`,
  delete: (kind, name) =>
    isAscii(name)
      ? `management.delete_${kind}(${quote(name)})`
      : request('DELETE', pathOf(kind, name), undefined, '200, 204'),
  purge: (queue) =>
    isAscii(queue)
      ? `management.purge_queue(${quote(queue)})`
      : request('DELETE', `${queueAddress(queue)}/messages`, undefined, '200'),
  prepare: ({ confirms }) => [confirms === 'transaction' && `# ${NOTES.transaction}`, PUBLISHER],
  publish,
  finish: () => false,
  listenForReplies: ({ replyQueue }) =>
    replyQueue === 'direct'
      ? `reply_to = connection.consumer(None, inbox, ${settling('DirectReplyTo')}, credit=1000).address`
      : [
          `reply_to = "/queues/" + ${OWN_QUEUE}`,
          `connection.consumer(reply_to, inbox, ${settling('PreSettled')}, credit=1000)`,
        ],
  request: publish,
  caller: (producer) =>
    callerWith(producer, {
      request: publish(producer, {}),
      poll: [
        'reply, _ = inbox.take(0.05)',
        'if reply:',
        nest('replies[reply.correlation_id] = reply.body', 'inbox.link.flow(1)'),
      ],
      listen: ['inbox = Inbox()', PYTHON_AMQP10.listenForReplies(producer)],
    }),
  consume,
  consumeOnChannels: (queue, count) => [
    '# AMQP 1.0 has no channels. Each consumer is a link.',
    `for _ in range(${count}):`,
    nest(`connection.consumer(${quote(queueAddress(queue))}, Inbox(), ${settling('PreSettled')})`),
  ],
  settle: ({ how, requeue }) =>
    `inbox.${how === 'ack' ? 'accept(delivery)' : requeue ? 'release(delivery, delivered=False)' : 'reject(delivery)'}`,
  sleep: (durationMs) => `time.sleep(${durationMs / 1000})`,
};
