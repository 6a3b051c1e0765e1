export const settings = {
  title: 'Settings',
  version: 'Warren {{version}}',
  administratorsOnly: 'Only an administrator can change the ports, the access and the data.',
  look: {
    title: 'Appearance',
    help: 'For the studio and the lessons.',
    language: 'Language',
    theme: 'Theme',
    auto: 'Same as the system',
    light: 'Light',
    dark: 'Dark',
  },
  ports: {
    title: 'Ports',
    help: 'A change takes effect at once, in every URL and snippet. Clients that are connected stay connected.',
    amqp: 'AMQP',
    amqps: 'AMQP over TLS',
    http: 'Studio and HTTP API',
    apply: 'Change ports',
    changed: 'The ports have changed.',
    moves: 'This page moves to the new port. If you logged in with a password, you log in again there.',
    fixed: 'A flag or the configuration file sets {{names}}, so the next start goes back to that.',
  },
  plugins: {
    title: 'Plugins',
    help: 'Other protocols, off until you ask, as in RabbitMQ. To use another port, type it before you turn one on.',
    port: 'Port for {{title}}',
    portFixed: 'A flag or the configuration file sets this port, so the next start goes back to that.',
    fixed: 'A flag or a file turns it on at every start.',
    question: 'Turn off {{names}}?',
    closes_one: 'This closes {{count}} connection. Its exclusive and auto-delete queues go, with their messages.',
    closes_other: 'This closes {{count}} connections. Their exclusive and auto-delete queues go, with their messages.',
    turnOff: 'Turn off',
  },
  access: {
    title: 'Access',
    help: 'Who can reach the ports.',
    closed: 'This computer only',
    open: 'Containers and other machines too',
    openUp: 'Open up…',
    close: 'Close again',
    reachedAs: 'Reached as',
    fixed: 'Set by `--host` or the configuration file. Change it there.',
    dialog: 'Let in containers and other machines',
    warning:
      'Anyone on your network will be able to reach the ports. They need a login, and guest never works for them. ' +
      'Only the TLS port is encrypted.',
    username: 'Username',
    usernameHelp:
      'It becomes an administrator, with every permission in the vhosts that exist now. An existing user gets this password.',
    password: 'Password',
    passwordHelp: 'At least 8 characters.',
    names: 'Names and addresses of this computer',
    namesHelp: 'One on each line. They are added to the TLS certificate; the CA file stays the same.',
    namesHelpPlain: 'One on each line.',
    submit: 'Create the login and open up',
    closeQuestion: 'Close to containers and other machines?',
    closeLoses: 'Their connections are cut, and their unacked messages go back to the queues. The logins are kept.',
  },
  data: {
    title: 'Data directory',
    help: 'Durable queues, persistent messages, logins, certificates and lesson progress.',
    other: 'To use another, start Warren with `--data-dir DIR` or set `WARREN_DATA_DIR`.',
    ephemeral: 'This one is temporary, and is deleted when Warren stops.',
  },
  reset: {
    title: 'Start afresh',
    help: 'Go back to an empty broker.',
    loses:
      'Every vhost, protected or not, is deleted for good, with its queues, messages, exchanges, bindings, policies and built-in clients, ' +
      'and every client is disconnected. Permissions stay only in the default vhost. Logins, ports and certificates are kept.',
    open: 'Start afresh…',
    question: 'Delete everything in the broker?',
    progress: 'Also forget my lesson progress',
    submit: 'Delete everything',
    done: 'The broker is empty again.',
  },
};

declare module '../catalogue.ts' {
  interface Catalogue {
    settings: typeof settings;
  }
}
