export const faults = {
  title: 'Faults',
  intro: 'Break vhost `{{vhost}}` on purpose, to see how your app copes. Other vhosts are not touched.',
  clients: 'Clients',
  connection: 'Connection',
  consumer: 'Consumer',
  choose: 'Choose…',
  cut: 'Cut',
  cancel: 'Cancel it',
  cutDone: 'Cut {{name}} without a close.',
  cancelDone: 'Cancelled the consumer.',
  cutTitle: 'Cut {{name}}?',
  cutBody: 'Its socket drops without a close. Its unacked messages are requeued.',
  cancelTitle: 'Cancel this consumer?',
  noClients: 'No client that you may cut is connected.',
  confirms: 'Publisher confirms',
  nackNext: 'Nack the next publishes',
  nack: 'Nack',
  delayMs: 'Delay confirms (ms)',
  delay: 'Delay',
  confirmsHelp: 'Only channels in confirm mode notice.',
  withhold: 'Withhold confirms',
  broker: 'Broker',
  memoryAlarm: 'Raise the memory alarm',
  memoryHelp: 'Blocks publishers until you clear it.',
  restartClean: 'Restart…',
  restartCrash: 'Crash…',
  restart: {
    clean: 'Restart this vhost cleanly?',
    crash: 'Crash this vhost?',
  },
  restartBody: {
    clean: 'Clients get a close, and the vhost is read back from disk.',
    crash:
      'Sockets drop with no close, and the vhost is read back from disk. Messages not yet confirmed may be lost too.',
  },
  restartNow: {
    clean: 'Restart',
    crash: 'Crash',
  },
  restarted: 'The vhost has restarted.',
  active: {
    label: 'Faults are on in this vhost: {{list}}',
    elsewhere: 'Faults are on in vhost “{{vhost}}”: {{list}}',
    memoryAlarm: 'memory alarm',
    nackNext: 'publishes still to nack: {{count}}',
    confirmDelayMs: 'confirms delayed by {{delay}}',
    withholdConfirms: 'confirms withheld',
  },
  clear: 'Clear faults',
};

declare module '../catalogue.ts' {
  interface Catalogue {
    faults: typeof faults;
  }
}
