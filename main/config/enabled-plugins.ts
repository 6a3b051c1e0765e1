import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { StartError } from '../host/start-error.ts';
import { parseTerm } from './erlang-terms.ts';
import { isFolder } from './locate.ts';
import { whyNoPlugin } from './plugin-names.ts';
import { readUserFile } from './syntax.ts';

export const ENABLED_PLUGINS = 'enabled_plugins';

/** The file is the one that RabbitMQ's variable names, or else lies with the configuration or in the data directory. */
export function findEnabledPlugins(env: NodeJS.ProcessEnv, configPath?: string, dataDir?: string): string | undefined {
  if (env.RABBITMQ_ENABLED_PLUGINS_FILE) return env.RABBITMQ_ENABLED_PLUGINS_FILE;
  const folder = configPath === undefined || isFolder(configPath) ? configPath : dirname(configPath);
  const homes = [folder, folder !== undefined && basename(folder) === 'conf.d' ? dirname(folder) : undefined, dataDir];
  return homes.flatMap((home) => (home === undefined ? [] : join(home, ENABLED_PLUGINS))).find(existsSync);
}

/** A file that was written for RabbitMQ may well name plugins that Warren lacks, and those only get a warning. */
export function readEnabledPlugins(file: string, warnings: string[]): string[] {
  const text = readUserFile(file);
  if (text.replace(/%.*/g, '').trim() === '') return [];
  const list = parseTerm(text, file);
  const malformed = (line: number): StartError =>
    new StartError(`${file}:${line}: expected a list of names, such as [rabbitmq_mqtt,rabbitmq_stomp].`);
  if (list.kind !== 'list') throw malformed(list.line);
  return list.items.flatMap((item) => {
    if (item.kind !== 'text') throw malformed(item.line);
    const problem = whyNoPlugin(item.text);
    if (problem) warnings.push(`${file}:${item.line}: ${item.text} is ignored: ${problem}`);
    return problem ? [] : item.text;
  });
}
