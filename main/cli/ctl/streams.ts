import { apiPath } from '../../../broker/contract/management/paths.ts';
import type { ApiConnection } from '../../../broker/contract/management/resources.ts';
import type {
  ApiStreamConsumer,
  ApiStreamPublisher,
  ApiStreamTracking,
} from '../../../broker/contract/routes/streams.ts';
import { CliError, EXIT } from '../cli-error.ts';
import type { CtlCommand, Invocation } from './command.ts';
import { listCommand, same } from './listing.ts';

const NAMING = { '--stream <stream>': 'the stream', '--reference <reference>': "the consumers' name" };
const STREAM_ARGUMENTS = ['max-length-bytes', 'max-age', 'stream-max-segment-size-bytes', 'stream-filter-size-bytes'];
const UNITS = ['', 'kb', 'mb', 'gb', 'tb'];

function naming({ options: { stream, reference } }: Invocation): { stream: string; reference: string } {
  if (typeof stream === 'string' && typeof reference === 'string') return { stream, reference };
  throw new CliError('Give both --stream and --reference.', EXIT.usage);
}

/** RabbitMQ's command takes `20gb` for a size and `PT10M` for an age. Anything else is left for the broker to judge. */
function argumentOf(name: string, text: string): string {
  const [, digits, unit = ''] = /^(\d+)([kmgt]b)?$/i.exec(text) ?? [];
  if (name !== 'max-age') return digits ? String(Number(digits) * 1000 ** UNITS.indexOf(unit.toLowerCase())) : text;
  const parts = /^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/.exec(text);
  const seconds = [365 * 86_400, 30 * 86_400, 86_400, 3600, 60, 1].reduce(
    (sum, each, place) => sum + each * Number(parts?.[place + 1] ?? 0),
    0,
  );
  return parts ? `${seconds}s` : text;
}

const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

async function groupedConsumers({ api, vhost }: Invocation): Promise<ApiStreamConsumer[]> {
  const all = await api.get<ApiStreamConsumer[]>(apiPath('stream', 'consumers', vhost));
  return all.filter(({ partition_index: index }) => index !== undefined);
}

/** These are the commands of `rabbitmq-streams` that one node has a use for. */
export const streamCommands: CtlCommand[] = [
  listCommand<ApiConnection>({
    name: 'list_stream_connections',
    summary: 'List the connections of the stream protocol',
    banner: () => 'Listing stream connections ...',
    path: () => 'stream/connections',
    defaults: ['node', 'conn_name'],
    columns: {
      ...same(
        'node',
        'user',
        'vhost',
        'host',
        'port',
        'peer_host',
        'peer_port',
        'ssl',
        'auth_mechanism',
        'frame_max',
        'connected_at',
      ),
      conn_name: 'name',
      heartbeat: 'timeout',
    },
  }),
  listCommand<ApiStreamPublisher>({
    name: 'list_stream_publishers',
    summary: 'List the stream publishers of a vhost',
    inVhost: true,
    banner: () => 'Listing stream publishers ...',
    path: ({ vhost }) => apiPath('stream', 'publishers', vhost),
    defaults: ['publisher_id', 'stream', 'reference', 'messages_published', 'messages_confirmed', 'messages_errored'],
    columns: {
      ...same('publisher_id', 'reference'),
      connection_pid: ['connection_details', (one) => one.connection_details.name],
      stream: ['queue', (one) => one.queue.name],
      messages_published: 'published',
      messages_confirmed: 'confirmed',
      messages_errored: 'errored',
    },
  }),
  listCommand<ApiStreamConsumer>({
    name: 'list_stream_consumers',
    summary: 'List the stream subscriptions of a vhost',
    inVhost: true,
    banner: () => 'Listing stream consumers ...',
    path: ({ vhost }) => apiPath('stream', 'consumers', vhost),
    defaults: [
      'subscription_id',
      'stream',
      'messages_consumed',
      'offset',
      'offset_lag',
      'credits',
      'active',
      'activity_status',
      'properties',
    ],
    columns: {
      ...same('subscription_id', 'offset', 'offset_lag', 'credits', 'active', 'activity_status', 'properties'),
      connection_pid: ['connection_details', (one) => one.connection_details.name],
      stream: ['queue', (one) => one.queue.name],
      messages_consumed: 'consumed',
    },
  }),
  {
    usage: 'list_stream_consumer_groups',
    summary: 'List the groups of single active consumers',
    inVhost: true,
    async run(invocation) {
      const groups = new Map<string, [string, string | undefined, number | undefined, number]>();
      for (const { queue, properties, partition_index: index } of await groupedConsumers(invocation)) {
        const key = JSON.stringify([queue.name, properties.name]);
        groups.set(key, [queue.name, properties.name, index, (groups.get(key)?.[3] ?? 0) + 1]);
      }
      invocation.out.say('Listing stream consumer groups ...');
      await invocation.out.table(['stream', 'reference', 'partition_index', 'consumers'], [...groups.values()]);
    },
  },
  {
    usage: 'list_stream_group_consumers',
    summary: 'List the consumers of one group',
    inVhost: true,
    options: NAMING,
    async run(invocation) {
      const { stream, reference } = naming(invocation);
      const members = (await groupedConsumers(invocation)).filter(
        ({ queue, properties }) => queue.name === stream && properties.name === reference,
      );
      if (members.length === 0) throw new CliError('The group does not exist', EXIT.data);
      const rows = members.map((one) => [
        one.subscription_id,
        one.connection_details.name,
        one.active ? 'active (connected)' : 'waiting (connected)',
      ]);
      invocation.out.say('Listing group consumers ...');
      await invocation.out.table(['subscription_id', 'connection_name', 'state'], rows);
    },
  },
  {
    usage: 'list_stream_tracking <stream>',
    summary: "List a stream's stored offsets and its publishers' last ids",
    inVhost: true,
    options: { '--all': 'both, as by default', '--offset': 'only the offsets', '--writer': 'only the publishers' },
    async run({ api, out, vhost, args: [stream = ''], options }) {
      const type = options.offset ? 'offset' : options.writer ? 'writer' : 'all';
      const { offsets = {}, writers = {} } = await api.get<ApiStreamTracking>(
        `${apiPath('stream', vhost, stream, 'tracking')}?type=${type}`,
      );
      const rows = Object.entries({ offset: offsets, writer: writers }).flatMap(([kind, values]) =>
        Object.entries(values).map((pair) => [kind, ...pair]),
      );
      out.say(`Listing tracking information for stream ${stream} ...`);
      await out.table(['type', 'name', 'tracking_value'], rows);
    },
  },
  {
    usage: 'reset_offset',
    summary: 'Set a stored offset back to 0',
    inVhost: true,
    options: NAMING,
    async run(invocation) {
      const { stream, reference } = naming(invocation);
      invocation.out.say('Resetting stored offset ...');
      await invocation.api.send('POST', apiPath('stream', invocation.vhost, stream, 'tracking', 'reset'), {
        reference,
      });
    },
  },
  {
    usage: 'add_super_stream <name>',
    summary: 'Add a super stream',
    inVhost: true,
    options: {
      '--partitions <count>': 'how many partitions; 3 by default',
      '--binding-keys <keys>': 'a key for each partition, with commas between',
      ...Object.fromEntries(STREAM_ARGUMENTS.map((name) => [`--${name} <value>`, 'as for a stream'])),
    },
    async run({ api, out, vhost, args: [name = ''], options }) {
      const { bindingKeys, partitions = bindingKeys === undefined ? '3' : undefined } = options;
      const given = STREAM_ARGUMENTS.flatMap((key) => {
        const text = options[camelCase(key)];
        return typeof text === 'string' ? [[key, argumentOf(key, text)] as const] : [];
      });
      out.say(`Adding a super stream ${name} ...`);
      await api.send('PUT', apiPath('stream', 'super-streams', vhost, name), {
        partitions,
        'binding-keys': bindingKeys,
        arguments: Object.fromEntries(given),
      });
    },
  },
  {
    usage: 'delete_super_stream <name>',
    summary: 'Delete a super stream, with its partitions and all that they hold',
    inVhost: true,
    async run({ api, out, vhost, args: [name = ''] }) {
      out.say(`Deleting super stream ${name} ...`);
      await api.send('DELETE', apiPath('stream', 'super-streams', vhost, name));
    },
  },
];
