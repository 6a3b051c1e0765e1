import { Hono } from 'hono';
import type { ApiEnv } from '../../core/index.ts';
import type { Parts } from '../parts.ts';
import { allowedRoutes } from './allowed.ts';
import { faultRoutes } from './faults.ts';
import { findingRoutes } from './findings.ts';
import { liveRoutes } from './live.ts';
import { messageRoutes } from './messages.ts';
import { queueRoutes } from './queues.ts';
import { wireRoutes } from './wire.ts';

export function insightRoutes(parts: Parts): Hono<ApiEnv> {
  const app = new Hono<ApiEnv>();
  for (const routes of [
    liveRoutes,
    messageRoutes,
    queueRoutes,
    findingRoutes,
    wireRoutes,
    faultRoutes,
    allowedRoutes,
  ]) {
    app.route('/', routes(parts));
  }
  return app;
}
