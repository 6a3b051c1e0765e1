export const consuming = {
  'double-ack': {
    title: 'Delivery {tag} was settled twice',
    why: 'It had already been settled on channel {channel} of `{client}`. An ack or nack with `multiple` settles every earlier tag too, as does `basic.recover`, and some frameworks ack for you.',
    fix: 'Settle each delivery once. If they finish out of order, ack without `multiple`.',
  },
  'ack-with-auto-ack': {
    title: 'Delivery {tag} was acked or rejected, but it was taken with auto-ack',
    why: '`noAck` or `autoAck` set to true means “expect no acks”. {delivered|message|messages} had already left queue `{queue}` for `{client}`, handled or not.',
    fix: 'Turn auto-ack off, or remove the ack.',
    variants: {
      reply: {
        why: 'It was a direct reply to `{client}`, and those always come with auto-ack.',
        fix: 'Remove the ack.',
      },
    },
  },
  'ack-on-wrong-channel': {
    title: 'Channel {channel} never delivered tag {tag}',
    why: 'Delivery tags count from 1 on each channel, and end with it, so a tag from another channel or from before a reconnect means nothing. `{client}` sent this one in `{method}`.',
    fix: 'Ack on the channel that the message arrived on, with the tag that came with it.',
  },
  'ack-timeout': {
    title: 'A delivery from `{queue}` was not acked in time',
    why: '`{client}` held it for {heldMs}, past the limit of {timeoutMs}, so the broker took it back and ended the consumer or its channel.',
    fix: 'Ack sooner, or raise the broker’s `consumer_timeout`.',
    variants: {
      link: {
        why: '`{client}` held it for {heldMs}, past the limit of {timeoutMs}, so the broker took it back. The link gets nothing more until it has settled that delivery.',
        fix: 'Settle sooner, or raise the link’s `rabbitmq:consumer-timeout`.',
      },
      queue: { fix: 'Ack sooner, or raise the queue’s timeout.' },
      consumer: { fix: 'Ack sooner, or raise the `x-consumer-timeout` that it passes to `basic.consume`.' },
    },
  },
  'exclusive-consumer': {
    title: 'Queue `{queue}` cannot be shared with an exclusive consumer',
    why: '`{owner}` was consuming from it, and either that consumer or the one from `{client}` asked to be the only one.',
    fix: 'Stop the other consumers, or drop `exclusive` from both. For a standby, use a new queue with `x-single-active-consumer` and no `exclusive`.',
    variants: {
      'single-active': {
        title: 'Queue `{queue}` takes no exclusive consumer',
        why: 'It has `x-single-active-consumer`, so it already delivers to one consumer at a time, and `{client}` asked for `exclusive` as well.',
        fix: 'Consume without `exclusive`.',
      },
    },
  },
  'duplicate-consumer-tag': {
    title: 'The consumer tag `{value}` was already in use',
    why: 'A tag names one consumer on its channel. `{client}` used it twice on channel {channel}, so its connection was closed.',
    fix: 'Leave the tag empty to have one generated, or cancel the first consumer before reusing its tag.',
  },
  'stream-misused': {
    title: 'Stream `{queue}` needs a prefetch and manual acks',
    why: 'Acks are how a stream learns that a consumer has room for more, and `{client}` consumed without a prefetch or with auto-ack.',
    fix: 'Call `basic.qos` first, consume with auto-ack off, and ack each message.',
    variants: {
      get: {
        title: 'Stream `{queue}` cannot be read with `basic.get`',
        why: 'A stream has no head to take: each consumer reads on from a place of its own. The connection of `{client}` was closed.',
        fix: 'Consume with a prefetch, manual acks and an `x-stream-offset` such as `first`.',
      },
      purge: {
        title: 'Stream `{queue}` cannot be purged',
        why: 'A stream drops messages only through its retention limits. The connection of `{client}` was closed.',
        fix: 'To empty it, delete it, declare it again and restore its bindings.',
      },
    },
  },
  'get-on-single-active': {
    title: 'Queue `{queue}` cannot be read with `basic.get`',
    why: 'It is a quorum queue with `x-single-active-consumer`, which gives messages only to its active consumer.',
    fix: 'Use `basic.consume`.',
  },
  'queue-deleted-under-consumer': {
    title: 'Queue `{queue}` was deleted while `{client}` was consuming from it',
    why: '`{deleter}` deleted it, which ended the consumer. The channel stays open, and a queue that is declared again does not get its old consumers back.',
    fix: 'Cancel consumers before deleting their queue, or handle `basic.cancel` (a `null` message in amqplib) by declaring and consuming again.',
  },
  'consumer-revoked': {
    title: '`{client}` lost the right to consume from `{queue}`',
    why: 'A permission of user `{user}` that it relied on was taken away, so Warren cancelled the consumer. RabbitMQ would let it run on.',
    fix: 'If that was not meant, give the permission back, and have the program consume again.',
  },
};
