export const messages = {
  time: 'Time',
  route: 'From',
  fate: 'Fate',
  anyFate: 'Any',
  text: 'Text',
  textHint: 'body, key, header',
  keyPattern: 'Key pattern',
  found: '{{total}} found',
  bytes_one: '({{count}} byte)',
  bytes_other: '({{count}} bytes)',
  redelivered: 'redelivered',
  export: 'Export JSON lines',
  onCanvas: 'Show on the canvas',
  newer: 'Newer',
  older: 'Older',
  leftOut:
    'Not every message is here: {{untraced}} were only counted, because traffic was heavy, and {{forgotten}} older ones have left the history. Filter by a queue or a key to have all of its messages traced.',
  partlySearched_one: '{{count}} other message is larger than {{size}}, and only that much of its body was searched.',
  partlySearched_other:
    '{{count}} other messages are larger than {{size}}, and only that much of each body was searched.',
  empty: 'No messages yet',
  emptyNext: 'Every message published in this vhost is listed here, with what became of it.',
  goLive: 'Publish one in Live',
  noMatch: 'No message matches',
  noMatchNext: 'Clear a filter, or check the vhost at the top.',
  fates: {
    waiting: 'waiting',
    held: 'held unacked',
    delayed: 'delayed',
    acked: 'acked',
    consumed: 'auto-acked',
    returned: 'returned',
    dropped: 'dropped',
    rejected: 'rejected',
    expired: 'expired',
    'dead-lettered': 'dead-lettered',
    retained: 'retained',
    discarded: 'discarded',
  },
  browse: {
    button: 'Browse',
    delayed: 'Browse the delayed messages',
    title: 'Inside {{name}}',
    help: 'Looking changes nothing: no message is taken, reordered or marked redelivered.',
    position: 'Place',
    state: 'State',
    heldBy: 'held by {{client}} for {{time}}',
    due: 'due at {{at}}, in {{time}}',
    empty: 'No messages',
    emptyNext: {
      ready: 'Publish one, and it shows here while it waits.',
      unacked: 'A message shows here from its delivery until its ack.',
    },
  },
  move: {
    button: 'Move…',
    title: 'Move messages from {{name}}',
    help: 'They go in order, oldest first. Each leaves only once the other queue has it safe, so a crash may repeat one but loses none. A time to live starts again.',
    to: 'To queue',
    count: 'How many',
    all: 'all {{ready}}',
    submit: 'Move',
    full_one: 'Moved {{moved}}, and then {{to}} was full. {{count}} message stays in {{from}}.',
    full_other: 'Moved {{moved}}, and then {{to}} was full. {{count}} messages stay in {{from}}.',
    done_one: 'Moved {{count}} message to {{to}}.',
    done_other: 'Moved {{count}} messages to {{to}}.',
  },
  watch: {
    queue: 'Trace every message',
    help: 'Even in heavy traffic, when others are only counted.',
    stop: 'Stop tracing these in full',
    offer: {
      key: 'Trace every message with the key {{value}}',
      queue: 'Trace every message to {{value}}',
    },
    active: {
      key: 'Tracing the key {{value}}',
      queue: 'Tracing the queue {{value}}',
    },
  },
  held: '{{newer}} newer will show when you leave the list',
};

declare module '../catalogue.ts' {
  interface Catalogue {
    messages: typeof messages;
  }
}
