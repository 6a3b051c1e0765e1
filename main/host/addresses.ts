import { createServer } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { isBusy, isLoopback, Listener, LISTENERS, type Address, type Plugin } from '#broker';
import type { ListenerName, Ports } from '#broker/contract';
import { listenersOf, PLUGINS, withNeeded } from '#broker/plugins';
import type { Config } from '../config/config.ts';
import type { LaunchOptions } from './launch-options.ts';
import type { Settings } from './saved-settings.ts';
import type { BusyPort } from './start-error.ts';

const DEFAULTS: { name: ListenerName; port: number; tls?: boolean }[] = [
  ...LISTENERS,
  { name: 'http', port: 15672 },
  ...listenersOf(PLUGINS),
];
export const isTls = (name: ListenerName): boolean => DEFAULTS.some((one) => one.name === name && one.tls);
export const pluginOf = (name: ListenerName): Plugin | undefined =>
  PLUGINS.find(({ listeners }) => listeners.some((one) => one.name === name));
export const LISTENER_NAMES = DEFAULTS.map(({ name }) => name);

const DEFAULT_PORTS = Object.fromEntries(DEFAULTS.map(({ name, port }) => [name, port])) as Record<
  ListenerName,
  number
>;
/** With this step, 5672, 5671 and 15672 become 5682, 5681 and 15682, which are still easy to tell apart. */
const SUGGESTION_STEP = 10;
const SUGGESTION_TRIES = 50;

/** These decide where a listener is, and the first has the last word. */
export interface ListenerChoices {
  /** These ports were picked or changed during this run. */
  pinned: Partial<Ports>;
  flags: LaunchOptions;
  config: Config;
  saved: Settings;
  /** These plugins are enabled. */
  plugins: string[];
}

function isWanted(name: ListenerName, plugins: string[]): boolean {
  const plugin = pluginOf(name);
  return !plugin || withNeeded(plugins).includes(plugin);
}

export function addressesOf(name: ListenerName, choices: ListenerChoices): Address[] {
  const { pinned, flags, config, saved, plugins } = choices;
  if ((isTls(name) && config.isTlsShut) || !isWanted(name, plugins)) return [];
  // Whoever lets the system pick a plugin's plain port means to run beside other brokers.
  const takesAny = pluginOf(name)?.listeners.some((one) => flags.ports?.[one.name] === 0);
  const usual = { port: saved.ports[name] ?? (takesAny ? 0 : DEFAULT_PORTS[name]) };
  // `listeners.ssl = none` also spares the plugins' TLS ports, unless one is asked for.
  const isSpared = config.listeners.amqps?.length === 0 && isDispensable(name, choices);
  const listed =
    name === 'http' ? [{ ...usual, ...config.http }] : (config.listeners[name] ?? (isSpared ? [] : [usual]));
  const forced = pinned[name] ?? flags.ports?.[name];
  const [first = usual, ...others] = listed;
  const addresses =
    forced === undefined
      ? listed
      : [first, ...others].map((address) => (address.port === first.port ? { ...address, port: forced } : address));
  const host = flags.host ?? (saved.openAs ? '::' : undefined);
  return host === undefined ? addresses : addresses.flatMap((address) => [address, { ...address, host }]);
}

export function isPortFixed(name: ListenerName, { flags, config }: ListenerChoices): boolean {
  return (flags.ports?.[name] ?? (name === 'http' ? config.http.port : config.listeners[name])) !== undefined;
}

/** Nobody has asked for this port of a plugin's, so the plugin does without it if it is taken. */
export function isDispensable(name: ListenerName, choices: ListenerChoices): boolean {
  const isChosen = isPortFixed(name, choices) || choices.saved.ports[name] !== undefined;
  return pluginOf(name) !== undefined && isTls(name) && !isChosen;
}

export function namedHosts({
  flags,
  config,
  plugins,
}: Pick<ListenerChoices, 'flags' | 'config' | 'plugins'>): string[] {
  const wanted = LISTENER_NAMES.filter((name) => isWanted(name, plugins));
  const listed = [flags, ...wanted.flatMap((name) => (name === 'http' ? config.http : (config.listeners[name] ?? [])))];
  return listed.flatMap(({ host }) => host ?? []);
}

/** Takes the addresses beyond this machine out of a configuration, and leaves its ports. */
export function keepToLoopback({ http, listeners }: Config): void {
  for (const address of [http, ...Object.values(listeners).flat()])
    if (!isLoopback(address.host ?? '')) delete address.host;
}

/** Guesses the names by which containers and other machines reach this one. */
export function likelyNames(): string[] {
  const addresses = Object.values(networkInterfaces())
    .flatMap((list = []) => list)
    .filter(({ internal, scopeid }) => !internal && !scopeid)
    .map(({ address }) => address);
  const own = /^[\da-z][\da-z.-]*$/i.test(hostname()) ? [hostname().toLowerCase()] : [];
  return [...new Set([...own, 'host.docker.internal', ...addresses])];
}

async function isFree(port: number, onError: (error: Error) => void): Promise<boolean> {
  const probe = new Listener(() => createServer((socket) => socket.destroy()), onError);
  try {
    await probe.listen([{ port }]);
    return true;
  } catch (error) {
    if (!isBusy(error)) onError(error as Error);
    return false;
  } finally {
    probe.stopListening();
  }
}

export async function suggestPorts(busy: BusyPort[], onError: (error: Error) => void): Promise<Partial<Ports>> {
  const suggested: Partial<Ports> = {};
  for (const { name, port } of busy) {
    for (let step = 1; step <= SUGGESTION_TRIES && !suggested[name]; step++) {
      const candidate = port + step * SUGGESTION_STEP;
      if (!Object.values(suggested).includes(candidate) && (await isFree(candidate, onError)))
        suggested[name] = candidate;
    }
  }
  return suggested;
}
