export const connect = {
  title: 'Connect your app',
  lead: 'Warren speaks RabbitMQ’s protocols, so RabbitMQ’s clients work as they are.',
  addresses: 'Addresses',
  plain: 'AMQP',
  tls: 'AMQP over TLS',
  caFile: 'CA file',
  http: 'HTTP API',
  download: 'Download',
  separately: 'If your AMQP client asks for each part',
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
  amqpClosed: 'The configuration file keeps the AMQP port to this computer.',
  outside: 'From containers and other machines',
  outsideUrl: 'AMQP from elsewhere',
  noOutsideLogin:
    '`guest` never works from elsewhere. Use another user with a password and permissions in `{{vhost}}`.',
  dockerOnLinux: 'On Linux, start the container with `--add-host host.docker.internal:host-gateway`.',
  ownCa:
    'The certificate is your own, and the configuration names no CA file. The snippets expect your CA as `ca.pem`.',
  otherNames: 'Your certificate is for {{names}}, so a client that checks it must connect by such a name.',
  clientCertificate: 'The TLS port also requires a client certificate, which the snippets do not send.',
  rights: {
    none: '`{{user}}` has no permissions in `{{vhost}}`, so a client that logs in as shown here is refused.',
    some: '`{{user}}` may use only some names in `{{vhost}}`, so the snippets, which use `warren.hello`, may be refused.',
  },
  setPermissions: 'Set permissions',
  snippets: 'Send your first message',
  protocol: 'Protocol',
  pluginOff: '{{title}} is off. Turn it on here, or with `warren plugins enable {{name}}`.',
  pluginOffForYou: '{{title}} is off, and only an administrator can turn it on.',
  turnOn: 'Turn on',
  clients: 'Clients',
  useTls: 'Use TLS',
  install: 'Install the client',
  saveAs: 'Save as `{{name}}`',
  run: 'Run it',
  arrivals: 'Clients',
  waiting: 'Waiting for the first client in `{{vhost}}`. Run the snippet and it appears here.',
  connected: 'connected',
  refused: 'refused',
  left: 'came and went',
  watch: 'Watch it in Live',
};

declare module '../catalogue.ts' {
  interface Catalogue {
    connect: typeof connect;
  }
}
