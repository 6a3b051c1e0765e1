import type { ApiOverview } from '../../../broker/contract/management/node.ts';
import { apiPath } from '../../../broker/contract/management/paths.ts';
import { CliError, EXIT } from '../cli-error.ts';
import type { CtlCommand } from './command.ts';
import { listCommand, same } from './listing.ts';
import { alarmSection, section } from './output.ts';

type Feature = Record<
  'name' | 'state' | 'desc' | 'provided_by' | 'doc_url' | 'stability' | 'deprecation_phase',
  string
>;

export const clusterCommands: CtlCommand[] = [
  {
    usage: 'cluster_status',
    summary: 'Show the name, the one node and the alarms',
    async run({ api, out }) {
      const [overview, { alarms }] = await Promise.all([
        api.get<ApiOverview>('overview'),
        api.get<{ alarms: string[] }>('warren/status'),
      ]);
      const { node, cluster_name, product_name, product_version, rabbitmq_version } = overview;
      if (out.isJson) {
        out.json({
          cluster_name,
          disk_nodes: [node],
          ram_nodes: [],
          running_nodes: [node],
          versions: { [node]: { rabbitmq_name: product_name, rabbitmq_version } },
          alarms: alarms.map((resource) => ({ node, resource, type: 'resource_limit' })),
          partitions: {},
        });
        return;
      }
      out.say(`Cluster status of node ${node} ...`);
      out.lines([
        ...section('Basics', [`Cluster name: ${cluster_name}`]),
        ...section('Disk Nodes', [node]),
        ...section('Running Nodes', [node]),
        ...section('Versions', [`${node}: ${product_name} ${product_version}, following RabbitMQ ${rabbitmq_version}`]),
        ...alarmSection(alarms, node),
        ...section('Network Partitions', []),
      ]);
    },
  },
  {
    usage: 'version',
    summary: 'Print the version of RabbitMQ that Warren follows',
    async run({ api, out }) {
      const version = await api.get<string>('version');
      if (out.isJson) out.json({ result: 'ok', value: version });
      else out.lines([version]);
    },
  },
  {
    usage: 'set_cluster_name <name>',
    summary: 'Set the name that clients are told',
    async run({ api, out, args: [name] }) {
      out.say(`Setting cluster name to ${name} ...`);
      await api.send('PUT', 'cluster-name', { name });
    },
  },
  listCommand<Feature>({
    name: 'list_feature_flags',
    summary: 'List the feature flags, which are all enabled',
    banner: () => 'Listing feature flags ...',
    path: () => 'feature-flags',
    defaults: ['name', 'state'],
    columns: same('name', 'state', 'stability', 'provided_by', 'desc', 'doc_url'),
  }),
  {
    usage: 'enable_feature_flag <name>',
    summary: "Succeed for 'all', and for a flag that Warren has",
    async run({ api, out, args: [name = ''] }) {
      out.say(name === 'all' ? 'Enabling all feature flags ...' : `Enabling feature flag "${name}" ...`);
      const flags = await api.get<Feature[]>(apiPath('feature-flags'));
      if (name !== 'all' && !flags.some((flag) => flag.name === name))
        throw new CliError(
          "This feature flag is not supported. 'list_feature_flags' shows those that are.",
          EXIT.usage,
        );
    },
  },
  listCommand<Feature>({
    name: 'list_deprecated_features',
    summary: 'List what RabbitMQ has deprecated, and whether Warren permits it',
    options: { '--used': 'only those in use' },
    banner: () => 'Listing deprecated features ...',
    path: ({ options }) => (options.used ? 'deprecated-features/used' : 'deprecated-features'),
    defaults: ['name', 'deprecation_phase', 'state'],
    columns: same('name', 'deprecation_phase', 'state', 'provided_by', 'desc', 'doc_url'),
  }),
];
