import { Hono } from 'hono';
import { ApiError, router, ROUTES } from '../contract/index.ts';
import type { ApiEnv } from '../core/index.ts';
import { addBindingRoutes } from './topology/bindings.ts';
import { addChannelRoutes } from './clients/channels.ts';
import { addConnectionRoutes } from './clients/connections.ts';
import { addDefinitionRoutes } from './definitions/routes.ts';
import { notFound } from './replies/errors.ts';
import { addExchangeRoutes } from './topology/exchanges.ts';
import { addFeatureFlagRoutes } from './node/feature-flags.ts';
import { addGlobalParameterRoutes } from './node/global-parameters.ts';
import { addHealthRoutes } from './node/health.ts';
import { addLimitRoutes } from './users/limits.ts';
import { addMessageRoutes } from './topology/messages.ts';
import { addNodeRoutes } from './node/nodes.ts';
import { addOverviewRoutes } from './node/overview.ts';
import { addParameterRoutes } from './topology/parameters.ts';
import { addPermissionRoutes } from './users/permissions.ts';
import { addPolicyRoutes } from './topology/policies.ts';
import { addQueueRoutes } from './topology/queues.ts';
import type { Services } from './services.ts';
import { Statistics } from './statistics/statistics.ts';
import { addStreamClientRoutes } from './clients/stream-clients.ts';
import { addStreamRoutes } from './topology/streams.ts';
import { addTakeawayRoutes } from './takeaway/routes.ts';
import { addUserRoutes } from './users/users.ts';
import { addVhostRoutes } from './topology/vhosts.ts';

export { importDefinitions } from './definitions/import.ts';
export { errorHandler, NamedError } from './replies/errors.ts';
export type { NodeFacts } from './services.ts';

const RESOURCES = [
  addOverviewRoutes,
  addNodeRoutes,
  addFeatureFlagRoutes,
  addVhostRoutes,
  addUserRoutes,
  addPermissionRoutes,
  addPolicyRoutes,
  addLimitRoutes,
  addParameterRoutes,
  addGlobalParameterRoutes,
  addExchangeRoutes,
  addQueueRoutes,
  addBindingRoutes,
  addMessageRoutes,
  addConnectionRoutes,
  addChannelRoutes,
  addStreamClientRoutes,
  addStreamRoutes,
  addDefinitionRoutes,
  addTakeawayRoutes,
];

export interface Management {
  /** They answer 404 or 405 for whatever is left, so they are mounted after every other route of `/api`. */
  routes: Hono<ApiEnv>;
  stop(): void;
}

/** It only translates RabbitMQ's management API. The rules are the core's. */
export function createManagement({ broker, node, churn }: Omit<Services, 'statistics'>): Management {
  const statistics = new Statistics(broker, churn);
  const known = new Hono<ApiEnv>();
  const services = { broker, node, churn, statistics };
  for (const addRoutes of RESOURCES) addRoutes(router(known, ROUTES), services);
  addHealthRoutes(known, services);

  const routes = new Hono<ApiEnv>();
  // RabbitMQ takes every path with a slash at its end too, and client libraries rely on it.
  for (const { method, path, handler } of known.routes) routes.on(method, [path, `${path}/`], handler);
  routes.all('*', (c) => {
    const path = c.req.path.replace(/^\/api|\/$/g, '');
    const allowed = ['GET', 'PUT', 'POST', 'DELETE'].filter((method) => known.router.match(method, path)[0].length > 0);
    if (allowed.length === 0) throw notFound();
    c.header('allow', allowed.join(', '));
    throw new ApiError(405, `${c.req.method} is not allowed here, only ${allowed.join(', ')}`);
  });
  return { routes, stop: () => statistics.stop() };
}
