import { type Engine, Listener, type Log } from '#broker';
import { listenersOf, withNeeded } from '#broker/plugins';
import { whyNoPlugin } from '../config/plugin-names.ts';
import { RunningPlugins } from '../host/plugins/running-plugins.ts';

export interface OpenPlugins {
  ports: Record<string, number>;
  urls: Record<string, string>;
  /** Call it before the broker stops, and `disconnect` after. */
  stop(): Promise<void>;
  disconnect(): void;
}

/** Starts these plugins on free ports of loopback, with no TLS. */
export async function openPlugins(engine: Engine, names: string[], log: Log): Promise<OpenPlugins> {
  const problem = names.map(whyNoPlugin).find(Boolean);
  if (problem) throw new Error(problem);
  const running = new RunningPlugins({ engine, config: { pluginEntries: [], webSockets: {} }, ownNames: () => [] });
  const listeners: Listener[] = [];
  const open: OpenPlugins = {
    ports: {},
    urls: {},
    async stop() {
      for (const listener of listeners) listener.stopListening();
      await running.stop();
    },
    disconnect: () => listeners.forEach((listener) => listener.disconnect()),
  };
  try {
    await running.start(names);
    for (const { name, scheme, webSocket } of listenersOf(withNeeded(names)).filter(({ tls }) => !tls)) {
      const listener = new Listener(
        () => running.createServer(name),
        (err) => log.error({ err }, 'A listener failed'),
      );
      listeners.push(listener);
      await listener.listen([{ port: 0 }]);
      open.ports[name] = listener.port;
      open.urls[name] = `${scheme}://127.0.0.1:${listener.port}${webSocket ? '/ws' : ''}`;
    }
    return open;
  } catch (error) {
    await open.stop();
    throw error;
  }
}
