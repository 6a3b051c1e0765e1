import { createServer } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { isBusy, Listener, LISTENERS, type Address } from '#broker';
import type { ListenerName, Ports } from '#broker/contract';
import type { Config } from '../config/config.ts';
import type { LaunchOptions } from './launch-options.ts';
import type { Settings } from './saved-settings.ts';
import type { BusyPort } from './start-error.ts';

const DEFAULTS: { name: ListenerName; port: number }[] = [...LISTENERS, { name: 'http', port: 15672 }];
export const LISTENER_NAMES = DEFAULTS.map(({ name }) => name);

const DEFAULT_PORTS = Object.fromEntries(DEFAULTS.map(({ name, port }) => [name, port])) as Ports;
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
}

export function addressesOf(name: ListenerName, { pinned, flags, config, saved }: ListenerChoices): Address[] {
  if (name === 'amqps' && config.isTlsShut) return [];
  const usual = { port: saved.ports[name] ?? DEFAULT_PORTS[name] };
  const listed = name === 'http' ? [{ ...usual, ...config.http }] : (config.listeners[name] ?? [usual]);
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

export function namedHosts({ flags, config }: Pick<ListenerChoices, 'flags' | 'config'>): string[] {
  const listed = [flags, config.http, ...Object.values(config.listeners).flat()];
  return listed.flatMap(({ host }) => host ?? []);
}

/** Takes the addresses out of a configuration, and leaves its ports. */
export function keepToLoopback({ http, listeners }: Config): void {
  for (const address of [http, ...Object.values(listeners).flat()]) delete address.host;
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
