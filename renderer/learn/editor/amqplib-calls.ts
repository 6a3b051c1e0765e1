/** By what they are called on, amqplib's calls and their parameters. A parameter with `?` may be left out. */
export const CALLS = {
  amqp: { connect: 'url, socketOptions?' },
  connection: { createChannel: '', createConfirmChannel: '', on: 'event, listener', close: '' },
  channel: {
    assertQueue: 'queue, options?',
    checkQueue: 'queue',
    purgeQueue: 'queue',
    deleteQueue: 'queue, options?',
    bindQueue: 'queue, exchange, bindingKey, args?',
    unbindQueue: 'queue, exchange, bindingKey, args?',
    assertExchange: 'exchange, type, options?',
    checkExchange: 'exchange',
    deleteExchange: 'exchange, options?',
    bindExchange: 'destination, source, bindingKey, args?',
    unbindExchange: 'destination, source, bindingKey, args?',
    publish: 'exchange, routingKey, content, options?',
    sendToQueue: 'queue, content, options?',
    waitForConfirms: '',
    prefetch: 'count',
    consume: 'queue, onMessage, options?',
    cancel: 'consumerTag',
    get: 'queue, options?',
    ack: 'message, allUpTo?',
    ackAll: '',
    nack: 'message, allUpTo?, requeue?',
    nackAll: 'requeue?',
    reject: 'message, requeue?',
    recover: '',
    on: 'event, listener',
    close: '',
  },
} as const;

export type CallName = { [Receiver in keyof typeof CALLS]: keyof (typeof CALLS)[Receiver] }[keyof typeof CALLS];

const PROPERTIES = [
  ...['contentType', 'contentEncoding', 'headers', 'priority', 'correlationId', 'replyTo', 'expiration'],
  ...['messageId', 'timestamp', 'type', 'userId', 'appId'],
];

/** These are the parts of a delivered message. */
export const MEMBERS = {
  message: ['content', 'fields', 'properties'],
  fields: ['deliveryTag', 'redelivered', 'exchange', 'routingKey', 'consumerTag'],
  properties: [...PROPERTIES, 'deliveryMode'],
};

const PUBLISH_OPTIONS = ['persistent', 'mandatory', ...PROPERTIES];

/** By call, the names that its `options` may have. */
export const OPTIONS: Partial<Record<string, readonly string[]>> = {
  assertQueue: [
    ...['durable', 'exclusive', 'autoDelete', 'arguments', 'messageTtl', 'expires', 'maxLength', 'maxPriority'],
    ...['deadLetterExchange', 'deadLetterRoutingKey'],
  ],
  deleteQueue: ['ifUnused', 'ifEmpty'],
  assertExchange: ['durable', 'autoDelete', 'internal', 'alternateExchange', 'arguments'],
  deleteExchange: ['ifUnused'],
  publish: PUBLISH_OPTIONS,
  sendToQueue: PUBLISH_OPTIONS,
  consume: ['noAck', 'exclusive', 'priority', 'consumerTag', 'arguments'],
  get: ['noAck'],
};
