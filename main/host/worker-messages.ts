import type { Ports, Preferences } from '#broker/contract';

/** The desktop shell shows this of a running host. */
export interface HostSummary {
  studioUrl: string;
  amqpUrl: string;
  dataDir: string;
  ports: Ports;
  preferences: Preferences;
}

export type ToWorker = { type: 'stop' } | { type: 'flush' } | { type: 'launch' };

export type FromWorker =
  /** This is sent once the host is up, and again whenever the summary changes. */
  | { type: 'running'; summary: HostSummary }
  | { type: 'refused'; message: string; busy?: { ports: number[]; suggested: Partial<Ports> } }
  | { type: 'launch'; url: string }
  | { type: 'flush' };
