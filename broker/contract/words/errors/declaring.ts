export const declaring = {
  'queue-mismatch': {
    title: 'Queue `{queue}` already exists, and its `{field}` differs',
    why: 'Declaring a queue checks it and never changes it. `{client}` asked for different settings, and was refused. In AMQP 0-9-1 that closes the channel.',
    fix: 'Declare it as it is, or use another name, or delete it first, which would lose {messages|message|messages}.',
    over: {
      title: 'Queue `{queue}` already existed, and its `{field}` differed',
      fix: 'That queue has since been deleted. Run the program again.',
    },
  },
  'exchange-mismatch': {
    title: 'Exchange `{exchange}` already exists, and its `{field}` differs',
    why: 'Declaring an exchange checks it and never changes it. `{client}` asked for different settings, and was refused. In AMQP 0-9-1 that closes the channel.',
    fix: 'Declare it as it is, or use another name, or delete it first, which would remove {bindings|binding|bindings}.',
    variants: {
      'built-in': { fix: 'Leave this built-in exchange undeclared, or use another name.' },
    },
    over: {
      title: 'Exchange `{exchange}` already existed, and its `{field}` differed',
      fix: 'That exchange has since been deleted. Run the program again.',
    },
  },
  'exclusive-mismatch': {
    title: 'Queue `{queue}` already exists, and its `exclusive` differs',
    why: 'Declaring a queue checks it and never changes it, and `{client}` asked for the opposite setting.',
    fix: 'Declare it as it is, or use another name.',
    over: {
      title: 'Queue `{queue}` already existed, and its `exclusive` differed',
      fix: 'That queue has since been deleted. Run the program again.',
    },
  },
  'exclusive-queue': {
    title: 'Queue `{queue}` belongs to `{owner}`',
    why: 'It was declared exclusive, so no other connection may use it, and `{client}` tried to.',
    fix: 'To share it, drop `exclusive` wherever it is declared and restart `{owner}`. For a queue each, declare with an empty name.',
    over: { title: 'Queue `{queue}` belonged to `{owner}`' },
  },
  'text-for-number': {
    title: '`{argument}` must be a number, and was text',
    why: '`{client}` gave the string `{value}` for queue `{queue}`. The broker does not convert text or read units.',
    fix: 'Pass a plain integer.',
    variants: {
      time: { fix: 'Pass the time as a plain integer of milliseconds.' },
    },
  },
  'invalid-argument': {
    title: '`{argument}` cannot have that value',
    why: '`{client}` gave `{value}` in `{method}` for `{name}`, so its channel was closed.',
    fix: 'Correct what the reply names, or leave the argument out.',
    variants: {
      integer: { fix: 'Pass an integer of at least {min}.' },
      'too-large': { fix: 'Pass an integer of at most {max}.' },
      choice: { fix: 'Pass one of these strings: {choices}.' },
      boolean: { fix: 'Pass a boolean, not a string or a number.' },
      text: { fix: 'Pass a string of at most 255 bytes.' },
      age: { fix: 'Pass a string such as `7D`, whose unit is `Y`, `M`, `D`, `h`, `m` or `s`.' },
      offset: { fix: 'Pass `first`, `last`, `next`, an integer offset, a timestamp or an age such as `7D`.' },
      'needs-exchange': {
        title: '`{argument}` needs a dead-letter exchange beside it',
        fix: 'Set `x-dead-letter-exchange` too, to `""` if the key is a queue’s name.',
      },
      absent: {
        title: '`{name}` needs the argument `{argument}`',
        why: '`{client}` left it out of `{method}`, so its channel was closed.',
        fix: 'Set it to one of these strings: {choices}.',
      },
    },
  },
  'argument-of-other-type': {
    title: 'A `{type}` queue does not take `{argument}`',
    why: 'Each type of queue has its own arguments, and `{client}` gave this one in `{method}` for `{queue}`.',
    fix: 'Leave the argument out, or declare a durable queue with `x-queue-type` set to `{other}`.',
    variants: {
      consumer: { fix: 'Consume without that argument.' },
    },
  },
  'unfit-for-queue-type': {
    title: 'A `{type}` queue must be durable, named and shared',
    why: 'Such queues are made to outlive their clients, and `{client}` declared one that is transient, exclusive, auto-delete or unnamed.',
    fix: 'Declare it durable, with a name, and neither exclusive nor auto-delete, or set `x-queue-type` to `classic`.',
  },
  'missing-exchange': {
    title: 'There is no exchange `{exchange}`',
    why: '`{client}` used it in `{method}`, so its channel was closed.',
    fix: 'Declare the exchange first, or correct its name.',
    variants: {
      link: {
        why: '`{client}` used it in `{method}`, which the broker refused.',
      },
      publish: {
        why: '`{client}` published to it, so its channel was closed. A publisher hears of this only later, and a short script may exit with no error.',
      },
      passive: {
        why: '`{client}` kept declaring it with `passive` set. A passive declare only asks whether it exists, and never creates it.',
        fix: 'Declare it without `passive`, or correct its name.',
      },
      reserved: { fix: 'Correct the name, since no client can declare an exchange that starts with `amq.`.' },
    },
    over: {
      title: 'There was no exchange `{exchange}`',
      fix: 'It exists now. Run the program again.',
    },
  },
  'missing-queue': {
    title: 'There is no queue `{queue}`',
    why: '`{client}` used it in `{method}`, so its channel was closed. Using a queue does not create it.',
    fix: 'Declare the queue before using it, with the same settings in every program that does.',
    variants: {
      link: {
        why: '`{client}` used it in `{method}`, which the broker refused. Attaching a link does not create a queue.',
      },
      passive: {
        why: '`{client}` kept declaring it with `passive` set. A passive declare only asks whether it exists, and never creates it.',
        fix: 'Declare it without `passive`, or correct its name.',
      },
      reserved: {
        why: '`{client}` used it in `{method}`, so its channel was closed. Only the broker gives out names that start with `amq.`, and it never gives one twice.',
        fix: 'Declare a queue with an empty name after each connect, and use the name in the reply.',
      },
    },
    over: {
      title: 'There was no queue `{queue}`',
      fix: 'It exists now. Run the program again.',
    },
  },
  'empty-queue-name': {
    title: '`{client}` gave an empty queue name',
    why: 'In `{method}` an empty name means the last queue declared on the channel, and channel {channel} had declared none.',
    fix: 'Pass the queue’s name, which for a generated one is in the reply to its declare.',
  },
  'default-exchange': {
    title: 'The default exchange cannot be declared, bound or deleted',
    why: '`{client}` named it in `{method}`. Every queue is already bound to it by its own name.',
    fix: 'Remove that call and publish to `""` with the queue’s name as the key, or declare an exchange of your own.',
  },
  'reserved-name': {
    title: 'The name `{name}` is reserved',
    why: 'Names that start with `amq.` belong to the broker, and `{client}` used one in `{method}`.',
    fix: 'Choose another name, or declare with an empty one to have it generated.',
    variants: {
      exchange: { fix: 'Choose another name.' },
      delete: {
        title: 'Exchange `{name}` cannot be deleted',
        fix: 'Remove that call, and unbind your queues from it instead.',
      },
    },
  },
  'unknown-exchange-type': {
    title: 'There is no exchange type `{type}`',
    why: '`{client}` asked for it when declaring `{exchange}`. The type must match exactly, in lower case.',
    fix: 'Use one of these: {choices}.',
  },
  'invalid-hash-setting': {
    title: 'The binding key on `{exchange}` must be a weight',
    why: 'A consistent-hash exchange reads a binding’s key as that queue’s share of the messages, and `{client}` gave `{routingKey}`.',
    fix: 'Bind with a whole number from 1 to 10000 as the key, such as `"1"`.',
    variants: {
      hashed: {
        title: 'Exchange `{exchange}` cannot hash on that',
        why: 'A consistent-hash exchange hashes one thing: the routing key, one header, or one of three properties.',
        fix: 'Set only `hash-header`, or set only `hash-property`, to `message_id`, `correlation_id` or `timestamp`.',
      },
    },
  },
  'delete-refused': {
    title: 'Queue `{queue}` was not deleted, because it held messages',
    why: '`{client}` asked to delete it only if empty, and the answer “no” closes the channel.',
    fix: 'Consume its messages first, or delete it without `if-empty`, which loses them.',
    variants: {
      'in-use': {
        title: 'Queue `{queue}` was not deleted, because it had consumers',
        why: '`{client}` asked to delete it only if unused, and the answer “no” closes the channel.',
        fix: 'Cancel its consumers first.',
      },
      bound: {
        title: 'Exchange `{exchange}` was not deleted, because it had bindings',
        why: '`{client}` asked to delete it only if unused, and the answer “no” closes the channel.',
        fix: 'Remove its bindings first, or delete it without `if-unused`, which removes them.',
      },
      quorum: {
        title: 'Quorum queue `{queue}` cannot be deleted on a condition',
        why: '`{client}` set `if-empty` or `if-unused`, which quorum queues do not support, so its connection was closed.',
        fix: 'Read its counts with a passive declare, and then delete it without either flag.',
      },
    },
  },
  'configured-limit': {
    title: 'The limit `{argument} = {value}` had been reached',
    why: '`{client}` sent `{method}`, which would have gone past this limit of the configuration file.',
    fix: 'Close or delete what is no longer used, or raise `{argument}` and start Warren again.',
  },
  'disabled-type': {
    title: 'The type `{value}` is turned off',
    why: '`{client}` declared `{name}` with that type, and the configuration file has `{argument} = false`.',
    fix: 'Declare it with another type, or remove that line and start Warren again.',
  },
  'queue-limit': {
    title: 'The vhost had reached its limit of {limit|queue|queues}',
    why: '`{client}` declared another, so its channel was closed.',
    fix: 'Delete queues that are no longer used, or raise the vhost’s `max-queues` limit.',
  },
  'invalid-local-random-binding': {
    title: 'A binding to `{exchange}` must have an empty key',
    why: 'An `x-local-random` exchange picks one of its queues at random and reads no keys, and `{client}` gave one.',
    fix: 'Bind with `""` as the key.',
    variants: {
      destination: {
        title: 'Only a classic queue can be bound to `{exchange}`',
        why: 'It is an `x-local-random` exchange, and `{client}` tried to bind another kind of thing to it.',
        fix: 'Bind a classic queue.',
      },
    },
  },
};
