import { amqp10Losses } from './amqp10.ts';

export const lossWords = {
  ...amqp10Losses,
  unroutable: {
    title: 'Exchange `{exchange}` dropped {count|message|messages}',
    why: 'No queue took what `{client}` published, most recently with the key `{routingKey}`. An exchange stores nothing, and a confirm does not mean “routed”.',
    fix: 'Bind a queue before publishing, or correct the key.',
    variants: {
      keyless: {
        why: 'No queue took what `{client}` published. An exchange stores nothing, and a confirm does not mean “routed”.',
        fix: 'Bind a queue before publishing.',
      },
      headers: {
        why: 'No queue took what `{client}` published. This exchange compares headers and not keys, and a confirm does not mean “routed”.',
        fix: 'Bind a queue before publishing, or correct the headers.',
      },
      'by-name': {
        title: 'The default exchange dropped {count|message|messages}',
        why: 'It takes the key as a queue’s name, and `{client}` gave names that no queue had, most recently `{routingKey}`.',
        fix: 'Declare each queue before publishing to it.',
      },
    },
  },
  'no-queue-for-key': {
    title: '{count|message|messages} went to queue `{routingKey}`, which does not exist',
    why: '`{client}` published to the default exchange, which takes the key as a queue’s name. Publishing does not create a queue.',
    fix: 'Declare the queue before publishing, or correct the key.',
    variants: {
      unnamable: { fix: 'Use the name of a queue as the key, or name the exchange that you meant.' },
    },
    over: { title: '{count|message|messages} went to queue `{routingKey}` before it existed' },
  },
  'requeue-loop': {
    title: 'A message keeps coming back to `{queue}`',
    why: '`{client}` has requeued it {requeues} times. What failed once will most likely fail again, and it holds up the others.',
    fix: 'Reject it without requeue, or use a quorum queue and requeue with `basic.reject`, which counts towards its delivery limit.',
    variants: {
      released: {
        why: '`{client}` has given it back {requeues} times. What failed once will most likely fail again, and only `modified` with `delivery-failed` counts towards a quorum queue’s delivery limit.',
        fix: 'Settle it as `rejected`.',
      },
      nack: {
        why: '`{client}` has requeued it {requeues} times. The queue’s delivery limit of {limit} never stops it, because `basic.nack` and `basic.recover` do not count towards that.',
        fix: 'Requeue with `basic.reject`, which counts, or reject it without requeue.',
      },
      unlimited: {
        why: '`{client}` has requeued it {requeues} times, and the queue’s delivery limit is turned off.',
        fix: 'Reject it without requeue, or set a delivery limit and requeue with `basic.reject`, since `basic.nack` does not count.',
      },
      closed: {
        why: 'It has come back {requeues} times, most recently because a channel of `{client}` closed while holding it unacked.',
        fix: 'Ack it when its work is done, or catch the failure and reject it without requeue.',
      },
    },
    over: { title: 'A message kept coming back to `{queue}`' },
  },
  'auto-deleted': {
    title: '{count|message was|messages were} deleted with queue `{queue}`',
    why: 'It was auto-delete, so it went when its last consumer did.',
    fix: 'To keep messages while nobody listens, use a durable queue that is not auto-delete.',
    variants: {
      temporary: {
        title: '{count|message was|messages were} left in a temporary queue',
        why: 'The queue, most recently `{queue}`, was auto-delete, so it went when its last consumer did. That is as meant if the program wants only what comes while it runs.',
        fix: 'To keep messages while nobody listens, give the queue a name of your own, and make it durable and not auto-delete.',
      },
    },
  },
  'owner-left': {
    title: '{count|message was|messages were} deleted with queue `{queue}`',
    why: 'It was exclusive, so it went when `{client}` disconnected.',
    fix: 'To keep messages while nobody listens, use a durable queue that is not exclusive.',
    variants: {
      temporary: {
        title: '{count|message was|messages were} left in a temporary queue',
        why: 'The queue, most recently `{queue}`, was exclusive, so it went when `{client}` disconnected. That is as meant if the program wants only what comes while it runs.',
        fix: 'To keep messages while nobody listens, give the queue a name of your own, and make it durable and not exclusive.',
      },
    },
  },
  'queue-expired': {
    title: '{count|message was|messages were} lost when queue `{queue}` expired',
    why: 'Nothing used it for {expiresMs}, which is its expiry. Publishing does not count as use, and its messages are not dead-lettered.',
    fix: 'Raise its `x-expires`, or remove it.',
    variants: {
      policy: { fix: 'Raise its expiry, or remove it.' },
    },
  },
  'lost-in-restart': {
    title: 'A restart lost {count|message|messages} from `{queue}`',
    why: 'The queue was not durable. A message survives only in a durable queue, and in a classic one only if it was published as persistent.',
    fix: 'Declare the queue durable, and publish with `delivery_mode` 2.',
    variants: {
      durable: {
        why: 'The queue is durable, but a classic queue keeps only the messages that were published as persistent.',
        fix: 'Publish with `delivery_mode` 2.',
      },
    },
  },
  'expired-behind-head': {
    title: 'An expired message is stuck in `{queue}`',
    why: 'Its {ttlMs} are up, but only the head of a queue expires, and a message with longer to live is ahead of it.',
    fix: 'Use one queue for each delay, with `x-message-ttl`.',
    over: {
      title: 'An expired message was stuck in `{queue}`',
      why: 'Its {ttlMs} were up, but only the head of a queue expires, and a message with longer to live was ahead of it.',
    },
  },
  'dead-letter-no-exchange': {
    title: '{count|dead letter|dead letters} from `{queue}` vanished',
    why: 'Its dead-letter exchange `{exchange}` did not exist. The broker reports no error for that.',
    fix: 'Declare the exchange, and bind a queue to it.',
    variants: {
      reserved: { fix: 'Name another exchange, since none that starts with `amq.` can be declared.' },
    },
    over: { fix: 'The exchange exists now. Make sure that a queue is bound to it.' },
  },
  'dead-letter-unroutable': {
    title: '{count|dead letter|dead letters} from `{queue}` vanished',
    why: 'Nothing on `{exchange}` took the key `{routingKey}`. A dead letter keeps its own key unless `x-dead-letter-routing-key` is set.',
    fix: 'Bind a queue with that key, or give the queue a dead-letter routing key that is bound.',
    variants: {
      'key-set': {
        why: 'Nothing on `{exchange}` took the key `{routingKey}`, which is the queue’s dead-letter routing key.',
        fix: 'Bind a queue with that key, or correct the dead-letter routing key.',
      },
      keyless: {
        why: 'No queue took them from its dead-letter exchange `{exchange}`.',
        fix: 'Bind a queue to that exchange.',
      },
      'by-name': {
        why: 'Its dead-letter exchange is the default one, which takes the key `{routingKey}` as a queue’s name, and there was no such queue.',
        fix: 'Declare that queue, or set the dead-letter routing key to the name of another.',
      },
    },
  },
  'dead-letter-cycle': {
    title: '{count|dead letter|dead letters} from `{queue}` went round in a circle',
    why: 'Exchange `{exchange}` led back to a queue in which the message had already died. With no rejection on the way, the broker drops it.',
    fix: 'Send dead letters to a queue that does not lead back, with another dead-letter routing key or exchange.',
  },
  overflow: {
    title: 'Queue `{queue}` was full and dropped {count|message|messages}',
    why: 'At its length limit a queue silently drops its oldest message to make room.',
    fix: 'Give the queue a dead-letter exchange, or use confirms and set its overflow to `reject-publish`.',
  },
  'publish-after-close': {
    title: '{count|message|messages} from `{client}` arrived after it had closed',
    why: 'Its `connection.close` overtook them on the wire, and nothing after a close is routed.',
    fix: 'Close the channel first and wait for that, or wait for confirms before closing the connection.',
  },
  uncommitted: {
    title: '`{client}` never committed {count|message|messages}',
    why: 'It published them in a transaction on channel {channel}, which closed before `tx.commit`.',
    fix: 'Commit before closing, or use confirms in place of transactions.',
  },
  'storage-damage': {
    title: 'Part of the stored data could not be read',
    why: '{unreadableBytes|byte|bytes} on disk were damaged or missing, and {lostMessages|message is|messages are} known to be lost.',
    fix: 'Everything readable was recovered. Check the disk, and publish again whatever is missing.',
  },
  'delivery-limit': {
    title: 'Queue `{queue}` dropped {count|message|messages} at its delivery limit',
    why: 'This quorum queue gives a message up at the first failed delivery past its limit of {limit}, and it had no dead-letter exchange.',
    fix: 'To keep such messages, give the queue a dead-letter exchange that has a queue bound to it.',
  },
  'refused-unconfirmed': {
    title: 'Queue `{queue}` was full and refused {count|message|messages}',
    why: '`{client}` published without confirms, so it was not told.',
    fix: 'Publish with confirms, and send again whatever is nacked.',
  },
  'dead-letter-refused': {
    title: '{count|dead letter|dead letters} from `{queue}` found `{full}` full',
    why: 'It refuses what it has no room for, and a dead letter is offered only once, unless it comes from a quorum queue under `at-least-once`.',
    fix: 'Raise the length limit of `{full}`, or keep a consumer on it.',
  },
  'dead-letters-multiply': {
    title: '{count|dead letter|dead letters} from `{queue}` had to be dropped',
    why: 'Exchange `{exchange}` copies each dead letter into queues in which it dies again, so that they multiply faster than they can be published.',
    fix: 'Send dead letters to a queue that has no dead-letter exchange of its own.',
  },
  'delayed-unroutable': {
    title: 'Exchange `{exchange}` dropped {count|delayed message|delayed messages}',
    why: 'A delayed message is routed when it is due, and no binding then matched, most recently for the key `{routingKey}`.',
    fix: 'Bind a queue that the key matches, and keep it bound until the messages are due.',
  },
  'delayed-refused': {
    title: '{count|delayed message|delayed messages} from `{exchange}` found `{full}` full',
    why: 'It refuses what it has no room for. A delayed message is confirmed when the exchange takes it, and is offered to its queues only once.',
    fix: 'Raise the length limit of `{full}`, or keep a consumer on it.',
  },
  'delayed-auto-deleted': {
    title: 'Exchange `{exchange}` was deleted with {count|delayed message|delayed messages} in it',
    why: 'It was auto-delete, so it went when its last binding did.',
    fix: 'Declare the exchange without auto-delete.',
  },
  'delayed-lost-in-restart': {
    title: 'A restart lost {count|delayed message|delayed messages} from `{exchange}`',
    why: 'The exchange was not durable, so it went with all that it held.',
    fix: 'Declare the exchange durable.',
  },
  'compressed-batch-skipped': {
    title: '`{client}` was not given {count|message|messages} of `{queue}`',
    why: 'A stream client published them in compressed batches. As in RabbitMQ, the broker does not open those, so consumers of other protocols pass over them.',
    fix: 'Publish without compression, or read with a stream client.',
  },
  'retention-overtook': {
    title: '`{client}` missed {count|message|messages} of stream `{queue}`',
    why: 'The stream’s retention removed them before the consumer had read that far.',
    fix: 'Raise the stream’s `max-length-bytes` or `max-age`, whichever is set, or consume faster.',
  },
  'mqtt-missed': {
    title: '`{client}` missed at least {count|message|messages} while it was away',
    why: 'Its session was clean, so its subscription to `{topic}` ended with its connection, and it was gone for {awayMs}. QoS 1 does not help a client that has no session.',
    fix: 'Connect with a fixed client id and a persistent session: `clean: false`, and under MQTT 5 a session expiry above 0.',
    variants: {
      discarded: {
        title: 'A clean start by `{client}` discarded {count|message|messages}',
        why: 'Its persistent session had kept them while it was away, and it then asked for a clean one.',
      },
    },
  },
};
