export const flow = {
  button: 'Flow',
  open: 'Flow of message {{number}}',
  views: { tree: 'Tree', waterfall: 'Waterfall' },
  messages_one: '{{count}} message',
  messages_other: '{{count}} messages',
  clients_one: '{{count}} client',
  clients_other: '{{count}} clients',
  failures_one: '{{count}} ended badly',
  failures_other: '{{count}} ended badly',
  retries_one: '{{count}} retry',
  retries_other: '{{count}} retries',
  waited: 'waited {{time}}',
  worked: 'worked {{time}}',
  waiting: 'Waiting',
  working: 'Being worked on',
  failed: 'Failed',
  setAside: 'set aside as failed',
  undelivered: 'Not delivered',
  delivered: 'delivered',
  outcomes: { requeued: 'requeued', moved: 'moved', released: 'released' },
  links: {
    reply: 'reply',
    celery: 'Celery task',
    traceparent: 'traceparent',
    held: 'inferred from unacked',
    edit: 'edited',
  },
  reasons: {
    reply: 'It went to the reply_to of message {{parent}}, with the same correlation_id.',
    celery: 'Its Celery headers name the task of message {{parent}}, as its parent or as the one that it retries.',
    traceparent: 'It is in the same trace as message {{parent}}, and no other delivery of that trace fits.',
    held: 'Its publisher held message {{parent}} unacked, and no other.',
    edit: 'It is message {{parent}}, as someone edited it in triage.',
  },
  alone:
    'No other message is known to belong with this one. Warren links messages by `traceparent`, by a reply’s `reply_to` and `correlation_id`, or when the publisher holds exactly one unacked message. It never guesses.',
  gaps: {
    untraced: 'Messages may be missing: traffic was heavy, and some of it was only counted.',
    passedOver:
      'Messages may be missing: some of the firehose’s copies were passed over, such as deliveries of dead letters.',
    forgotten: 'Some messages of this flow have left the history.',
    hidden: 'This flow has messages that you may not read.',
    long: 'This flow is very long, and only the 4,000 messages around this one are shown.',
  },
  firehose: 'RabbitMQ’s firehose shows no acks, so only traces and replies link messages, and work is not timed.',
  omitted: 'The middle of a long journey is left out of these times and retries.',
};

declare module '../catalogue.ts' {
  interface Catalogue {
    flow: typeof flow;
  }
}
