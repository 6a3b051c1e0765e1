import type { Server } from 'node:net';
import { type BrokerListener, type Engine, type Plugin, type PluginFrontEnd, SHUTDOWN_REASON } from '#broker';
import { keyPrefixOf, withNeeded } from '#broker/plugins';
import type { Config } from '../../config/config.ts';

export interface PluginParts {
  engine: Pick<Engine, 'broker' | 'transport'> & Partial<Pick<Engine, 'insight'>>;
  config: Pick<Config, 'pluginEntries' | 'webSockets'>;
  /** This machine answers to these names as well as to loopback's. */
  ownNames: () => string[];
}

interface Running {
  plugin: Plugin;
  frontEnd: PluginFrontEnd;
  webSockets: Map<string, () => Server>;
}

/** Loads plugins and gives their front ends to the transport. Binding their ports is left to the caller. */
export class RunningPlugins {
  readonly #parts: PluginParts;
  readonly #running = new Map<string, Running>();

  constructor(parts: PluginParts) {
    this.#parts = parts;
  }

  get names(): string[] {
    return [...this.#running.keys()];
  }

  /** Starts those of these plugins, and of the ones that they need, that are not running yet. */
  async start(names: readonly string[]): Promise<void> {
    for (const plugin of withNeeded(names)) if (!this.#running.has(plugin.name)) await this.#start(plugin);
  }

  /** Stops every other plugin, and closes its clients. */
  async keepOnly(names: readonly string[], reason?: string): Promise<void> {
    const kept = withNeeded(names);
    for (const { plugin, frontEnd } of [...this.#running.values()].reverse()) {
      if (kept.includes(plugin)) continue;
      this.#running.delete(plugin.name);
      for (const { name } of plugin.listeners)
        this.#parts.engine.transport.withdraw(name, reason ?? `the plugin ${plugin.name} was disabled`);
      if (plugin.load) await frontEnd.stop?.();
    }
  }

  /** Call it before the broker stops, so that a plugin can still store what it holds. */
  stop(): Promise<void> {
    return this.keepOnly([], SHUTDOWN_REASON);
  }

  /** Makes a server for any of the broker's listeners without TLS. */
  createServer(name: BrokerListener): Server {
    for (const { webSockets } of this.#running.values()) {
      const server = webSockets.get(name)?.();
      if (server) return server;
    }
    return this.#parts.engine.transport.createServer(name);
  }

  async #start(plugin: Plugin): Promise<void> {
    const { engine, config } = this.#parts;
    const { KeyReader } = await import('../../config/plugin-keys.ts');
    const keys = new KeyReader(config.pluginEntries);
    const frontEnd = plugin.load
      ? await (
          await plugin.load()
        )(engine.broker, keys)
      : (this.#running.get(plugin.needs ?? '') as Running).frontEnd;
    const running: Running = { plugin, frontEnd, webSockets: new Map() };
    this.#running.set(plugin.name, running);
    for (const listener of plugin.listeners) {
      engine.transport.offer(listener.name, frontEnd);
      if (!listener.webSocket) continue;
      const { webSocketServers } = await import('./web-socket-port.ts');
      running.webSockets.set(listener.name, webSocketServers(this.#parts, plugin, listener, frontEnd, keys));
    }
    for (const warning of keys.leftOver(keyPrefixOf(plugin))) engine.broker.log.warn({}, warning);
  }
}
