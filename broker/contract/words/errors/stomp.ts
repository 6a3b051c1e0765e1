export const stomp = {
  'stomp-destination': {
    title: '`{value}` is not a STOMP destination',
    why: '`{client}` named it in `{method}`, which was dropped. The broker knows `/queue/`, `/topic/`, `/exchange/` and `/amq/queue/`, each with a name after it. A prefix such as `/app` belongs to a server in front of the broker.',
    fix: 'Use `/queue/NAME` to share messages among subscribers, or `/topic/KEY` to give each a copy.',
    variants: {
      slash: {
        title: 'The STOMP destination `{value}` has a slash too many',
        why: '`{client}` named it in `{method}`, which was dropped. RabbitMQ allows no slash in a name or a key, though other brokers do.',
        fix: 'Put dots between the words, or write the slash as `%2F`.',
      },
      'temp-queue': {
        title: '`{value}` can only be a `reply-to`',
        why: '`{client}` named it as the destination of `{method}`, which was dropped. The broker makes a temporary queue, and subscribes to it, when a `SEND` has it in `reply-to`.',
        fix: 'Name it only in `reply-to`, and answer to the `reply-to` of the message that arrives.',
      },
      'no-queue': {
        title: 'There is no queue `{queue}`',
        why: '`{client}` subscribed to it without declaring it, as `/amq/queue/` does, so its connection was closed.',
        fix: 'Subscribe to `/queue/{queue}`, which declares it, or correct the name.',
      },
      'no-exchange': {
        title: 'There is no exchange `{exchange}`',
        why: '`{client}` named it in `{method}`, so its connection was closed. STOMP cannot declare an exchange.',
        fix: 'Create the exchange first, or correct the name.',
      },
    },
  },
  'stomp-host': {
    title: 'There is no vhost `{name}`',
    why: '`{client}` gave that as the `host` header of `CONNECT`. RabbitMQ reads the header as a vhost, where many clients put the server’s name.',
    fix: 'Set `host` to a vhost such as `/`, or leave it out.',
  },
  'stomp-refused': {
    title: 'The broker refused a `{method}` frame of `{client}`',
    why: 'It answered with an `ERROR` frame, which a client sees only if it listens for those.',
    fix: 'Correct what the reply names.',
    variants: {
      'message-id': {
        why: 'Only the broker may set `message-id`, so the message was dropped. A program that passes on a message with all its headers does this.',
        fix: 'Remove the header, or rename it `amqp-message-id`.',
      },
      ack: {
        why: 'It did not name a delivery in the way that its version of STOMP does, so the message stays unacked.',
        fix: 'Under 1.2, copy the message’s `ack` header to `id`. Under 1.0 and 1.1, copy its `message-id`.',
      },
      'late-ack': {
        why: 'The message’s subscription had ended, so it stays unacked until the connection closes.',
        fix: 'Settle every message before `UNSUBSCRIBE`.',
      },
      'unknown-tag': {
        why: 'That message was not waiting for an ack, so the connection was closed. With `ack:auto` none is, and with `ack:client` one ack settles all earlier messages on the connection.',
        fix: 'Subscribe with `ack:client-individual`, and settle each message once.',
      },
      'duplicate-id': {
        why: 'It already had a subscription `{value}`, so its connection was closed.',
        fix: 'Give each subscription an `id` of its own.',
      },
      inequivalent: {
        why: 'The frame declares the queue `{queue}`, which exists with another `{argument}`, so the connection was closed.',
        fix: 'Use `/amq/queue/{queue}`, which declares nothing, or give the same settings as headers.',
      },
      permission: {
        why: 'A subscription to a topic or an exchange needs a queue of its own, and the `{argument}` pattern of the user `{user}` did not match its name.',
        fix: 'Under Manage, let all three of the user’s patterns match names that start with `stomp-subscription-`.',
      },
      refused: {
        why: 'The message was not accepted, as by a queue that is full. STOMP has no way to say so but to give no receipt and close the connection.',
        fix: 'Reconnect and send it again once there is room.',
      },
    },
  },
  'stomp-unreadable': {
    title: 'A frame from `{client}` could not be read',
    why: 'Its bytes are not valid STOMP: {reason}. As in RabbitMQ, the connection was closed with no `ERROR` frame.',
    fix: 'Correct that frame.',
    variants: {
      'content-length': {
        why: 'Its `content-length` did not match its body, so the connection was closed. Text outside ASCII has more bytes than characters.',
        fix: 'Count the body’s bytes, or leave the header out for text.',
      },
      'too-large': {
        title: 'A frame from `{client}` was too large',
        why: 'The broker stopped reading, since {reason}. As in RabbitMQ, the connection was closed with no `ERROR` frame.',
        fix: 'Send less in each frame.',
      },
    },
  },
};
