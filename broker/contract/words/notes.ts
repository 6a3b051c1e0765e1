/** The English for what correct programs sometimes do too. */
export const noteWords = {
  'misspelt-argument': {
    title: 'The argument `{argument}` does nothing',
    why: 'The broker accepts arguments that it does not know, and ignores them. `{client}` probably meant `{meant}`.',
    fix: 'Correct the spelling, then delete `{name}` and declare it again.',
  },
  'never-acks': {
    title: '`{client}` has not acked anything from `{queue}`',
    why: 'It has held {held|message|messages} for {heldMs}, and its prefetch lets it have no more while others wait. Slow work looks the same.',
    fix: 'Ack each message when its work is done.',
  },
  hoarding: {
    title: '`{client}` holds {held|message|messages} while `{idle}` has none',
    why: 'It consumes from `{queue}` with no prefetch. A prefetch of 0 means unlimited, so it is handed its share however busy it is.',
    fix: 'Set a prefetch before consuming: 1 for slow tasks.',
  },
  'prefetch-too-late': {
    title: 'The prefetch of {prefetch} came too late for `{queue}`',
    why: '`{client}` set it after it began consuming. A prefetch binds only the consumers that start afterwards.',
    fix: 'Call `basic.qos` before `basic.consume`.',
  },
  'prefetch-with-auto-ack': {
    title: 'The prefetch of {prefetch} does nothing under auto-ack',
    why: 'Prefetch limits unacked messages, and `{client}` consumes from `{queue}` with auto-ack, so it never has any.',
    fix: 'Turn auto-ack off, and ack after the work.',
  },
  'auto-ack-crash': {
    title: '`{client}` vanished soon after auto-ack deliveries',
    why: 'Its socket dropped without a close. The {delivered|message|messages} it had lately taken from `{queue}` had already left the queue, handled or not.',
    fix: 'Turn auto-ack off and ack after the work, so that unfinished messages come back.',
  },
  'wildcard-in-word': {
    title: 'The wildcard in `{routingKey}` is an ordinary character',
    why: '`*` and `#` are wildcards only as whole words between dots, so this binding to `{exchange}` matches that exact text.',
    fix: 'Put a dot between the word and the wildcard, as in `china.*`.',
  },
  'wildcard-on-direct': {
    title: '`{routingKey}` is not a pattern on a direct exchange',
    why: 'Exchange `{exchange}` compares keys exactly. Only a topic exchange reads `*` and `#`.',
    fix: 'Use a topic exchange, or bind each key by name.',
  },
  'ignored-header': {
    title: 'The binding ignores its header `{header}`',
    why: 'Exchange `{exchange}` leaves names that start with `x-` out of the match, so any value passes.',
    fix: 'Rename the header, or set `x-match` to `all-with-x` or `any-with-x`.',
  },
  'bindings-add-up': {
    title: 'Queue `{queue}` is still bound with `{oldKey}`',
    why: '`{client}` bound it to `{exchange}` with `{routingKey}`. Bindings add up, and the one that `{creator}` last declared at {declaredAt} routes as before.',
    fix: 'If the new key was meant to replace the old one, unbind the old one.',
  },
  'shared-queue': {
    title: '{consumers} consumers take turns on `{queue}`',
    why: 'Each message goes to only one of them. That is how a work queue shares its work.',
    fix: 'If each should get every message, give each a queue of its own and bind them all to one exchange.',
  },
  'transient-messages': {
    title: '{surviving} of {messages|message|messages} in `{queue}` would survive a restart',
    why: 'The queue is durable, but that keeps only the messages that were published as persistent.',
    fix: 'Publish with `delivery_mode` 2.',
  },
  'missing-dead-letter-exchange': {
    title: 'The dead-letter exchange `{exchange}` does not exist',
    why: 'Queue `{queue}` names it, and until it exists that queue’s dead letters vanish.',
    fix: 'Declare the exchange, and bind a queue to it.',
  },
  'priority-ignored': {
    title: 'Queue `{queue}` ignores priorities',
    why: 'Its messages carry different priorities, but it was declared without `x-max-priority`, so they leave in the order they came.',
    fix: 'Declare a new queue with `x-max-priority`.',
  },
  'closed-after-consume': {
    title: '`{client}` closed {afterMs} after it began consuming',
    why: 'It received nothing from `{queue}`. Consuming returns at once, so the end of a `try`-with-resources or `with` block closes the connection.',
    fix: 'Keep the connection open for as long as you want messages.',
  },
  'passive-probe': {
    title: '`{client}` checked for `{name}`, which does not exist',
    why: 'A passive declare asks whether something exists, and the answer “no” closes the channel.',
    fix: 'If that was meant, open a new channel and carry on. To create it, declare without `passive`.',
  },
  'transient-queue': {
    title: 'RabbitMQ 4.3 would refuse queue `{queue}`',
    why: 'It is neither durable nor exclusive. That works here, but RabbitMQ 4.3 closes the connection by default.',
    fix: 'Declare it durable, or exclusive.',
  },
  'small-frame-max': {
    title: 'RabbitMQ 4.1 and later would refuse `{client}`',
    why: 'It asked for a `frame_max` of {frameMax}. That works here, but their minimum is 8192.',
    fix: 'Upgrade the client (amqplib to 0.10.7 or later), or raise its `frame_max`.',
  },
  'global-prefetch': {
    title: '`{client}` uses a global prefetch',
    why: 'Here it limits the whole channel. RabbitMQ 4.3 treats it as a limit for each consumer.',
    fix: 'Set the prefetch with `global` false.',
  },
  'plugin-exchange': {
    title: 'Exchange `{exchange}` needs a plugin on RabbitMQ',
    why: 'The type `{type}` is built in here, and stock RabbitMQ refuses it.',
    fix: 'Enable `{plugin}` there.',
  },
  'java-serialised': {
    title: '`{client}` sends Java-serialised objects',
    why: 'A body holds a serialised `{javaClass}`, which only Java with the same classes can read. It is Spring AMQP’s default.',
    fix: 'Use a JSON converter, such as `Jackson2JsonMessageConverter`.',
  },
};
