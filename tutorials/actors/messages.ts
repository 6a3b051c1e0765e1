import type { Cast, StatusChange } from './pool.ts';

export type Method = Exclude<keyof Cast, 'takeChanges'>;

export interface Call {
  id: number;
  method: Method;
  parameters: unknown[];
}

/** From the worker. An answer brings the changes so far, so whoever asked never reads a stale status. */
export interface Report {
  changes: StatusChange[];
  answer?: { id: number; result?: unknown; error?: string };
}
