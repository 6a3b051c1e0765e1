import { Hono } from 'hono';
import { ApiError } from '../contract/index.ts';
import type { ApiEnv } from '../core/index.ts';
import { addBindingRoutes } from './bindings.ts';
import { addChannelRoutes } from './channels.ts';
import { addConnectionRoutes } from './connections.ts';
import { addDefinitionRoutes } from './definitions/routes.ts';
import { notFound } from './errors.ts';
import { addExchangeRoutes } from './exchanges.ts';
import { addFeatureFlagRoutes } from './feature-flags.ts';
import { addGlobalParameterRoutes } from './global-parameters.ts';
import { addHealthRoutes } from './health.ts';
import { addLimitRoutes } from './limits.ts';
import { addMessageRoutes } from './messages.ts';
import { addNodeRoutes } from './nodes.ts';
import { addOverviewRoutes } from './overview.ts';
import { addParameterRoutes } from './parameters.ts';
import { addPermissionRoutes } from './permissions.ts';
import { addPolicyRoutes } from './policies.ts';
import { addQueueRoutes } from './queues.ts';
import type { Routes, Services } from './services.ts';
import { Statistics } from './statistics.ts';
import { addTakeawayRoutes } from './takeaway/routes.ts';
import { addUserRoutes } from './users.ts';
import { addVhostRoutes } from './vhosts.ts';

export { importDefinitions } from './definitions/import.ts';
export { errorHandler, NamedError } from './errors.ts';
export type { NodeFacts } from './services.ts';

const RESOURCES = [
  addOverviewRoutes,
  addNodeRoutes,
  addFeatureFlagRoutes,
  addHealthRoutes,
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
  addDefinitionRoutes,
  addTakeawayRoutes,
];

export interface Management {
  /** For `/api`, behind a login that needs a management tag, and after every other route there: it answers 404 or 405 for whatever is left. */
  routes: Routes;
  stop(): void;
}

/** RabbitMQ's management API. The rules are the core's; this only translates. */
export function createManagement({ broker, node, churn }: Omit<Services, 'statistics'>): Management {
  const statistics = new Statistics(broker, churn);
  const known = new Hono<ApiEnv>();
  for (const addRoutes of RESOURCES) addRoutes(known, { broker, node, churn, statistics });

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
