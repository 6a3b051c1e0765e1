import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { listenersOf, PLUGINS } from '#broker/plugins';
import { whyNoPlugin } from '../config/plugin-names.ts';
import * as values from '../config/values.ts';
import type { LaunchOptions } from '../host/launch-options.ts';
import { purposeOf } from '../host/start-error.ts';

interface Flags {
  dataDir?: string;
  ephemeral?: boolean;
  amqpPort?: number;
  amqpsPort?: number;
  httpPort?: number;
  plugins?: string[];
  host?: string;
  name?: string[];
  config?: string;
  definitions?: string;
}

function checked<T>(parse: (text: string) => T): (text: string) => T {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError((error as Error).message);
    }
  };
}

const addName = (text: string, names: string[] = []): string[] => [...names, checked(values.hostName)(text)];
const absolute = (path: string): string => resolve(path);

export function addPlugins(text: string, names: string[] = []): string[] {
  const added = text.split(/[\s,]+/).filter((name) => name !== '');
  const problem = added.map(whyNoPlugin).find(Boolean);
  if (problem) throw new InvalidArgumentError(problem);
  return [...names, ...added];
}

export function addLaunchFlags(command: Command): Command {
  const port = checked(values.port);
  command
    .option(
      '--data-dir <dir>',
      "where queues, messages and settings are kept (default: your user's data folder)",
      absolute,
    )
    .option('--ephemeral', 'use a temporary data directory, deleted on exit')
    .option('--amqp-port <port>', 'the AMQP port; 0 picks a free one (default: 5672)', port)
    .option('--amqps-port <port>', 'the port for AMQP over TLS (default: 5671)', port)
    .option('--http-port <port>', 'the port of the studio and the HTTP API (default: 15672)', port)
    .option(
      '--host <address>',
      'also listen here, such as 0.0.0.0; needs a login other than guest',
      checked(values.host),
    )
    .option('--name <name...>', 'other names that clients use for this machine', addName);
  return addPluginPortFlags(addSetupFlags(command));
}

export function addPluginPortFlags(command: Command): Command {
  const port = checked(values.port);
  for (const { name, port: usual } of listenersOf(PLUGINS))
    command.option(
      `--${name}-port <port>`,
      `the port for ${purposeOf(name)}, once its plugin is on (default: ${usual})`,
      port,
    );
  return command;
}

export function pluginPortsOf(command: Command): LaunchOptions['ports'] {
  const given = command.optsWithGlobals<Partial<Record<string, number>>>();
  return Object.fromEntries(
    listenersOf(PLUGINS).map(({ name }) => [name, given[new Option(`--${name}-port`).attributeName()]]),
  );
}

export function addSetupFlags(command: Command): Command {
  return command
    .option(
      '--plugins <names>',
      `turn these on, with commas between: ${PLUGINS.map(({ name }) => name).join(', ')}`,
      addPlugins,
    )
    .option('--config <path>', 'a rabbitmq.conf or rabbitmq.config, or a folder of them', absolute)
    .option(
      '--definitions <path>',
      'a RabbitMQ definitions file, or a folder of them, to import at the start',
      absolute,
    );
}

export function launchOptionsOf(command: Command): LaunchOptions {
  const { amqpPort, amqpsPort, httpPort, name, config, definitions, dataDir, ephemeral, host, plugins } =
    command.optsWithGlobals<Flags>();
  if (ephemeral && dataDir !== undefined) command.error('error: --ephemeral cannot be used with --data-dir');
  const ports = { amqp: amqpPort, amqps: amqpsPort, http: httpPort, ...pluginPortsOf(command) };
  return { dataDir, ephemeral, host, plugins, ports, names: name, configFile: config, definitionsFile: definitions };
}
