import type { ActorPool, StatusChange } from './pool.ts';

export type Method = Exclude<keyof ActorPool, 'takeChanges'>;

export interface Call {
  id: number;
  method: Method;
  parameters: unknown[];
}

/** The worker sends these. An answer brings the changes so far, so whoever asked never reads a stale status. */
export interface Report {
  changes: StatusChange[];
  answer?: { id: number; result?: unknown; error?: string };
}
