import { bind, consume, declare, get, press, publish, purge, put, set, tell, until, type Act } from './acts.ts';

const acked = (queue: string, count = 1) => until(queue, 'acked', count);
const filled = (queue: string, count = 1) => until(queue, 'enqueued', count);
const from = (offset: string) => press('read', { offset });

/** Holds the rows of `WRONG_ACTS` for order and the outbox, the chapter on logs and the chapter on Spring. */
export const LATER_WRONG_ACTS: Record<string, Record<string, (Act | string)[]>> = {
  ordering: {
    'requeue overtaken !': ['ack', 'ack', 'ack', acked('updates', 3)],
    'prefetch ordered': [press('test', { prefetch: '2' })],
    'retry overtaken !': ['ack', 'ack', 'ack', acked('updates', 3)],
    'by-key together': ['six', filled('applied', 6)],
    'by-key spread': [press('six', { key: 'same' }), filled('applied', 6)],
    'resize overtaken': [press('grow', { when: 'drained' }), filled('applied', 3)],
    'resize ordered': ['grow', filled('applied', 3)],
  },
  outbox: {
    'save-first whole': [put('events'), acked('events')],
    'save-first forgotten': ['order', tell('shop', 'kill')],
    'publish-first ghost': ['order', acked('events'), tell('shop', 'kill')],
    'outbox saved shipped !': ['relay', 'commit', acked('events')],
    'outbox shipped': ['commit', put('events'), acked('events')],
    'relay-dies twice': [publish('commit', '', 1), put('events'), acked('events', 2)],
    'relay-dies once': ['three', acked('events', 4)],
    'eventually apart agreed !': ['start', 'three', acked('events', 3)],
    'eventually agreed': ['three', filled('events', 3), purge('events'), 'start'],
    'compensate refunded': ['refunds', put('failed'), acked('failed')],
  },
  'quorum-queues': {
    'declare refused': [press('declare', { queue: 'other' })],
    'declare declared': ['declare', press('declare', { queue: 'other', flag: 'auto-delete' })],
    'migrate moved': [put('orders-v2'), acked('orders-v2')],
    'migrate whole': ['migrate', acked('orders-v2')],
    'crash-loop parked': ['crash', 'crash', put('parked')],
    'crash-loop parked !': [tell('worker', 'settle', { how: 'reject' }), filled('parked')],
    'default-limit dropped': [set('worker', { onFailure: 'reject' }), 'send', until('orders', 'rejected')],
    'at-least-once rescued': ['reject', 'repair', put('orders'), filled('parked')],
  },
  streams: {
    'keeps kept': [tell('reader', 'stop'), 'three'],
    'late fresh': ['send', 'start'],
    'late fresh !': [set('reader', { running: true, arguments: { 'x-stream-offset': 'first' } }), acked('events')],
    'replay whole': [from('last'), acked('events')],
    'replay again': [from('first'), acked('events', 5), from('next')],
    'resume resumed': [from('2'), acked('events', 3), from('4'), acked('events', 4), from('soon')],
    'rules refused': [press('read', { ack: 'manual', prefetch: '10' })],
    'rules read': [press('read', { ack: 'manual' }), press('read', { prefetch: '10' })],
    'retention trimmed': ['many', tell('reader', 'start'), put('events'), acked('events')],
    'retention trimmed !': [put('events'), 'first', acked('events'), 'many'],
  },
  'which-broker': {
    'two-shapes shared': [tell('worker-2', 'stop'), 'four', acked('queue', 4)],
    'two-shapes copied': [tell('reader-2', 'stop'), 'four', acked('log', 4)],
    'history replayed': ['attach', put('queue', 4), acked('queue', 8)],
    'partitions helped alone': [tell('slow-worker', 'stop'), tell('slow-reader', 'stop'), 'six', acked('queue', 6)],
    'routing picked': [press('test', { binding: 'order.*' }), acked('queue', 3)],
    'one-fails parked passed': [publish('sales', ''), 'skip', put('parked'), acked('queue')],
  },
  'spring-template': {
    'send direct': [press('send', { call: 'three' })],
    'send exchange': ['send', put('audit')],
    'defaults survived': [put('orders'), 'restart', 'send'],
    'returns lost': [press('send', { returns: 'on' })],
    'returns returned': ['send'],
    'confirms accepted refused': [set('app', { confirms: 'off' }), 'send', 'send'],
    'converter binary': [put('orders'), filled('unreadable')],
    'converter read': ['send', filled('unreadable')],
  },
  'spring-listeners': {
    'listen refused !': [press('start', { bean: 'on' })],
    'listen heard': ['start', tell('app', 'stop'), declare('orders'), 'send', get('orders')],
    'annotation heard': ['send', publish('sales', 'order.*'), acked('orders')],
    'instances both': ['send', 'send', declare('unread'), bind('changes', 'unread'), publish('changes', '')],
    'prefetch idle': [press('test', { prefetch: '1' }), acked('orders', 6)],
    'prefetch shared': ['test'],
    'concurrency parallel': [consume('orders', () => undefined), 'six', acked('orders', 5)],
  },
  'spring-failures': {
    'ack-modes kept': [press('crash', { mode: 'NONE' })],
    'ack-modes lost': ['crash'],
    'loop looping stopped !': ['stop', 'broken'],
    'reject parked': ['broken', put('parked')],
    'retry parked rest': [
      put('orders'),
      tell('app', 'stop'),
      tell('app', 'start'),
      tell('app', 'settle', { how: 'reject' }),
    ],
    'manual held parked': [tell('app', 'stop'), 'broken', get('orders', 1, 'ack_requeue_true')],
    'unreadable parked': [press('send', { body: '{}' }), acked('orders')],
    'unreadable read': ['send', filled('parked')],
  },
};
