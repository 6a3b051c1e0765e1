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
  unreachable: 'Warren is not answering. Check that it is still running.',
  dotName: 'A browser cannot address the name “{{name}}”. Use an AMQP client for it.',
  fields: {
    name: 'Name',
    type: 'Type',
    value: 'Value',
    remove: 'Remove {{name}}',
    addKnown: 'Add a known one…',
    string: 'Text',
    number: 'Number',
    boolean: 'Boolean',
    json: 'List or table',
    invalid: {
      number: '“{{name}}” must be a number.',
      json: '“{{name}}” must be a JSON list or object, such as ["a", "b"].',
      twice: '“{{name}}” is there twice.',
      unnamed: 'A value has no name.',
    },
  },
};

declare module '../catalogue.ts' {
  interface Catalogue {
    ui: typeof ui;
  }
}
