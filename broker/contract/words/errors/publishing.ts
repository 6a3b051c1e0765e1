export const publishing = {
  'invalid-expiration': {
    title: 'The `expiration` of a message is not a number of milliseconds',
    why: '`{client}` published with the `expiration` `{value}`. It takes no unit, no fraction and no minus sign.',
    fix: 'Send milliseconds as a string of digits: `"5000"` for five seconds.',
    variants: {
      'too-large': {
        title: 'The `expiration` of a message is more than ten years',
        why: '`{client}` published with the `expiration` `{value}`. It is a time to live, and not a date.',
      },
    },
  },
  'invalid-extra-keys': {
    title: 'The `{argument}` header must be a short list of routing keys',
    why: 'The broker routes a message by the keys in its `CC` and `BCC` headers too, and could not use what `{client}` put there.',
    fix: 'Pass an array of a few short strings, or rename the header if it is not meant for routing.',
  },
  'wrong-user-id': {
    title: 'The `user_id` of a message is not the login',
    why: 'The broker checks `user_id` against the connection’s user, and `{client}` is logged in as `{user}`.',
    fix: 'Leave `user_id` out, and put your application’s user in a header.',
  },
  'message-too-large': {
    title: 'A message was over the size limit',
    why: '`{client}` published a body of {size|byte|bytes}, and the limit was {limit}, so its channel was closed.',
    fix: 'Store large data elsewhere and send a reference to it, or raise `max_message_size`.',
  },
  'internal-exchange': {
    title: 'Exchange `{exchange}` takes no messages from clients',
    why: 'It is internal, and `{client}` published to it, so its channel was closed.',
    fix: 'Publish to another exchange, and bind that one to it.',
  },
  'direct-reply-to': {
    title: 'Direct reply-to was used out of order',
    why: '`{client}` published a request for a direct reply on channel {channel}, which was not consuming from `amq.rabbitmq.reply-to`.',
    fix: 'Consume from it first, with auto-ack, on the same channel that publishes the request.',
    variants: {
      acks: {
        title: 'Direct replies cannot be acked',
        why: '`{client}` consumed from `amq.rabbitmq.reply-to` with manual acks. No queue keeps these replies, so there is nothing to ack.',
        fix: 'Consume from it with auto-ack.',
      },
      twice: {
        title: 'A channel can have only one consumer of direct replies',
        why: 'Channel {channel} of `{client}` was already consuming from `amq.rabbitmq.reply-to`, and asked to again.',
        fix: 'Consume once for each channel, and tell the replies apart by `correlation_id`.',
      },
      'not-a-queue': {
        title: '`amq.rabbitmq.reply-to` is not a real queue',
        why: '`{client}` used it, or an address made from it, in `{method}`. Only the caller receives there, by consuming from that very name.',
        fix: 'Remove that call, consume from it with auto-ack, and have the server publish to `""` with the request’s `reply_to` as the key.',
      },
    },
  },
  'transaction-with-confirms': {
    title: 'A channel cannot use both transactions and confirms',
    why: '`{client}` turned one on and then asked for the other on channel {channel}.',
    fix: 'Keep only confirms, which are what most programs need, or keep only the transaction.',
  },
  'no-transaction': {
    title: 'Channel {channel} had no transaction to end',
    why: '`{client}` sent `{method}` on a channel that it had not put in transaction mode.',
    fix: 'Call `tx.select` on that channel first, or remove the call.',
  },
  'transaction-too-large': {
    title: 'A transaction of `{client}` grew too large',
    why: 'Warren holds all that a transaction publishes until the commit, and so limits it. Channel {channel} was closed.',
    fix: 'Commit more often.',
  },
  'commit-refused': {
    title: 'A queue refused part of a transaction',
    why: 'A message that `{client}` committed reached a full queue that rejects publishes. The rest of the transaction took effect, and is not undone.',
    fix: 'Let consumers make room in the queue. To learn which messages were refused, use confirms in place of the transaction.',
    variants: {
      'queue-gone': {
        title: 'Queue `{queue}` went before a transaction was committed',
        why: '`{client}` had published to it in that transaction. The rest of the transaction took effect, and is not undone.',
        fix: 'Declare the queue again, and publish what was meant for it on a new channel.',
      },
    },
  },
  'unfinished-messages': {
    title: '`{client}` began too many large messages at once',
    why: 'A message is held in memory until the last of its body arrives, and Warren limits what one connection may have unfinished.',
    fix: 'Finish sending each body before starting one on another channel.',
  },
  'immediate-flag': {
    title: 'The `immediate` flag is not supported',
    why: '`{client}` published with it, so its connection was closed. RabbitMQ removed it in 3.0.',
    fix: 'Publish with `immediate` false. To drop a message that no consumer can take at once, give it an `expiration` of `"0"`.',
  },
  'publisher-blocked': {
    title: '`{client}` is blocked from publishing',
    why: 'The broker ran short of memory and stopped reading from publishers, whose calls hang for as long as the alarm lasts.',
    fix: 'Have consumers ack the messages they hold, which stay in memory until then, or raise `vm_memory_high_watermark`.',
    variants: {
      disk: {
        why: 'The broker ran short of disk space, or could not write, and stopped reading from publishers, whose calls hang for as long as the alarm lasts.',
        fix: 'Free space on the disk that holds the data directory.',
      },
      fault: {
        why: 'The memory alarm was raised as a fault, so the broker stopped reading from this vhost’s publishers, whose calls hang for as long as it lasts.',
        fix: 'Clear the fault under Faults.',
      },
    },
    over: {
      title: '`{client}` was blocked from publishing for a while',
      fix: 'The block has ended, so there is nothing to do now.',
    },
  },
};
