import { apiPath } from '../../../broker/contract/management/paths.ts';
import type { ApiChannel, ApiConnection, ApiConsumer } from '../../../broker/contract/management/resources.ts';
import { CliError, EXIT } from '../cli-error.ts';
import type { ManagementClient } from './client.ts';
import type { CtlCommand } from './command.ts';
import { listCommand, same } from './listing.ts';
import { fieldTable } from './output.ts';

function close(api: ManagementClient, explanation: string, ...which: string[]): Promise<void> {
  return api.send('DELETE', `${apiPath('connections', ...which)}?reason=${encodeURIComponent(explanation)}`);
}

// Where rabbitmqctl shows an Erlang process id, these show the name, which `close_connection` takes in its place.
export const clientCommands: CtlCommand[] = [
  listCommand<ApiConnection>({
    name: 'list_connections',
    summary: 'List the connections to every vhost',
    banner: () => 'Listing connections ...',
    path: () => 'connections',
    defaults: ['user', 'peer_host', 'peer_port', 'state'],
    columns: {
      ...same('name', 'user', 'vhost', 'state', 'host', 'port', 'peer_host', 'peer_port', 'ssl', 'protocol'),
      ...same('auth_mechanism', 'channels', 'channel_max', 'frame_max', 'timeout', 'connected_at'),
      ...same('recv_oct', 'send_oct', 'ssl_protocol', 'ssl_cipher', 'container_id'),
      pid: 'name',
      client_properties: ['client_properties', (connection) => fieldTable(connection.client_properties)],
    },
  }),
  listCommand<ApiConnection>({
    name: 'list_mqtt_connections',
    summary: 'List the connections of MQTT and Web MQTT',
    banner: () => 'Listing MQTT connections ...',
    path: () => 'connections',
    only: ['protocol', ({ protocol }) => protocol.includes('MQTT')],
    defaults: ['client_id', 'conn_name'],
    columns: {
      client_id: ['client_properties', (connection) => connection.client_properties.client_id],
      conn_name: 'name',
      connection_state: 'state',
      ...same('protocol', 'user', 'vhost', 'host', 'port', 'peer_host', 'peer_port', 'ssl', 'timeout', 'connected_at'),
    },
  }),
  listCommand<ApiConnection>({
    name: 'list_stomp_connections',
    summary: 'List the connections of STOMP and Web STOMP',
    banner: () => 'Listing STOMP connections ...',
    path: () => 'connections',
    only: ['protocol', ({ protocol }) => protocol.includes('STOMP')],
    defaults: ['conn_name', 'auth_login'],
    columns: {
      conn_name: 'name',
      connection_state: 'state',
      auth_login: 'user',
      version: ['protocol', ({ protocol }) => protocol.split(' ').at(-1)],
      ...same('protocol', 'vhost', 'host', 'port', 'peer_host', 'peer_port', 'ssl', 'ssl_protocol', 'ssl_cipher'),
    },
  }),
  listCommand<ApiChannel>({
    name: 'list_channels',
    summary: 'List the channels of every connection',
    banner: () => 'Listing channels ...',
    path: () => 'channels',
    defaults: ['pid', 'user', 'consumer_count', 'messages_unacknowledged'],
    columns: {
      ...same('name', 'number', 'user', 'vhost', 'state', 'transactional', 'confirm', 'consumer_count'),
      ...same('messages_unacknowledged', 'messages_unconfirmed', 'prefetch_count', 'global_prefetch_count'),
      ...same('messages_uncommitted', 'acks_uncommitted'),
      pid: 'name',
      connection: ['connection_details', (channel) => channel.connection_details.name],
    },
  }),
  listCommand<ApiConsumer>({
    name: 'list_consumers',
    summary: 'List the consumers of a vhost',
    inVhost: true,
    banner: ({ vhost }) => `Listing consumers in vhost ${vhost} ...`,
    path: ({ vhost }) => apiPath('consumers', vhost),
    defaults: ['queue_name', 'channel_pid', 'consumer_tag', 'ack_required', 'prefetch_count', 'active', 'arguments'],
    columns: {
      queue_name: ['queue', (consumer) => consumer.queue.name],
      channel_pid: ['channel_details', (consumer) => consumer.channel_details.name],
      ...same('consumer_tag', 'ack_required', 'prefetch_count', 'active', 'activity_status', 'credit'),
      arguments: ['arguments', (consumer) => fieldTable(consumer.arguments)],
    },
  }),
  {
    usage: 'close_connection <connection> <explanation>',
    summary: 'Close the connection of this name',
    async run({ api, out, args: [name = '', explanation = ''] }) {
      out.say(`Closing connection ${name}, reason: ${explanation}...`);
      if (!(await api.find('connections', name))) {
        throw new CliError(`No connection is named '${name}'. 'list_connections name' shows them.`, EXIT.data);
      }
      await close(api, explanation, name);
    },
  },
  {
    usage: 'close_all_user_connections <user> <explanation>',
    summary: "Close a user's connections",
    async run({ api, out, args: [name = '', explanation = ''] }) {
      out.say(`Closing connections of user ${name}, reason: ${explanation}...`);
      await close(api, explanation, 'username', name);
    },
  },
  {
    usage: 'close_all_connections <explanation>',
    summary: 'Close the connections to a vhost',
    inVhost: true,
    options: { '--global': 'close those of every vhost' },
    async run({ api, out, vhost, options, args: [explanation = ''] }) {
      const scope = options.global ? '(across all vhosts)' : `in vhost ${vhost}`;
      out.say(`Closing all connections ${scope}, reason: ${explanation}...`);
      const path = options.global ? 'connections' : apiPath('vhosts', vhost, 'connections');
      const connections = await api.get<ApiConnection[]>(path);
      for (const { name } of connections) await close(api, explanation, name);
      out.say(`Closed ${connections.length} connections`);
    },
  },
];
