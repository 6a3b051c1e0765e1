import type { Context } from 'hono';
import type { Router, ROUTES } from '../contract/index.ts';
import type { ApiEnv, Broker, Churn } from '../core/index.ts';
import type { Statistics } from './statistics/statistics.ts';

export type Routes = Router<typeof ROUTES, ApiEnv>;
export type Call = Context<ApiEnv>;

export interface NodeFacts {
  listeners: { protocol: string; address: string; port: number }[];
  /** These plugins are running, besides those that are always on. */
  plugins?: string[];
  certificateExpiresAt: number | null;
}

export interface Services {
  broker: Broker;
  statistics: Statistics;
  churn: Churn;
  node: () => NodeFacts;
}
