export const connect = {
  title: 'Connect your app',
  lead: 'Warren speaks AMQP 0-9-1, so any RabbitMQ client works as it is.',
  addresses: 'Addresses',
  plain: 'AMQP',
  tls: 'AMQP over TLS',
  caFile: 'CA file',
  http: 'HTTP API',
  download: 'Download',
  separately: 'If your client asks for each part',
  host: 'Host',
  port: 'Port',
  username: 'Username',
  password: 'Password',
  vhost: 'Virtual host',
  ownPassword: 'Put the password of `{{user}}` in place of `PASSWORD`. Warren keeps only its hash.',
  tlsStarting: 'Making the certificate…',
  tlsOff: 'Turned off in the configuration file.',
  tlsFailed: 'TLS did not start: {{reason}}',
  closed: 'Only this computer can connect.',
  openUp: 'Let in containers or other machines',
  open: 'Containers and other machines can connect too, with any login but `guest`.',
  snippets: 'Send your first message',
  clients: 'Clients',
  useTls: 'Use TLS',
  install: 'Install the client',
  saveAs: 'Save as `{{name}}`',
  run: 'Run it',
  arrivals: 'Clients',
  waiting: 'Waiting for the first client in `{{vhost}}`. Run the snippet and it appears here.',
  connected: 'connected',
  left: 'came and went',
  watch: 'Watch it in Live',
};

declare module '../catalogue.ts' {
  interface Catalogue {
    connect: typeof connect;
  }
}
