import type { Server } from 'node:net';
import pLimit from 'p-limit';
import { isBusy, isLoopback, Listener, type Log } from '#broker';
import type { HostSettings, ListenerName, Ports } from '#broker/contract';
import { listenersOf, withNeeded } from '#broker/plugins';
import type { Config } from '../config/config.ts';
import {
  addressesOf,
  isDispensable,
  isPortFixed,
  likelyNames,
  LISTENER_NAMES,
  namedHosts,
  pluginOf,
  suggestPorts,
  type ListenerChoices,
} from './addresses.ts';
import type { LaunchOptions } from './launch-options.ts';
import type { RunningPlugins } from './plugins/running-plugins.ts';
import type { SavedSettings, Settings } from './saved-settings.ts';
import { PortsBusyError, purposeOf, StartError, type BusyPort } from './start-error.ts';

interface NetworkOptions {
  flags: LaunchOptions;
  config: Config;
  saved: SavedSettings;
  log: Log;
  plugins: RunningPlugins;
  createServer: (name: ListenerName) => Server;
}

export interface NetworkChange extends Partial<Pick<Settings, 'ports' | 'openAs'>> {
  enable?: string[];
  disable?: string[];
}

type ListenError = NodeJS.ErrnoException & { port: number; address?: string };

const byName = <T>(valueOf: (name: ListenerName) => T): Record<ListenerName, T> =>
  Object.fromEntries(LISTENER_NAMES.map((name) => [name, valueOf(name)])) as Record<ListenerName, T>;

function whyNot({ code, address = '', message }: ListenError): string {
  if (code === 'EADDRNOTAVAIL')
    return `this machine has no address ${address}. Name one that it has, or only the port.`;
  return code === 'EACCES' ? 'this user may not open it. Choose a port above 1023.' : message;
}

/** Only these open or close when plugins are switched, so that no other port is shut for even a moment. */
function switchedListeners(before: string[], after: string[]): ListenerName[] {
  const [was, is] = [withNeeded(before), withNeeded(after)];
  const switched = [...was, ...is].filter((plugin) => was.includes(plugin) !== is.includes(plugin));
  return listenersOf(switched).map(({ name }) => name);
}

/** Knows where the listeners are, and moves them while the broker runs, though never by itself. */
export class Network {
  /** This machine answers to these names as well as to loopback's. */
  names: string[] = [];
  readonly #options: NetworkOptions;
  readonly #listeners: Record<ListenerName, Listener>;
  #pinned: Partial<Ports> = {};
  #enabled: string[];
  readonly #inTurn = pLimit(1);

  constructor(options: NetworkOptions) {
    this.#options = options;
    this.#enabled = [...new Set([...this.fixedPlugins, ...options.saved.current.plugins])];
    this.#listeners = byName((name) => new Listener(() => options.createServer(name), this.#report));
  }

  /** A listener that is off has port 0 or, if it is a plugin's, is left out. */
  get ports(): Ports {
    const shown = LISTENER_NAMES.filter((name) => !pluginOf(name) || this.#listeners[name].port !== 0);
    return Object.fromEntries(shown.map((name) => [name, this.#listeners[name].port])) as Ports;
  }

  /** These were asked for by name. Others may run because these need them. */
  get enabledPlugins(): readonly string[] {
    return this.#enabled;
  }

  /** These are enabled at every start. */
  get fixedPlugins(): string[] {
    return [...(this.#options.flags.plugins ?? []), ...this.#options.config.plugins];
  }

  /** The port that a plugin's listener has or, while the plugin is off, would take. It is undefined if it has none. */
  portFor(name: ListenerName): number | undefined {
    const { name: plugin = '' } = pluginOf(name) ?? {};
    if (this.#options.plugins.names.includes(plugin)) return this.ports[name];
    return addressesOf(name, { ...this.#choices(), plugins: [plugin] })[0]?.port;
  }

  get bound(): { name: ListenerName; address: string; port: number }[] {
    return LISTENER_NAMES.flatMap((name) => this.#listeners[name].addresses.map((address) => ({ name, ...address })));
  }

  get isOpen(): boolean {
    return this.#options.saved.current.openAs !== null || this.#isOpenByOrder;
  }

  get settings(): HostSettings {
    const choices = this.#choices();
    const fixed: HostSettings['fixed'] = LISTENER_NAMES.filter((name) => isPortFixed(name, choices));
    if (this.#isOpenByOrder || choices.flags.host) fixed.push('access');
    return { ports: this.ports, open: this.isOpen, names: this.isOpen ? this.names : likelyNames(), fixed };
  }

  /** Listens as the user chose, with this change made and saved. After a failure, all is as it was. */
  apply(change: NetworkChange = {}): Promise<void> {
    return this.#inTurn(() => this.#apply(change));
  }

  stopListening(): void {
    for (const listener of Object.values(this.#listeners)) listener.stopListening();
  }

  disconnect(isUnwanted?: (address: string) => boolean): void {
    for (const listener of Object.values(this.#listeners)) listener.disconnect(isUnwanted);
  }

  readonly #report = (err: Error): void => this.#options.log.warn({ err }, 'A listener failed');

  get #isOpenByOrder(): boolean {
    return !namedHosts(this.#choices()).every(isLoopback);
  }

  #choices(): ListenerChoices {
    const { flags, config, saved } = this.#options;
    return { pinned: this.#pinned, flags, config, saved: saved.current, plugins: this.#enabled };
  }

  async #apply({ ports = {}, enable, disable, ...access }: NetworkChange): Promise<void> {
    const before = this.#choices();
    const wasListening = this.ports.amqp !== 0;
    const switched = (names: string[]): string[] =>
      [...new Set([...names, ...(enable ?? [])])].filter((name) => !disable?.includes(name));
    const plugins = switched(before.plugins);
    const saved = {
      ...before.saved,
      ...access,
      ports: { ...before.saved.ports, ...ports },
      plugins: switched(before.saved.plugins),
    };
    const isSwitch = (enable ?? disable) !== undefined;
    const moving = LISTENER_NAMES.filter(
      (name) => !isSwitch || name in ports || switchedListeners(before.plugins, plugins).includes(name),
    );
    try {
      await this.#options.plugins.start(plugins);
      await this.#listen(moving, { ...before, pinned: { ...before.pinned, ...ports }, saved, plugins });
      if (isSwitch || Object.keys({ ...ports, ...access }).length > 0) this.#options.saved.save(saved);
      this.#enabled = plugins;
    } catch (error) {
      if (wasListening) await this.#listen(moving, before);
      throw error;
    } finally {
      await this.#options.plugins.keepOnly(this.#enabled);
    }
    this.#pinned = Object.fromEntries(Object.entries(this.ports).filter(([, port]) => port !== 0));
    const names = saved.openAs ?? (this.#isOpenByOrder ? likelyNames() : []);
    this.names = [...new Set([...names, ...(before.flags.names ?? [])])];
    if (!this.isOpen) this.disconnect((address) => !isLoopback(address));
  }

  async #listen(names: ListenerName[], choices: ListenerChoices): Promise<void> {
    // All stop first, so that two listeners can swap ports.
    for (const name of names) this.#listeners[name].stopListening();
    const busy: BusyPort[] = [];
    for (const name of names) {
      try {
        await this.#listeners[name].listen(addressesOf(name, choices));
      } catch (cause) {
        const { port } = cause as ListenError;
        if (!isBusy(cause))
          throw new StartError(`Port ${port} cannot be opened: ${whyNot(cause as ListenError)}`, { cause });
        if (isDispensable(name, choices)) {
          this.#options.log.warn(
            {},
            `Port ${port} is in use, so ${purposeOf(name)} is off. Choose another with --${name}-port.`,
          );
          continue;
        }
        const holder = (Object.keys(this.ports) as ListenerName[]).find((other) => this.ports[other] === port);
        if (holder)
          throw new StartError(
            `Port ${port} is given to two listeners: ${purposeOf(holder)} and ${purposeOf(name)}. Each needs its own.`,
          );
        busy.push({ name, port });
      }
    }
    if (busy.length > 0) throw new PortsBusyError(busy, await suggestPorts(busy, this.#report));
  }
}
