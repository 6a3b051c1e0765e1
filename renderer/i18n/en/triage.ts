export const triage = {
  button: 'Triage…',
  title: 'Dead letters in {{name}}',
  groups: 'Groups',
  all: 'All messages',
  from: 'from {{origin}}',
  noOrigin: 'origin not known',
  reasons: {
    rejected: 'rejected',
    expired: 'expired',
    maxlen: 'queue was full',
    delivery_limit: 'delivery limit',
    failed: 'failed',
    skipped: 'no handler',
    none: 'no sign of failure',
  },
  mask: 'Ignore numbers in errors',
  refresh: 'Refresh',
  reading: 'Reading the queue…',
  ungrouped: 'There are too many groups to list, and {{number}} messages are in none. Try ignoring numbers.',
  empty: 'No message is ready here',
  emptyNext: 'Dead letters appear once another queue names a dead-letter exchange that leads to this one.',
  choose: 'Choose',
  chooseOne: 'Choose message {{position}}',
  origin: 'Origin',
  noFlow: 'No flow: it was not traced, or came before a restart',
  chosen_one: '{{count}} message ticked',
  chosen_other: '{{count}} messages ticked',
  whole_one: 'The {{count}} message of this group',
  whole_other: 'All {{count}} messages of this group',
  export: 'Export',
  return: {
    button: 'Return…',
    title_one: 'Return {{count}} message',
    title_other: 'Return {{count}} messages',
    help: 'Each goes to the end of the queue that it failed in, and to no other. It leaves only once that queue has it safe, so a crash may repeat one but loses none.',
    to: 'To queue',
    origin: 'where it came from',
    edit: 'Edit it first',
    editHelp:
      'The edited copy is a new 0-9-1 message from you. It loses what only AMQP 1.0 or MQTT has, and cannot keep another user’s user_id.',
    tooLarge: 'This body is too large to edit here, and goes back as it is.',
    submit: 'Return',
    done_one: 'Returned {{count}} message.',
    done_other: 'Returned {{count}} messages.',
  },
  discard: {
    button: 'Discard…',
    title_one: 'Discard {{count}} message?',
    title_other: 'Discard {{count}} messages?',
    body: 'What you discard leaves {{name}} for good, and is not dead-lettered again. Export it first to keep a copy.',
    action: 'Discard',
    done_one: 'Discarded {{count}} message.',
    done_other: 'Discarded {{count}} messages.',
  },
  stayed: {
    unknown: 'Still here, with no known origin: {{number}}. Name a queue to return them to.',
    missing: 'Still here, since the queue {{origin}} does not exist: {{number}}.',
    full: 'Still here, since the queue {{origin}} is full: {{number}}.',
    refused: 'Still here, since {{origin}} is an exclusive queue or this one: {{number}}.',
    'user-id':
      'Still here, since RabbitMQ refuses another user’s user_id: {{number}}. Edit each, and remove that property.',
  },
  attached: {
    cost: 'RabbitMQ cannot show a message without delivering it. Warren takes up to 10,000 and holds them unacked until you close this. Those that you leave go back marked as redelivered. A returned one has its queue’s name as its routing key.',
    submit: 'Take the messages',
    unread: 'Only the head of the queue is shown. Behind it: {{number}}.',
  },
  gone: 'Already gone from the queue: {{number}}.',
};

declare module '../catalogue.ts' {
  interface Catalogue {
    triage: typeof triage;
  }
}
