export const coach = {
  title: 'Coach',
  kinds: {
    error: 'Error',
    loss: 'Loss',
    note: 'Note',
  },
  empty: 'Nothing has gone wrong',
  emptyBody:
    'When the broker refuses something or a message is lost, the coach says why here. Try publishing with a key that nothing is bound to.',
  showMuted: 'Show muted ({{count}})',
  muted: 'Muted',
  mute: 'Mute',
  unmute: 'Unmute',
  dismiss: 'Dismiss',
  times: 'Count: {{count}}',
  reply: 'The client was told',
  howToFix: 'How to fix it:',
  setting: 'Setting',
  current: 'Now',
  requested: 'Asked for',
  absent: 'not set',
  showQueue: 'Queue `{{name}}`',
  showExchange: 'Exchange `{{name}}`',
  pages: { connect: 'Open Connect', manage: 'Manage users' },
  lesson: 'Open the lesson',
  fixes: {
    'declare-queue': 'Create durable queue “{{queue}}”',
    'declare-exchange': 'Create “{{exchange}}” and a queue for it',
    bind: 'Bind “{{queue}}” with “{{routingKey}}”',
  },
  fixTerms: {
    'declare-queue':
      'The button creates it durable, with no arguments. A program that declares it must then do the same.',
    'declare-exchange':
      'The button creates a durable fanout exchange, and binds the durable queue “{{queue}}” to it. A program that declares the exchange must then do so as a durable fanout.',
  },
  over: 'No longer so',
  fixed: 'Done. Run your program again.',
  readiness: {
    title: 'Ready for production?',
    rabbit: 'On stock RabbitMQ 4.3',
    clear: 'Nothing seen in this vhost would be refused or needs a plugin.',
    severity: {
      refused: 'Refused',
      plugin: 'Needs a plugin',
      differs: 'Differs',
    },
    items: {
      'transient-queue':
        'Queues that are neither durable nor exclusive. Declare them durable. One that is still there must be deleted first, with its messages.',
      'master-locator':
        '`x-queue-master-locator` on a queue, or `queue-master-locator` in a policy. Delete the queue and declare it without, and take the key out of the policy.',
      'topic-wildcards':
        'Topic bindings with more than two `#`, refused from 4.3.5. Unbind them, and bind with two at most: `#.#` matches what `#` does.',
      pattern:
        'Policies or users whose pattern has `\\u`, `[]` or `[^]`. Rewrite it without them; the export under “Export & attach” can do that for you.',
      'global-prefetch':
        'A global prefetch, which RabbitMQ applies to each consumer instead. Set it with `global` false.',
      'small-frame-max': 'A `frame_max` under 8192. Upgrade the client, or raise its `frame_max`.',
      'delayed-exchange':
        '`x-delayed-message`, whose plugin is archived. Delete the exchange, and publish to a queue with `x-message-ttl` and `x-dead-letter-exchange` that nobody consumes.',
      'hash-exchange': '`x-consistent-hash` needs `rabbitmq_consistent_hash_exchange` enabled.',
      'local-random-exchange':
        'In a cluster `x-local-random` routes only to queues on the publisher’s node, so every node needs one.',
      'guest-login': 'Logging in as `guest`, which works only on the broker’s own machine. Use a user of your own.',
    },
    restart: 'If the broker restarted now',
  },
  restart: {
    nothingLost: 'Nothing would be lost.',
    queue: 'Queue',
    outcome: 'Outcome',
    kept: 'Messages kept',
    lost: 'Messages lost',
    survives: 'survives',
    goes: 'is lost',
    exchanges: 'Exchanges lost: {{names}}',
    bindings: 'Bindings lost: {{count}}',
    connections: 'Connections closed: {{count}}',
  },
  more: 'and {{count}} more',
};

declare module '../catalogue.ts' {
  interface Catalogue {
    coach: typeof coach;
  }
}
