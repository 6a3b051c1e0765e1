export const code = {
  title: 'Code',
  client: 'Client library',
  file: 'File',
  save: 'Save as a project',
  install: 'Install',
  run: 'Run',
  password: 'Put your password in place of PASSWORD.',
};

declare module '../catalogue.ts' {
  interface Catalogue {
    code: typeof code;
  }
}
