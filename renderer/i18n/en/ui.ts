export const ui = {
  add: 'Add',
  cancel: 'Cancel',
  close: 'Close',
  copy: 'Copy',
  copied: 'Copied',
  copyRefused: 'Browsers let a page copy only on localhost or over HTTPS. Select the text and copy it by hand.',
  create: 'Create',
  delete: 'Delete',
  edit: 'Edit',
  save: 'Save',
  retry: 'Try again',
  loading: 'Loading…',
  yes: 'Yes',
  no: 'No',
  none: 'None',
  filter: 'Filter',
  typeName: 'Type any part of a name',
  more: '{{more}} more. Keep typing to narrow them down.',
  noMatch: 'Nothing matches. Try a shorter filter.',
  previousPage: 'Previous page',
  nextPage: 'Next page',
  range: '{{from}}–{{to}} of {{total}}',
  message: 'Message {{number}}',
  notJson: {
    empty: 'the file is empty.',
    'cut-off': 'the file stops before its JSON is complete. Save or download it again.',
    'too-deep': 'its JSON is nested too deeply.',
    mistake: 'it is not JSON on line {{line}}. Check the commas, quotes and brackets there.',
  },
  unreadableFile: 'The file could not be read. Check that it is still there and that you may open it.',
  strangeAnswer: 'The answer (HTTP {{status}}) could not be read. If a proxy stands in front of Warren, check it.',
  unreachable: 'Warren is not answering. Check that it is still running.',
  dotName: 'A browser cannot address the name “{{name}}”. Use an AMQP client for it.',
  forgotten:
    'Message {{id}} is not in the history, which keeps only the most recent since Warren started. To keep traffic, record it.',
  denied: {
    queue:
      'This needs the {{right}} permission on queue “{{name}}”, which your login lacks. An administrator can grant it.',
    exchange:
      'This needs the {{right}} permission on exchange “{{name}}”, which your login lacks. An administrator can grant it.',
    'topic-permission':
      'Your {{right}} topic permission on exchange “{{name}}” does not allow the key “{{key}}”. An administrator can widen it.',
    'whole-vhost':
      'This affects everyone in vhost “{{vhost}}”, so it needs an administrator, or .* for all three permissions there.',
  },
  fields: {
    name: 'Name',
    type: 'Type',
    value: 'Value',
    remove: 'Remove {{name}}',
    addKnown: 'Add a known one…',
    string: 'Text',
    number: 'Number',
    boolean: 'Boolean',
    json: 'JSON',
    decimal: 'Decimal',
    float: 'Float',
    timestamp: 'Timestamp',
    bytes: 'Bytes',
    invalid: {
      number: '“{{name}}” must be a number that fits in 64 bits.',
      decimal: '“{{name}}” must be a decimal such as 19.90: not negative, and at most 4294967295 without its point.',
      float: '“{{name}}” must be a number that fits in a 32-bit float.',
      timestamp: '“{{name}}” must be a whole number of seconds since 1970.',
      bytes: '“{{name}}” must be base64, such as //4B.',
      json: '“{{name}}” must be JSON, such as ["a", "b"] or {"a": 1}.',
      twice: '“{{name}}” is there twice.',
      property: '“{{name}}” is not a message property. The properties are {{names}}. Put anything else in the headers.',
      misspelt: '“{{name}}” is not a message property. Did you mean {{meant}}?',
      unnamed: 'A value has no name.',
    },
  },
};

declare module '../catalogue.ts' {
  interface Catalogue {
    ui: typeof ui;
  }
}
