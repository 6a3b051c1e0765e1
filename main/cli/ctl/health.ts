import { once } from 'node:events';
import { connect } from 'node:net';
import type { ApiListener, ApiOverview } from '../../../broker/contract/management/node.ts';
import { apiPath } from '../../../broker/contract/management/paths.ts';
import { CliError, EXIT } from '../cli-error.ts';
import type { ManagementClient } from './client.ts';
import type { CtlCommand } from './command.ts';

/** A check goes by the name that `rabbitmq-diagnostics` has for it. */
function check(usage: string, name: string, summary: string, success: string): CtlCommand {
  return {
    usage,
    summary,
    async run({ api, out, args }) {
      await api.get(apiPath('health', 'checks', name, ...args));
      out.say(success);
    },
  };
}

function waiting(usage: string, summary: string, options?: CtlCommand['options']): CtlCommand {
  return { usage, summary, options, waitsForStart: true, run: () => Promise.resolve() };
}

const listenersOf = async (api: ManagementClient): Promise<ApiListener[]> =>
  (await api.get<ApiOverview>('overview?columns=listeners')).listeners;

async function accepts({ ip_address: address, port }: ApiListener): Promise<boolean> {
  const socket = connect(port, { '0.0.0.0': '127.0.0.1', '::': '::1' }[address] ?? address);
  const [outcome] = await Promise.allSettled([once(socket, 'connect')]);
  socket.destroy();
  return outcome.status === 'fulfilled';
}

export const healthCommands: CtlCommand[] = [
  waiting('await_startup', 'Wait until Warren runs and answers'),
  waiting('wait [pid-file]', 'The same; the data directory says which Warren is meant', {
    '-P, --pid <pid>': 'not needed, as the pid file is not',
  }),
  {
    usage: 'await_online_nodes <count>',
    summary: 'The same, for a count of 1',
    waitsForStart: true,
    run({ args: [count] }) {
      if (count === '0' || count === '1') return Promise.resolve();
      throw new CliError(`Warren is one node and never clusters, so ${count} nodes will not come.`, EXIT.software);
    },
  },
  check('ping', 'is-in-service', 'Succeed if Warren is running and answers', 'Ping succeeded'),
  check('check_running', 'is-in-service', 'The same', 'Warren is fully booted and running'),
  check('node_health_check', 'is-in-service', 'The same', 'Health check passed'),
  check('start_app', 'is-in-service', 'The same: Warren runs for as long as its process does', 'Warren is running'),
  check('check_alarms', 'alarms', 'Fail if a memory or disk alarm is on', 'Warren reported no alarms'),
  check('check_local_alarms', 'local-alarms', 'The same', 'Warren reported no local alarms'),
  check('check_virtual_hosts', 'virtual-hosts', 'Fail if a vhost is down', 'Warren reported all vhosts as running'),
  check('check_port_listener <port>', 'port-listener', 'Fail unless Warren listens on a port', 'A listener is running'),
  check(
    'check_protocol_listener <protocol>',
    'protocol-listener',
    'Fail unless Warren listens for a protocol, such as amqp, amqps, http, mqtt or stomp',
    'A listener is running',
  ),
  {
    usage: 'check_port_connectivity',
    summary: 'Fail unless each of its ports takes a connection',
    async run({ api, out }) {
      const listeners = await listenersOf(api);
      for (const listener of listeners) {
        if (!(await accepts(listener)))
          throw new CliError(`Port ${listener.port} (${listener.protocol}) takes no connection.`, EXIT.unavailable);
      }
      out.say(`Successfully connected to ports ${listeners.map(({ port }) => port).join(', ')}`);
    },
  },
];
