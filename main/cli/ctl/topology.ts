import { apiPath } from '../../../broker/contract/management/paths.ts';
import type { ApiBinding, ApiExchange, ApiQueue } from '../../../broker/contract/management/resources.ts';
import { CliError, EXIT } from '../cli-error.ts';
import type { ManagementClient } from './client.ts';
import type { CtlCommand } from './command.ts';
import { listCommand, same } from './listing.ts';
import { fieldTable } from './output.ts';

const ARGUMENTS = ['arguments', (item: { arguments: object }) => fieldTable(item.arguments)] as const;

async function existingQueue(api: ManagementClient, vhost: string, name: string, exitCode: number): Promise<ApiQueue> {
  const queue = await api.find<ApiQueue>('queues', vhost, name);
  if (!queue) throw new CliError(`Queue not found: no queue '${name}' in vhost '${vhost}'`, exitCode);
  return queue;
}

export const topologyCommands: CtlCommand[] = [
  listCommand<ApiQueue>({
    name: 'list_queues',
    summary: 'List the queues of a vhost',
    inVhost: true,
    options: { '--online': 'all of them, on one node', '--local': 'the same' },
    banner: ({ vhost }) => `Listing queues for vhost ${vhost} ...`,
    path: ({ vhost }) => apiPath('queues', vhost),
    defaults: ['name', 'messages'],
    columns: {
      ...same('name', 'type', 'state', 'durable', 'auto_delete', 'exclusive', 'policy', 'operator_policy'),
      ...same('messages', 'messages_ready', 'messages_unacknowledged', 'messages_persistent', 'consumers'),
      ...same('message_bytes', 'message_bytes_ready', 'message_bytes_unacknowledged'),
      ...same('exclusive_consumer_tag', 'single_active_consumer_tag', 'leader', 'members', 'online'),
      ...same('consumer_utilisation', 'consumer_capacity', 'messages_dlx', 'message_bytes_dlx'),
      arguments: ARGUMENTS,
      effective_policy_definition: [
        'effective_policy_definition',
        (queue) => fieldTable(queue.effective_policy_definition),
      ],
      owner_pid: ['owner_pid_details', (queue) => queue.owner_pid_details?.name],
    },
  }),
  listCommand<ApiExchange>({
    name: 'list_exchanges',
    summary: 'List the exchanges of a vhost',
    inVhost: true,
    banner: ({ vhost }) => `Listing exchanges for vhost ${vhost} ...`,
    path: ({ vhost }) => apiPath('exchanges', vhost),
    defaults: ['name', 'type'],
    columns: { ...same('name', 'type', 'durable', 'auto_delete', 'internal', 'policy'), arguments: ARGUMENTS },
  }),
  listCommand<ApiBinding>({
    name: 'list_bindings',
    summary: 'List the bindings of a vhost',
    inVhost: true,
    banner: ({ vhost }) => `Listing bindings for vhost ${vhost}...`,
    path: ({ vhost }) => apiPath('bindings', vhost),
    defaults: ['source_name', 'source_kind', 'destination_name', 'destination_kind', 'routing_key', 'arguments'],
    columns: {
      source_name: 'source',
      source_kind: ['source', () => 'exchange'],
      destination_name: 'destination',
      destination_kind: 'destination_type',
      routing_key: 'routing_key',
      arguments: ARGUMENTS,
    },
  }),
  {
    usage: 'purge_queue <queue>',
    summary: 'Remove all ready messages from a queue',
    inVhost: true,
    async run({ api, out, vhost, args: [name = ''] }) {
      out.say(`Purging queue '${name}' in vhost '${vhost}' ...`);
      await existingQueue(api, vhost, name, EXIT.unavailable);
      await api.send('DELETE', apiPath('queues', vhost, name, 'contents'));
    },
  },
  {
    usage: 'delete_queue <queue>',
    summary: 'Delete a queue and its messages',
    inVhost: true,
    options: { '-e, --if-empty': 'only if it has no ready messages', '-u, --if-unused': 'only if it has no consumers' },
    async run({ api, out, vhost, options, args: [name = ''] }) {
      out.say(`Deleting queue '${name}' on vhost '${vhost}' ...`);
      const queue = await existingQueue(api, vhost, name, EXIT.usage);
      const conditions = `if-empty=${options.ifEmpty === true}&if-unused=${options.ifUnused === true}`;
      await api.send('DELETE', `${apiPath('queues', vhost, name)}?${conditions}`);
      out.say(`Queue was successfully deleted with ${queue.messages_ready} ready messages`);
    },
  },
];
