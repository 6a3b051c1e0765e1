export const app = {
  navigation: 'Pages',
  pages: {
    learn: 'Learn',
    live: 'Live',
    messages: 'Messages',
    recordings: 'Record',
    manage: 'Manage',
    remote: 'Export & attach',
    connect: 'Connect',
    settings: 'Settings',
  },
  vhost: 'vhost',
  lack: { missing: '{{vhost}} (gone)', forbidden: '{{vhost}} (no access)' },
  moved: {
    missing: 'Vhost “{{vhost}}” is gone, so the studio has moved to “{{next}}”.',
    forbidden: 'You have no access to vhost “{{vhost}}”, so the studio has moved to “{{next}}”.',
  },
  running: 'Broker running',
  reconnecting: 'Reconnecting…',
  unreachable: 'Warren is not answering. The studio reconnects by itself as soon as it is back.',
  copyUrl: 'Copy URL',
  switchLanguage: '中文',
  switchTheme: 'Switch between light and dark',
  logOut: 'Log out {{name}}',
  alarm: {
    memory: 'Memory is short, so publishers are blocked. Have consumers ack what they hold to let them go on.',
    disk: 'Disk space is short, so publishers are blocked. Free some space to let them go on.',
  },
  palette: {
    open: 'Find anything',
    page: 'Page',
    connection: 'Connection',
    user: 'User',
    policy: 'Policy',
    lesson: 'Lesson',
    binding: 'Binding',
    channel: 'Channel',
    permission: 'Permission',
  },
  crashed: 'This page ran into a problem',
  login: {
    tagline: 'A message broker with glass walls.',
    username: 'Username',
    password: 'Password',
    submit: 'Log in',
    hint: 'On a new Warren, both are `guest`.',
    refused: 'That username and password do not match a user who may use the studio.',
  },
};

declare module '../catalogue.ts' {
  interface Catalogue {
    app: typeof app;
  }
}
