import { Hono } from 'hono';
import { router, ROUTES } from '../../contract/index.ts';
import type { ApiEnv } from '../../core/index.ts';
import type { Parts } from '../parts.ts';
import { addTriageRoutes } from '../triage/routes.ts';
import { addAllowedRoutes } from './allowed.ts';
import { addBodyRoutes } from './bodies.ts';
import { addFaultRoutes } from './faults.ts';
import { addFindingRoutes } from './findings.ts';
import { addLiveRoutes } from './live.ts';
import { addMapRoutes } from './map.ts';
import { addMessageRoutes } from './messages.ts';
import { addQueueRoutes } from './queues.ts';
import { addRecordingRoutes } from './recording.ts';
import { addWireRoutes } from './wire.ts';

export function insightRoutes(parts: Parts): Hono<ApiEnv> {
  const app = new Hono<ApiEnv>();
  for (const addRoutes of [
    addLiveRoutes,
    addMessageRoutes,
    addBodyRoutes,
    addMapRoutes,
    addQueueRoutes,
    addTriageRoutes,
    addRecordingRoutes,
    addFindingRoutes,
    addWireRoutes,
    addFaultRoutes,
    addAllowedRoutes,
  ]) {
    addRoutes(router(app, ROUTES), parts);
  }
  return app;
}
