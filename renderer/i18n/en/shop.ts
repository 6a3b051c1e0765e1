export const shop = {
  title: 'Example shop',
  start: 'Start the example shop',
  stop: 'Stop the shop',
  resume: 'Start the shop again',
  remove: 'Remove the shop',
  removeBody: 'Its built-in clients, queues and exchanges are deleted, with the messages in them.',
  find: 'Find order {{order}}',
  hint: 'Hint',
  answer: 'Answer',
  clues: {
    task: 'This shop has a bug: order {{order}} is paid for, but never ships. Find the order and follow its flow.',
    hint: 'Compare its flow with that of order 2. Then open its last message and read Why.',
    answer:
      '`{{queue}}` is bound to `{{exchange}}` with `*.*`, which takes exactly two words, and `{{routingKey}}` has three. Bind it with `#`.',
    fixed: 'Fixed: new orders for `{{routingKey}}` reach `{{queue}}`.',
  },
};

declare module '../catalogue.ts' {
  interface Catalogue {
    shop: typeof shop;
  }
}
