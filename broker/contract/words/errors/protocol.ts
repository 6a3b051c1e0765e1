export const protocol = {
  'not-implemented': {
    title: 'A prefetch cannot be given in bytes',
    why: '`{client}` set `prefetch_size`, which RabbitMQ does not support, so its connection was closed. In pika and .NET it is the first parameter.',
    fix: 'Leave `prefetch_size` at 0, and set `prefetch_count`.',
    variants: {
      recover: {
        title: '`basic.recover` must requeue',
        why: '`{client}` set `requeue` to false, which RabbitMQ does not support, so its connection was closed.',
        fix: 'Set `requeue` to true.',
      },
      flow: {
        title: '`channel.flow` cannot pause deliveries',
        why: '`{client}` set `active` to false, which RabbitMQ does not support, so its connection was closed.',
        fix: 'Cancel the consumer to pause, and consume again to resume.',
      },
    },
  },
  'channel-not-open': {
    title: '`{client}` used a channel that was not open',
    why: 'It sent `{method}` on a channel that had been closed or never opened, so its connection was closed too.',
    fix: 'Open a new channel after any close, and use only that one.',
  },
  'channel-reopened': {
    title: '`{client}` opened channel {channel} twice',
    why: 'That number was already in use on its connection, which was closed for this.',
    fix: 'Give each open channel a number of its own.',
  },
  'unexpected-method': {
    title: '`{client}` sent `{method}` where it does not belong',
    why: 'The broker does not take that method from a client on that channel at that point, so the connection was closed.',
    fix: 'Remove that call, which the Wire tab shows in its place.',
  },
  'unexpected-frame': {
    title: 'A frame from `{client}` came out of order',
    why: 'A publish is a method, a header and a body, with nothing between them on their channel. Two threads that share a channel can break that order.',
    fix: 'Send each publish whole, giving each thread a channel of its own.',
    variants: {
      'no-channel': {
        why: 'It sent a frame that the channel it named cannot take: message content needs an open channel, and a heartbeat needs channel 0.',
        fix: 'Publish only on a channel that is open.',
      },
    },
  },
  'frame-too-large': {
    title: 'A frame from `{client}` was too large',
    why: 'It had {value|byte|bytes}, more than the connection’s `frame_max` allows. A body can be split over frames, but a message’s headers or a method’s arguments cannot.',
    fix: 'Keep headers and arguments small, and put large values in the body.',
    variants: {
      body: {
        why: 'It had {value|byte|bytes} of a message’s body, more than the connection’s `frame_max` allows.',
        fix: 'Split the body into frames that keep to the `frame_max` agreed in `connection.tune-ok`.',
      },
    },
  },
  'malformed-frame': {
    title: 'A frame from `{client}` could not be read',
    why: 'Its bytes are not valid AMQP 0-9-1, so the connection was closed.',
    fix: 'Correct what the reply names, with the last frames in the Wire tab as a guide.',
  },
  'internal-error': {
    title: 'Warren failed while serving `{client}`',
    why: 'The fault is in the broker, which closed that connection and wrote the details to its log.',
    fix: 'Reconnect, and publish again whatever was not confirmed.',
  },
  'channel-error': {
    title: 'The broker closed channel {channel} of `{client}`',
    why: 'It refused `{method}`, and nothing more works on that channel.',
    fix: 'Correct what the reply names, and open a new channel.',
  },
  'connection-error': {
    title: 'The broker closed the connection of `{client}`',
    why: 'The reply gives the reason, and the Wire tab shows the frames that led to it.',
    fix: 'Correct what the reply names, and reconnect.',
  },
};
