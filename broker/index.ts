import type { Finding } from './contract/index.ts';
import { Broker, type Collect, type Log, putGlobalParameter, type Settings } from './core/index.ts';
import { createInsight, type Insight } from './insight/index.ts';
import { type BrokerListener, PROTOCOLS } from './listeners.ts';
import { openStore } from './storage/index.ts';
import type { TlsTerminator } from './tls/terminator.ts';
import { Transport } from './transport/index.ts';

export { isLoopback, SHUTDOWN_REASON } from './core/index.ts';
export { FULL_PERMISSION, hashPassword } from './core/index.ts';
export type { ApiEnv, Broker, Collect, Log, Settings as BrokerSettings, User } from './core/index.ts';
export { defaultSettings, Pattern, POLICY_TARGETS, unmetDefaults, type VhostDefaults } from './core/index.ts';
export type { Inspected, Inspection } from './insight/inspection.ts';
export { type BrokerListener, LISTENERS } from './listeners.ts';
export { endpointsOf, isBusy, Listener, overWebSocket, type Address } from './transport/index.ts';
export type { Plugin, PluginFrontEnd, PluginKeys, PluginListener } from './transport/index.ts';
export { isOutOfSpace } from './storage/index.ts';
export { openProbedVhost, removeProbedVhosts } from './probe/probed-vhost.ts';
export type { TlsTerminator };

export interface EngineOptions {
  dataDir: string;
  log: Log;
  settings: Partial<Settings>;
  collect?: Collect;
  onFinding?: (finding: Finding) => void;
  /** Called before a new data directory gets its default user and vhost. It may throw to prevent that. */
  beforeSeeding?: () => void;
}

/** A whole broker but for its listeners: hand sockets to `transport`. */
export interface Engine {
  broker: Broker;
  transport: Transport<BrokerListener>;
  insight: Insight;
  /** Closes every connection, flushes every log and frees the data directory. */
  stop(): Promise<void>;
}

export async function startEngine({
  dataDir,
  log,
  settings,
  collect,
  onFinding,
  beforeSeeding,
}: EngineOptions): Promise<Engine> {
  const store = await openStore(dataDir, log);
  try {
    if (store.definitions.sections().length === 0) beforeSeeding?.();
    const broker = await Broker.open({ store, log, settings, collect });
    const { clusterName } = settings;
    if (clusterName !== undefined) putGlobalParameter(broker, { name: 'cluster_name', value: clusterName });
    const insight = createInsight({ broker, log, onFinding });
    const transport = new Transport<BrokerListener>(broker, PROTOCOLS);
    async function stop(): Promise<void> {
      insight.stop();
      try {
        await broker.stop();
      } finally {
        // Even when a full disk has failed the flush, so that the sockets and the lock are let go.
        await transport.stop();
        await store.close();
      }
    }
    return { broker, transport, insight, stop };
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** TLS is loaded on demand, so that it does not delay the plain port. */
export const loadTls = (): Promise<{ TlsTerminator: typeof TlsTerminator }> => import('./tls/terminator.ts');
