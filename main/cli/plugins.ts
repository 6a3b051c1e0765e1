import type { Command } from 'commander';
import type { PluginStatus } from '#broker/contract';
import { ALWAYS_ON_PLUGINS } from '#broker/plugins';
import { alwaysOnNote } from '../config/plugin-names.ts';
import { ManagementClient } from './ctl/client.ts';
import { findHost } from './find-host.ts';
import { addPluginPortFlags, addPlugins, pluginPortsOf } from './launch-flags.ts';

const TIMEOUT_MS = 60_000;
const PATH = 'warren/plugins';
const MARKS = { enabled: '[E*]', implicit: '[e*]', off: '[  ]' };

interface ListOptions {
  enabled?: boolean;
  minimal?: boolean;
}

const hostOf = (command: Command): ManagementClient =>
  new ManagementClient(findHost(command.optsWithGlobals<{ dataDir?: string }>().dataDir), TIMEOUT_MS);

const addressesOf = ({ listeners }: PluginStatus): string => listeners.map(({ url }) => url).join('  ');

async function list(pattern: string, { enabled, minimal }: ListOptions, command: Command): Promise<void> {
  const switchable = (await hostOf(command).get<PluginStatus[]>(PATH)).map((plugin) => ({
    ...plugin,
    note: plugin.state === 'off' ? '' : addressesOf(plugin),
  }));
  const rows = [
    ...switchable,
    ...ALWAYS_ON_PLUGINS.map((name) => ({ name, state: 'enabled', note: 'always on' }) as const),
  ]
    .filter(({ name, state }) => name.includes(pattern) && !(enabled && state === 'off'))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const width = Math.max(...rows.map(({ name }) => name.length));
  if (!minimal) console.log('E: enabled; e: on because another plugin needs it; *: running');
  for (const { name, state, note } of rows)
    console.log(minimal ? name : `${MARKS[state]} ${name.padEnd(width)}  ${note}`.trimEnd());
}

function outcomeOf(now: PluginStatus, before: PluginStatus | undefined, isNamed: boolean): string | undefined {
  const { name, state, fixed } = now;
  const isSwitched = (state === 'off') !== (before?.state === 'off');
  if (!isSwitched && !isNamed) return undefined;
  if (state !== 'off') {
    const addresses = addressesOf(now);
    if (isSwitched || !before) return `${name} is now on: ${addresses}`;
    return `${name} ${addresses === addressesOf(before) ? 'was on already' : 'has moved'}: ${addresses}`;
  }
  const returns = fixed ? ' A flag or an enabled_plugins file turns it on again at the next start.' : '';
  return `${name} ${isSwitched ? 'is now off' : 'was off already'}.${returns}`;
}

async function change(verb: 'enable' | 'disable', names: string[], command: Command): Promise<void> {
  const host = hostOf(command);
  const before = await host.get<PluginStatus[]>(PATH);
  const after = await host.send<PluginStatus[]>('PUT', PATH, { [verb]: names, ports: pluginPortsOf(command) });
  const outcomes = after.flatMap(
    (plugin, place) => outcomeOf(plugin, before[place], names.includes(plugin.name)) ?? [],
  );
  console.log([...outcomes, ...alwaysOnNote(names)].join('\n'));
}

export function registerPlugins(program: Command): void {
  const plugins = program
    .command('plugins')
    .description('turn MQTT, STOMP and the stream protocol on or off in the running Warren')
    .option('--data-dir <dir>', 'the data directory of the Warren to reach, if not the default one')
    .enablePositionalOptions(false);
  plugins
    .command('list')
    .description('show each plugin, and where it listens')
    .argument('[text]', 'only names that have this in them', '')
    .option('-e, --enabled', 'only those that are on')
    .option('-m, --minimal', 'only the names')
    .action(list);
  addPluginPortFlags(plugins.command('enable'))
    .description('turn plugins on, now and at every start')
    .argument('<names...>', 'such as rabbitmq_mqtt', addPlugins)
    .action((names: string[], _: unknown, command: Command) => change('enable', names, command));
  plugins
    .command('disable')
    .description('turn plugins off, and close their connections')
    .argument('<names...>', 'those that need one of them go off too', addPlugins)
    .action((names: string[], _: unknown, command: Command) => change('disable', names, command));
}
