export const amqp10Errors = {
  'bad-address': {
    title: '`{client}` used the old address `{value}`',
    why: 'That is a v1 address, as RabbitMQ 3 had them. RabbitMQ 4.3 refuses those, and an address no longer creates a queue.',
    fix: 'Write it as `{meant}`.',
    variants: {
      'exchange-source': {
        title: '`{client}` tried to receive from an exchange',
        why: 'Its source was `{value}`. An exchange holds no messages, and RabbitMQ 4.3 no longer makes a queue for such a link.',
        fix: 'Bind a queue to the exchange, and receive from `/queues/` and that queue’s name.',
      },
      malformed: {
        title: '`{value}` is not an address',
        why: '`{client}` used it. An address is `/queues/QUEUE`, `/exchanges/EXCHANGE` or `/exchanges/EXCHANGE/KEY`, and the default exchange is reached only as `/queues/QUEUE`.',
        fix: 'Use one of those forms, with each name percent-encoded, so that `/` is `%2F`.',
      },
      'no-to': {
        title: 'A message from `{client}` had no address',
        why: 'Its link has no target, so each message must say where it goes.',
        fix: 'Set the message’s `to` property, or give the link a target.',
      },
    },
  },
  'amqp10-refused': {
    title: 'The broker refused `{method}` from `{client}`',
    why: 'Its reason was: `{reason}`. In AMQP 1.0 a refusal ends a request, a link, a session or the connection, and the Wire tab shows which.',
    fix: 'Correct what the reply names.',
    variants: {
      unattached: {
        title: '`{client}` used a link that was not attached',
        why: 'It sent `{method}` for that link, so its whole session was ended. This follows a refused `attach` when a client grants credit without waiting for the answer, as rhea does.',
        fix: 'Correct the `attach` that was refused, and begin a new session.',
      },
    },
  },
};

export const amqp10Losses = {
  released: {
    title: '{count|message|messages} from `{client}` came back `released`',
    why: 'No queue took what it sent to exchange `{exchange}`, most recently with the key `{routingKey}`, and the broker kept nothing. Many clients raise no error for that, so a program that does not look at each outcome loses messages unawares.',
    fix: 'Have a queue ready for them, and send again whatever is not `accepted`.',
  },
};

export const amqp10Notes = {
  'no-credit': {
    title: '`{client}` has given `{queue}` no credit',
    why: 'Its link is attached and {available|message is|messages are} waiting, but the broker sends only as many as the consumer’s credit allows, which starts at 0.',
    fix: 'Grant credit after attaching.',
    variants: {
      'used-up': {
        title: '`{client}` has used up its credit on `{queue}`',
        why: 'It has settled all that it was sent, and {available|message is|messages are} waiting. Unlike a prefetch, credit does not come back when a message is settled.',
        fix: 'Grant more credit as messages are settled.',
      },
    },
  },
  'never-settles': {
    title: '`{client}` is not settling what it gets from `{queue}`',
    why: 'It has held {held|message|messages} for {heldMs} with no outcome. They stay in the queue, go to nobody else, and come back when its link ends.',
    fix: 'Accept each message when its work is done, or release or reject it.',
  },
  'filter-ignored': {
    title: 'The filter `{filter}` of `{client}` does nothing',
    why: 'The broker left it out and raised no error, as RabbitMQ does, so `{queue}` delivers what it was meant to hold back. The reason: `{reason}`.',
    fix: 'Correct the filter.',
    variants: {
      'not-a-stream': {
        why: 'Only a stream has offsets and filters, and `{queue}` is not one. As in RabbitMQ, the link is attached all the same.',
        fix: 'Read from a stream, or leave the filter out.',
      },
    },
  },
  'window-closed': {
    title: '`{client}` cannot publish during the {alarm} alarm',
    why: 'The broker has closed its sessions’ windows, so its sends and its management requests wait in the client. It can still receive and settle.',
    fix: 'End the alarm, and it goes on by itself.',
  },
};
