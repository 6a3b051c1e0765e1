import { NARROWED_TEXT, RECORDING_GAP_TEXTS, RECORDING_PROBLEMS } from '#broker/contract';

export const recordings = {
  title: 'Record and replay',
  open: 'Open a recording…',
  start: 'Start recording',
  stop: 'Stop and save',
  save: 'Save a copy',
  source: 'Traffic of',
  local: 'vhost {{vhost}}',
  attached: 'RabbitMQ’s vhost {{vhost}}',
  flows: 'Also record whatever these messages cause',
  running_one: 'Recording {{vhost}}: {{count}} message, {{size}}. Closing or reloading this window loses it.',
  running_other: 'Recording {{vhost}}: {{count}} messages, {{size}}. Closing or reloading this window loses it.',
  empty: 'No recording is open',
  emptyNext:
    'Record some traffic, or open a file from a bug report. It shows its flows with no app running, and holds whole bodies and headers, so mind who gets it.',
  reading: 'Reading {{name}}…',
  salvage: 'Open the whole messages',
  facts: 'vhost {{vhost}} · {{time}}',
  incomplete: 'This recording is incomplete.',
  search: 'Any text, or a field: order.id = 42',
  onlyFailures: 'Only flows that ended badly',
  list: 'Flows',
  noFlows: 'No flow is here',
  noFlowsNext: 'Search for something else, or record while messages are being published.',
  replay: '`warren replay FILE` publishes it again, byte for byte. Add `--url` for a RabbitMQ.',
  narrowed: NARROWED_TEXT,
  problems: RECORDING_PROBLEMS,
  gaps: RECORDING_GAP_TEXTS,
};

declare module '../catalogue.ts' {
  interface Catalogue {
    recordings: typeof recordings;
  }
}
