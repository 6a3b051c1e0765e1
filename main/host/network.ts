import type { Server } from 'node:net';
import pLimit from 'p-limit';
import { isBusy, isLoopback, Listener, type Log } from '#broker';
import type { HostSettings, ListenerName, Ports } from '#broker/contract';
import type { Config } from '../config/config.ts';
import {
  addressesOf,
  isPortFixed,
  likelyNames,
  LISTENER_NAMES,
  namedHosts,
  suggestPorts,
  type ListenerChoices,
} from './addresses.ts';
import type { LaunchOptions } from './launch-options.ts';
import type { SavedSettings, Settings } from './saved-settings.ts';
import { PortsBusyError, StartError, type BusyPort } from './start-error.ts';

interface NetworkOptions {
  flags: LaunchOptions;
  config: Config;
  saved: SavedSettings;
  log: Log;
  createServer: (name: ListenerName) => Server;
}

type ListenError = NodeJS.ErrnoException & { port: number; address?: string };

const byName = <T>(valueOf: (name: ListenerName) => T): Record<ListenerName, T> =>
  Object.fromEntries(LISTENER_NAMES.map((name) => [name, valueOf(name)])) as Record<ListenerName, T>;

function whyNot({ code, address = '', message }: ListenError): string {
  if (code === 'EADDRNOTAVAIL')
    return `this machine has no address ${address}. Name one that it has, or only the port.`;
  return code === 'EACCES' ? 'this user may not open it. Choose a port above 1023.' : message;
}

/** Knows where the listeners are, and moves them while the broker runs, though never by itself. */
export class Network {
  /** This machine answers to these names as well as to loopback's. */
  names: string[] = [];
  readonly #options: NetworkOptions;
  readonly #listeners: Record<ListenerName, Listener>;
  #pinned: Partial<Ports> = {};
  readonly #inTurn = pLimit(1);

  constructor(options: NetworkOptions) {
    this.#options = options;
    this.#listeners = byName((name) => new Listener(() => options.createServer(name), this.#report));
  }

  /** A listener that is off has port 0. */
  get ports(): Ports {
    return byName((name) => this.#listeners[name].port);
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
  apply(change: Partial<Pick<Settings, 'ports' | 'openAs'>> = {}): Promise<void> {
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
    return !namedHosts(this.#options).every(isLoopback);
  }

  #choices(): ListenerChoices {
    const { flags, config, saved } = this.#options;
    return { pinned: this.#pinned, flags, config, saved: saved.current };
  }

  async #apply({ ports = {}, ...access }: Partial<Pick<Settings, 'ports' | 'openAs'>>): Promise<void> {
    const before = this.#choices();
    const wasListening = this.ports.amqp !== 0;
    const saved = { ...before.saved, ...access, ports: { ...before.saved.ports, ...ports } };
    try {
      await this.#listen({ ...before, pinned: { ...before.pinned, ...ports }, saved });
      if (Object.keys({ ...ports, ...access }).length > 0) this.#options.saved.save(saved);
    } catch (error) {
      if (wasListening) await this.#listen(before);
      throw error;
    }
    this.#pinned = Object.fromEntries(Object.entries(this.ports).filter(([, port]) => port !== 0));
    const names = saved.openAs ?? (this.#isOpenByOrder ? likelyNames() : []);
    this.names = [...new Set([...names, ...(before.flags.names ?? [])])];
    if (!this.isOpen) this.disconnect((address) => !isLoopback(address));
  }

  async #listen(choices: ListenerChoices): Promise<void> {
    // All stop first, so that two listeners can swap ports.
    this.stopListening();
    const busy: BusyPort[] = [];
    for (const name of LISTENER_NAMES) {
      try {
        await this.#listeners[name].listen(addressesOf(name, choices));
      } catch (cause) {
        const { port } = cause as ListenError;
        if (!isBusy(cause))
          throw new StartError(`Port ${port} cannot be opened: ${whyNot(cause as ListenError)}`, { cause });
        if (Object.values(this.ports).includes(port)) throw new StartError(`Port ${port} is given to two listeners.`);
        busy.push({ name, port });
      }
    }
    if (busy.length > 0) throw new PortsBusyError(busy, await suggestPorts(busy, this.#report));
  }
}
