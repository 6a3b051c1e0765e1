import { StartError } from '../host/start-error.ts';
import type { Config, Entry, Rule } from './config.ts';
import { matchKey } from './keys.ts';
import { checkUsable, lineOf } from './line.ts';
import { whyIgnored } from './no-effect.ts';
import { PLUGIN_KEYS, PLUGIN_RULES } from './plugin-rules.ts';
import { DEFINITIONS_RULES, GENERAL_RULES } from './rules.ts';
import { Sources } from './sources.ts';
import { TLS_CHECKS, TLS_RULES } from './tls-rules.ts';
import { refusalOf } from './unsupported.ts';
import { ValueError } from './values.ts';
import { finishVhostDefaults, VHOST_RULES } from './vhost-rules.ts';

const RULES = [...GENERAL_RULES, ...VHOST_RULES, ...DEFINITIONS_RULES, ...TLS_RULES];
const KNOWN_KEYS = RULES.map(([keys]) => keys).join(' ');

/** Runs the rules in their order, and returns what is wrong with each line that they refuse. */
function applyRules(rules: Rule[], entries: Entry[], config: Config): string[] {
  return rules.flatMap(([keys, apply]) =>
    entries.flatMap((entry) => {
      const match = matchKey(keys, entry.key);
      if (!match) return [];
      const placed = (text: string): string => `${entry.place}: ${entry.key}: ${text}`;
      try {
        checkUsable(entry);
        const line = lineOf(entry, match.name, (text) => config.warnings.push(placed(text)));
        apply(config, entry.value, line);
        return [];
      } catch (error) {
        if (error instanceof ValueError) return placed(error.message);
        throw error;
      }
    }),
  );
}

/** RabbitMQ looks at TLS options only for a TLS listener, so a file with none may hold options that cannot be met. */
function applyTls(entries: Entry[], config: Config): string[] {
  // Each rule relies on those before it, so only the first problem is sure to be one.
  let [problem] = applyRules(TLS_RULES, entries, config);
  if (problem === undefined) [problem] = applyRules(TLS_CHECKS, entries, config);
  if (problem === undefined) return [];
  if (entries.some(({ key }) => matchKey('listeners.ssl.*', key))) return [problem];
  Object.assign(config, { isTlsShut: true, tls: { context: {} } });
  config.listeners.amqps = [];
  config.warnings.push(
    `The TLS port stays shut, since no TLS listener is named and its options cannot be met. ${problem}`,
  );
  return [];
}

/**
 * Reads a configuration file or a folder of them, if one is named, and the environment. Definitions that a flag names
 * take the place of the file's. Throws with all that is wrong, so that one round of editing is enough.
 */
export function loadConfig(path: string | undefined, env: NodeJS.ProcessEnv, definitionsFile?: string): Config {
  const { entries, warnings } = new Sources(path, env);
  const pluginEntries = entries.filter(({ key }) => matchKey(PLUGIN_KEYS, key));
  const config: Config = {
    listeners: {},
    webSockets: {},
    plugins: [],
    pluginEntries,
    http: {},
    broker: {},
    tls: { context: {} },
    definitionsFile,
    warnings,
  };
  const problems: string[] = [];
  for (const entry of entries.filter(({ key }) => !matchKey(`${KNOWN_KEYS} ${PLUGIN_KEYS}`, key))) {
    const refusal = refusalOf(entry, entries);
    if (refusal) problems.push(`${entry.place}: ${entry.key}: ${refusal}`);
    const reason = whyIgnored(entry, KNOWN_KEYS);
    if (reason) warnings.push(`${entry.place}: ${entry.key} is ignored: ${reason}`);
  }
  const rules = [
    ...GENERAL_RULES,
    ...PLUGIN_RULES,
    ...VHOST_RULES,
    ...(definitionsFile === undefined ? DEFINITIONS_RULES : []),
  ];
  problems.push(...applyRules(rules, entries, config), ...applyTls(entries, config));
  if (problems.length > 0) throw new StartError(problems.join('\n'));
  finishVhostDefaults(config);
  return config;
}
