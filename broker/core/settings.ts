import { totalmem } from 'node:os';

const MIB = 2 ** 20;

/** The RabbitMQ release whose behaviour is followed. Clients gate features on it. */
export const RABBITMQ_VERSION = '4.3.0';

export interface Settings {
  /** Warren's own version. */
  version: string;
  nodeName: string;
  /** These three seed a new data directory, and are ignored afterwards. */
  defaultUser: string;
  defaultPassword: string;
  defaultVhost: string;
  heartbeatSeconds: number;
  channelMax: number;
  frameMax: number;
  maxMessageSize: number;
  maxConnections: number;
  handshakeTimeoutMs: number;
  consumerTimeoutMs: number;
  /** Publishers are blocked while the heap and the buffers together hold more. */
  memoryLimitBytes: number;
  /** Publishers are blocked while the data directory's disk has less free. */
  diskFreeLimitBytes: number;
}

export function defaultSettings(): Settings {
  return {
    version: '0.0.0',
    nodeName: 'warren@localhost',
    defaultUser: 'guest',
    defaultPassword: 'guest',
    defaultVhost: '/',
    heartbeatSeconds: 60,
    channelMax: 2047,
    frameMax: 131_072,
    maxMessageSize: 16 * MIB,
    maxConnections: 10_000,
    handshakeTimeoutMs: 10_000,
    consumerTimeoutMs: 1_800_000,
    // Waiting messages spill to disk, so this is reached only by what must stay in memory, such as unacked ones.
    memoryLimitBytes: Math.floor(Math.min(0.4 * totalmem(), 1536 * MIB)),
    diskFreeLimitBytes: 50_000_000,
  };
}

/** As much of a logger as the broker uses. Pino's fits. */
export type Log = Record<'info' | 'warn' | 'error', (facts: object, text: string) => void>;
