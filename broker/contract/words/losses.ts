/** The English for messages that are gone or stuck. */
export const lossWords = {
  unroutable: {
    title: 'Exchange `{exchange}` dropped {count|message|messages}',
    why: 'No binding matched what `{client}` published, most recently with the key `{routingKey}`. An exchange stores nothing, and a confirm does not mean “routed”.',
    fix: 'Bind a queue before publishing, or correct the key. To hear of such messages, publish as `mandatory` or set an alternate exchange.',
  },
  'no-queue-for-key': {
    title: '{count|message|messages} went to queue `{routingKey}`, which does not exist',
    why: '`{client}` published to the default exchange, which takes the key as a queue’s name. Publishing does not create a queue.',
    fix: 'Declare the queue before publishing, or correct the key.',
  },
  'requeue-loop': {
    title: 'A message keeps coming back to `{queue}`',
    why: '`{client}` has requeued it {requeues} times. What failed once will most likely fail again, and it holds up the others.',
    fix: 'Reject it without requeue into a dead-letter queue, or use a quorum queue with `x-delivery-limit`.',
  },
  'auto-deleted': {
    title: 'Queue `{queue}` was deleted with {count|message|messages} in it',
    why: 'It was auto-delete, so it went when its last consumer did.',
    fix: 'To keep messages while nobody listens, use a durable queue that is not auto-delete.',
  },
  'owner-left': {
    title: 'Queue `{queue}` was deleted with {count|message|messages} in it',
    why: 'It was exclusive, so it went when `{client}` disconnected.',
    fix: 'To keep messages while nobody listens, use a durable queue that is not exclusive.',
  },
  'queue-expired': {
    title: 'Queue `{queue}` expired with {count|message|messages} in it',
    why: 'Nothing used it for as long as its `x-expires` allows. Publishing does not count as use, and its messages are not dead-lettered.',
    fix: 'Raise `x-expires`, or remove it.',
  },
  'lost-in-restart': {
    title: 'A restart lost {count|message|messages} from `{queue}`',
    why: 'A message survives only if its queue is durable and it was itself published as persistent.',
    fix: 'Declare the queue durable, and publish with `delivery_mode` 2.',
  },
  'expired-behind-head': {
    title: 'An expired message is stuck in `{queue}`',
    why: 'Its {ttlMs} are up, but only the head of a queue expires, and a message with longer to live is ahead of it.',
    fix: 'Use one queue for each delay, with `x-message-ttl`.',
  },
  'dead-letter-no-exchange': {
    title: '{count|dead letter|dead letters} from `{queue}` vanished',
    why: 'Its dead-letter exchange `{exchange}` does not exist. The broker reports no error for that.',
    fix: 'Declare the exchange, and bind a queue to it.',
  },
  'dead-letter-unroutable': {
    title: '{count|dead letter|dead letters} from `{queue}` vanished',
    why: 'Nothing on `{exchange}` took the key `{routingKey}`. A dead letter keeps its own key unless `x-dead-letter-routing-key` is set.',
    fix: 'Bind a queue with that key, or set `x-dead-letter-routing-key`.',
  },
  'dead-letter-cycle': {
    title: '{count|dead letter|dead letters} from `{queue}` went round in a circle',
    why: 'Exchange `{exchange}` leads back to a queue in which the message has already died. With no rejection on the way, the broker drops it.',
    fix: 'Send dead letters to another queue, with `x-dead-letter-routing-key` or another exchange.',
  },
  overflow: {
    title: 'Queue `{queue}` was full and dropped {count|message|messages}',
    why: 'At its length limit a queue silently drops its oldest message to make room.',
    fix: 'Set `x-overflow` to `reject-publish` and use confirms, or give the queue a dead-letter exchange.',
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
};
