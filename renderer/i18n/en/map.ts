export const map = {
  title: 'Map of services',
  onMap: 'Show on the map',
  back: 'Canvas',
  views: { map: 'Map', times: 'Times' },
  export: 'Export',
  focusOn: 'Focus on {{name}}',
  showAll: 'Show all services',
  unconsumed: 'No consumer',
  unrouted: 'No queue',
  sender: 'producer',
  lost: 'dropped or returned',
  queues_one: '{{count}} queue',
  queues_other: '{{count}} queues',
  more_one: 'and {{count}} more',
  more_other: 'and {{count}} more',
  carried_one: '{{count}} message to {{queues}}',
  carried_other: '{{count}} messages to {{queues}}',
  deadLetters: 'dead letters',
  wait: 'wait',
  work: 'work',
  folded: {
    retry: 'Retry queue {{name}}: {{ready}} waiting',
    dead: 'Dead-letter queue {{name}}: {{ready}} waiting',
  },
  allConsumers: '(all)',
  columns: {
    service: 'Service',
    delivered: 'Delivered',
    failed: 'Rejected or requeued',
    waitMedian: 'Wait, median',
    waitP99: 'Wait, p99',
    workMedian: 'Work, median',
    workP99: 'Work, p99',
  },
  legend:
    'Choose a service to focus on it. Times are median / p99 · ×2 connections · +2 folded queues: ↻ retry, ✕ dead letters · dashed: not connected',
  timesHelp:
    'Wait lasts from entering the queue to a delivery. Work lasts from there to the ack, nack or reject, and cannot be timed under auto-ack.',
  gaps: {
    untraced: 'Some traffic was only counted',
    forgotten: 'The oldest traffic is left out',
    hidden: 'What you may not read is left out',
    crowded: 'Only the busiest are shown',
  },
  firehose: 'The firehose shows no acks, so work is not timed',
  forget: {
    button: 'Learn the map afresh',
    body: 'The links and times learnt so far in this vhost are lost, for everyone. No message is touched.',
    action: 'Forget them',
  },
  empty: {
    title: 'No services yet',
    body: 'The map is learnt from traffic. Run your apps, each with a connection_name, and it draws itself.',
    remote: 'The map is learnt from traffic. Turn on the firehose, and it draws itself.',
  },
};

declare module '../catalogue.ts' {
  interface Catalogue {
    map: typeof map;
  }
}
