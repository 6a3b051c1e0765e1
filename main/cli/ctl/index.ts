import { setTimeout as sleep } from 'node:timers/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { ApiError } from '../../../broker/contract/request.ts';
import { CliError, EXIT } from '../cli-error.ts';
import { findHost } from '../find-host.ts';
import { ManagementClient } from './client.ts';
import { clientCommands } from './clients.ts';
import { clusterCommands } from './cluster.ts';
import { requireVhost, type CtlCommand, type Invocation } from './command.ts';
import { definitionCommands } from './definitions.ts';
import { healthCommands } from './health.ts';
import { limitCommands } from './limits.ts';
import { FORMATTERS, Output, type OutputOptions } from './output.ts';
import { parameterCommands } from './parameters.ts';
import { permissionCommands } from './permissions.ts';
import { policyCommands } from './policies.ts';
import { statusCommands } from './status.ts';
import { streamCommands } from './streams.ts';
import { topologyCommands } from './topology.ts';
import { userCommands } from './users.ts';
import { vhostCommands } from './vhosts.ts';

interface SharedOptions extends OutputOptions {
  vhost: string;
  timeout: number;
  dataDir?: string;
}

const GROUPS = {
  'Node:': [...statusCommands, ...clusterCommands],
  'Waiting and health checks:': healthCommands,
  'Queues, exchanges and bindings:': topologyCommands,
  'Connections:': clientCommands,
  'Streams:': streamCommands,
  'Users:': userCommands,
  'Permissions:': permissionCommands,
  'Virtual hosts:': vhostCommands,
  'Policies:': policyCommands,
  'Limits:': limitCommands,
  'Parameters:': parameterCommands,
  'Definitions:': definitionCommands,
};

const MAX_TIMEOUT_SECONDS = 86_400;
const RETRY_MS = 100;

function parseSeconds(text: string): number {
  const seconds = text === 'infinity' ? MAX_TIMEOUT_SECONDS : Number(text);
  if (!(seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS))
    throw new InvalidArgumentError(`Give a number of seconds, up to ${MAX_TIMEOUT_SECONDS}.`);
  return seconds;
}

/** Each try reads the data directory again, since a Warren that starts picks its ports and its token. */
async function startedHost({ dataDir, timeout }: SharedOptions): Promise<void> {
  const endsAt = Date.now() + timeout * 1000;
  for (;;) {
    try {
      await new ManagementClient(findHost(dataDir), Math.max(RETRY_MS, Math.ceil(endsAt - Date.now()))).get('version');
      return;
    } catch (error) {
      if (!(error instanceof CliError)) throw error;
      if (Date.now() >= endsAt) throw new CliError(`Waited ${timeout} s. ${error.message}`, EXIT.timeout);
    }
    await sleep(RETRY_MS);
  }
}

async function invoke(spec: CtlCommand, command: Command): Promise<void> {
  const shared = command.optsWithGlobals<SharedOptions>();
  if (spec.waitsForStart) await startedHost(shared);
  const api = new ManagementClient(findHost(shared.dataDir), Math.ceil(shared.timeout * 1000));
  if (spec.inVhost) await requireVhost(api, shared.vhost);
  await spec.run({
    api,
    out: new Output(shared),
    vhost: shared.vhost,
    givenVhost: command.getOptionValueSourceWithGlobals('vhost') === 'default' ? undefined : shared.vhost,
    args: command.args,
    options: command.opts<Invocation['options']>(),
  });
}

/** `apiPath` refuses a name that no URL can carry. */
function asUsageError(error: unknown): never {
  throw error instanceof ApiError ? new CliError(error.message, EXIT.usage) : error;
}

/** `warren ctl` carries out rabbitmqctl's everyday commands through the management API of the running host. */
export function registerCtl(program: Command): void {
  const ctl = program
    .command('ctl')
    .description("run rabbitmqctl's everyday commands against the running Warren")
    .option('-p, --vhost <vhost>', 'the virtual host', '/')
    .addOption(new Option('--formatter <format>', 'how to print lists').choices(FORMATTERS).default('table'))
    .option('-q, --quiet', 'leave out the lines that say what is being done')
    .option('-s, --silent', 'leave out those lines and the table headers')
    .option('--no-table-headers', 'leave out the table headers')
    .option('-t, --timeout <seconds>', 'how long to wait for an answer', parseSeconds, 60)
    .option('--data-dir <dir>', 'the data directory of the Warren to reach, if not the default one')
    .option('-n, --node <node>', 'taken for the sake of scripts: Warren has one node')
    .option('-l, --longnames', 'the same')
    .configureHelp({
      showGlobalOptions: true,
      // Those of `warren` itself are about starting one, and mean nothing here.
      visibleGlobalOptions: (command) => (command.parent?.parent ? [...command.parent.options] : []),
      subcommandTerm: (command) => command.name(),
    })
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : EXIT.usage));
  // Options may stand before or after the command, as they may for rabbitmqctl.
  ctl.enablePositionalOptions(false);

  for (const [group, specs] of Object.entries(GROUPS)) {
    for (const spec of specs) {
      const command = ctl.command(spec.usage).description(spec.summary).helpGroup(group);
      for (const [flags, help] of Object.entries(spec.options ?? {})) command.option(flags, help);
      if (spec.help) command.addHelpText('after', `\n${spec.help}`);
      command.action(() => invoke(spec, command).catch(asUsageError));
    }
  }
}
