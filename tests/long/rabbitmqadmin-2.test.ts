import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { connect } from 'amqplib';
import { Peer } from '../../bench/peers.ts';
import { QUICK_STATISTICS } from '../interop/remote-support.ts';

const VERSION = '2.35.0';
const ROOT =
  process.env.RABBITMQADMIN2_ROOT ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'warren-rabbitmqadmin2');
const PROGRAM = join(ROOT, 'bin/rabbitmqadmin');

const BINDING = '--source amq.topic --destination-type queue --destination q --routing-key k';
const POLICY = '--pattern ^q --apply-to queues --definition {"max-length":5,"expires":600000}';
const PERMISSION = '--username u --configure .* --read .* --write .*';
const LIMIT = '--name max-connections --value 9';
const PARAMETER = '--name limits --component vhost-limits';
const CHANGE = '--definition-key max-length --new-value 7';
const TLS = ['ca-certificate-bundle', 'client-certificate-file', 'client-private-key-file']
  .map((file) => `--node-local-${file}-path none`)
  .join(' ');
const each = (group: string, commands: string, operands = '') =>
  commands.split(' ').map((command) => `${group} ${command} ${operands}`.trim());

/** The commands that a policy and an operator policy share. */
const policyCommands = (group: string) => [
  `${group} declare --name p ${POLICY}`,
  `${group} patch --name p --definition {"message-ttl":9000}`,
  `${group} update_definition --name p ${CHANGE}`,
  `${group} update_definitions_of_all_in ${CHANGE}`,
  `${group} delete_definition_keys --name p --definition-keys expires`,
  `${group} delete_definition_keys_from_all_in --definition-keys message-ttl`,
  ...each(group, 'list list_in'),
  `${group} list_matching_object --name q --type queues`,
];

/** Played in order, in the vhost `v`. */
const COMMANDS = [
  'vhosts declare --name v --description shop',
  'declare vhost --name w --default-queue-type quorum',
  'vhosts declare --name x',
  'vhosts declare --name y',
  'users declare --name u --password secret',
  'declare user --name t --password secret --tags management',
  `permissions declare ${PERMISSION}`,
  `declare permissions ${PERMISSION}`,
  'queues declare --name q --type classic --durable true',
  'declare queue --name quorum --type quorum',
  'queues declare --name many --type classic --durable true',
  'streams declare --name s --expiration 1D',
  'declare stream --name s2 --expiration 1D',
  'exchanges declare --name e --type topic',
  'declare exchange --name e2 --type fanout',
  'CONNECT',
  ...['bindings declare', 'bindings delete', 'exchanges bind', 'exchanges unbind', 'declare binding'].map(
    (command) => `${command} ${BINDING}`,
  ),
  'publish message --routing-key q --payload hello',
  'get messages --queue q',
  'queues purge --name q',
  'purge queue --name q',
  'queues show --name quorum',
  'streams show --name s',
  ...policyCommands('policies'),
  ...policyCommands('operator_policies'),
  `policies update_definitions_of_all ${CHANGE}`,
  'policies delete_definition_keys_from_all --definition-keys expires',
  'policies declare_override --name p --override-name over --definition {"max-length":1}',
  'policies declare_blanket --name blanket --apply-to queues --definition {"max-length":99}',
  ...each('policies', 'list_conflicting list_conflicting_in'),
  ...each('declare', 'policy operator_policy', `--name p2 ${POLICY}`),
  ...['vhost_limits declare', 'declare vhost_limit'].map((command) => `${command} ${LIMIT}`),
  ...['user_limits declare', 'declare user_limit'].map((command) => `${command} --username u ${LIMIT}`),
  'global_parameters set --name g --value {"a":1}',
  ...each('list', 'nodes users vhosts permissions connections channels queues exchanges bindings consumers parameters'),
  ...each('list', 'policies operator_policies vhost_limits user_limits feature_flags deprecated_features'),
  'list deprecated_features_in_use',
  ...'bindings channels connections deprecated_features exchanges feature_flags global_parameters nodes permissions queues streams users user_limits vhosts vhost_limits'
    .split(' ')
    .map((group) => `${group} list`),
  'deprecated_features list_used',
  ...['list user_connections', 'connections list_of_user', 'users connections'].map((one) => `${one} --username guest`),
  ...each('users', 'limits permissions'),
  ...each('parameters', 'list_all list'),
  'parameters list_in --component vhost-limits',
  'plugins list_all',
  'plugins list_on_node --node NODE',
  'auth_attempts stats --node NODE',
  ...each('show', 'overview churn endpoint'),
  ...['show', 'nodes'].flatMap((group) =>
    each(group, 'memory_breakdown_in_bytes memory_breakdown_in_percent', '--node NODE'),
  ),
  ...each('health_check', 'local_alarms cluster_wide_alarms node_is_quorum_critical'),
  'health_check port_listener --port PORT',
  'health_check protocol_listener --protocol amqp',
  'feature_flags enable --name stream_queue',
  'feature_flags enable_all',
  'queues rebalance',
  'rebalance queues',
  'passwords salt_and_hash secret',
  ...['definitions export', 'definitions import', 'export definitions'].map((command) => `${command} --file all.json`),
  'definitions export --file plain.json --transformations strip_cmq_keys_from_policies',
  ...each('definitions', 'export_from_vhost import_into_vhost', '--file one.json'),
  'federation list_all_upstreams',
  'federation disable_tls_peer_verification_for_all_upstreams',
  `federation enable_tls_peer_verification_for_all_upstreams ${TLS}`,
  ...['source', 'destination'].flatMap((end) => [
    `shovels disable_tls_peer_verification_for_all_${end}_uris`,
    `shovels enable_tls_peer_verification_for_all_${end}_uris ${TLS}`,
  ]),
  'connections close --name CONNECTION',
  'CONNECT',
  'close connection --name CONNECTION',
  ...['connections close_of_user', 'close user_connections'].map((command) => `${command} --username guest`),
  'vhost_limits delete --name max-connections',
  'delete vhost_limit --name max-queues',
  ...['user_limits delete', 'delete user_limit'].map((command) => `${command} --username u --name max-connections`),
  `parameters set ${PARAMETER} --value {"max-queues":50}`,
  `parameters clear ${PARAMETER}`,
  `declare parameter ${PARAMETER} --value {"max-queues":50}`,
  `delete parameter ${PARAMETER}`,
  'global_parameters clear --name g',
  ...['policies delete', 'operator_policies delete'].map((command) => `${command} --name p`),
  ...each('delete', 'policy operator_policy', '--name p2'),
  `delete binding ${BINDING}`,
  'queues delete --name q',
  'delete queue --name quorum',
  'queues delete_multiple --name-pattern ^many$ --approve',
  'streams delete --name s',
  'delete stream --name s2',
  'exchanges delete --name e',
  'delete exchange --name e2',
  'permissions delete --username u',
  'delete permissions --username guest',
  'users delete --name u',
  'delete user --name t',
  ...each('vhosts', 'enable_deletion_protection disable_deletion_protection delete', '--name w'),
  'delete vhost --name y',
  'vhosts delete_multiple --name-pattern ^x$ --approve',
];

/** These need a plugin that Warren lacks, but for the first two, which fail in rabbitmqadmin before it asks anything. */
const OTHER_COMMANDS = [
  'health_check deprecated_features_in_use',
  'import definitions --file all.json',
  ...each(
    'federation',
    'declare_upstream declare_upstream_for_exchanges declare_upstream_for_queues',
    '--name f --uri URL',
  ),
  'federation delete_upstream --name f',
  'federation list_all_links',
  'shovels declare_amqp091 --name s --source-uri URL --destination-uri URL --source-queue a --destination-queue b',
  'shovels declare_amqp10 --name s --source-uri URL --destination-uri URL --source-address a --destination-address b',
  ...each('shovels', 'list_all list'),
  'shovels delete --name s',
  'delete shovel --name s',
  'tanzu sds status_on_node --node NODE',
  'tanzu wsr status',
];

let warren: Peer;
let rabbit: Peer;

beforeAll(async () => {
  // It is built once, which takes some minutes.
  const install = ['install', 'rabbitmqadmin', '--version', VERSION, '--locked', '--debug', '--root', ROOT];
  if (!existsSync(PROGRAM)) await promisify(execFile)('cargo', install);
  [warren, rabbit] = await Promise.all([Peer.start('Warren'), Peer.start('RabbitMQ 4', { config: QUICK_STATISTICS })]);
}, 1_800_000);
afterAll(() => Promise.all([warren?.stop(), rabbit?.stop()]));

const amqpUrl = ({ ports }: Peer) => `amqp://127.0.0.1:${ports.port}/v`;

function admin(peer: Peer, command: string, connection = '') {
  const node = peer === warren ? 'warren@localhost' : peer.nodeName;
  const facts = { NODE: node, PORT: String(peer.ports.port), URL: amqpUrl(peer), CONNECTION: connection };
  const args = `--host 127.0.0.1 --port ${peer.ports.httpPort} --vhost v --non-interactive ${command}`.split(' ');
  const options = { cwd: peer.dir, env: { HOME: peer.dir } };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) =>
    execFile(
      PROGRAM,
      args.map((arg) => facts[arg] ?? arg),
      options,
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

/** A client with a consumer, so that no list is empty. Gives the name of its connection. */
async function consumerOn(peer: Peer) {
  const connection = (await connect(amqpUrl(peer))).on('error', () => undefined);
  onTestFinished(async () => void (await Promise.allSettled([connection.close()])));
  await (await connection.createChannel()).consume('quorum', () => undefined);
  return `127.0.0.1:${connection.connection['stream'].localPort} -> 127.0.0.1:${peer.ports.port}`;
}

test('every command of rabbitmqadmin 2 that needs no plugin succeeds', async () => {
  const results = [];
  let connection = '';
  for (const command of COMMANDS) {
    if (command === 'CONNECT') connection = await consumerOn(warren);
    else results.push({ command, ...(await admin(warren, command, connection)) });
  }
  expect(results.filter(({ code }) => code !== 0)).toEqual([]);
  const output = (command: string) => results.find((one) => one.command.startsWith(command)).stdout;
  expect(output('get messages')).toContain('hello');
  expect(output('list consumers')).toContain('1800000');
  expect(output('plugins list_all')).toContain('rabbitmq_management');
});

test('the others end as they do on a RabbitMQ without the plugin', async () => {
  await admin(rabbit, 'vhosts declare --name v');
  for (const command of OTHER_COMMANDS) {
    const [here, there] = await Promise.all([admin(warren, command), admin(rabbit, command)]);
    expect([command, here.code]).toEqual([command, there.code]);
    expect(here.stderr).not.toContain('Usage:');
  }
});

test('no command is left out above, but those that reach no broker', async () => {
  const below = async (group: string) =>
    Array.from(
      (await admin(warren, `${group} --help`.trim())).stdout.split('Options:')[0].matchAll(/^ {2}([a-z]\w+)/gm),
      ([, name]) => name,
    );
  const played = [...COMMANDS, ...OTHER_COMMANDS].map((command) => command.split(' ', 2).join(' '));
  const groups = (await below('')).filter((group) => !['help', 'shell', 'config_file'].includes(group));
  const all = await Promise.all(groups.map(async (group) => (await below(group)).map((name) => `${group} ${name}`)));
  expect(groups).toContain('queues');
  expect(all.flat().filter((command) => !played.includes(command) && !command.endsWith(' help'))).toEqual([]);
});
