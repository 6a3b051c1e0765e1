import { dirname, resolve } from 'node:path';
import { StartError } from '../host/start-error.ts';
import type { Config } from './config.ts';
import { GENERAL_RULES } from './rules.ts';
import { parseEntries, readUserFile, type Entry } from './syntax.ts';
import { requireKey, TLS_RULES } from './tls-rules.ts';
import { refusalOf } from './unsupported.ts';
import { ValueError } from './values.ts';

const RULES = [...GENERAL_RULES, ...TLS_RULES];
const VARIABLES = ['default_user', 'default_pass', 'default_vhost'];

/** Runs the work for one line, and puts the line's place on any complaint. */
function blame({ place, key }: Entry, work: () => void): void {
  try {
    work();
  } catch (cause) {
    throw cause instanceof ValueError ? new StartError(`${place}: ${key}: ${cause.message}`, { cause }) : cause;
  }
}

function warningFor({ place, key, value }: Entry): string {
  const letsGuestIn = key === 'loopback_users' || (key === 'loopback_users.guest' && value.toLowerCase() === 'false');
  const reason = letsGuestIn ? 'guest never logs in from another machine' : 'it means nothing to Warren';
  return `${place}: ${key} is ignored: ${reason}`;
}

function fromEnvironment(env: NodeJS.ProcessEnv): Entry[] {
  return VARIABLES.flatMap((key) => {
    const place = `RABBITMQ_${key.toUpperCase()}`;
    const value = env[place];
    return value ? [{ key, value, place }] : [];
  });
}

/** Reads a `rabbitmq.conf`, if one is named, and then the `RABBITMQ_DEFAULT_` variables, which win. */
export function loadConfig(file: string | undefined, env: NodeJS.ProcessEnv): Config {
  const entries = [...(file === undefined ? [] : parseEntries(readUserFile(file), file, env)), ...fromEnvironment(env)];
  const config: Config = { listeners: {}, http: {}, broker: {}, tls: { context: {} }, warnings: [] };
  const pathOf = (path: string): string => resolve(dirname(file ?? '.'), path);

  for (const entry of entries) {
    blame(entry, () => {
      const isKnown = RULES.some(([keys]) => keys.test(entry.key));
      if (isKnown && entry.value.startsWith('encrypted:')) throw new ValueError('encrypted values are not supported');
      if (isKnown) return;
      const refusal = refusalOf(entry, entries);
      if (refusal) throw new ValueError(refusal);
      config.warnings.push(warningFor(entry));
    });
  }
  for (const [keys, apply] of RULES) {
    for (const entry of entries) if (keys.test(entry.key)) blame(entry, () => apply(config, entry.value, pathOf));
  }
  const certificate = entries.find(({ key }) => key === 'ssl_options.certfile');
  if (certificate) blame(certificate, () => requireKey(config));
  return config;
}
