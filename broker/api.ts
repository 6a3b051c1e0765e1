import { Hono } from 'hono';
import type { ApiEnv } from './core/index.ts';
import type { Engine } from './index.ts';
import { createManagement, importDefinitions, type NodeFacts } from './management/index.ts';
import { createRemote, type NoteFile, type Remote } from './remote/index.ts';

export { Planner } from './core/edits/planner.ts';
export { errorHandler, importDefinitions, NamedError, type NodeFacts } from './management/index.ts';

export interface Api {
  /** For `/api`, behind the login and after every other route there. */
  routes: Hono<ApiEnv>;
  serveRemoteFeed: Remote['serveFeed'];
  stop(): Promise<void>;
}

export interface ApiOptions {
  node: () => NodeFacts;
  /** Where changes to a remote RabbitMQ are noted before they are made. */
  remoteNotes: NoteFile;
}

/** The broker's HTTP routes. They are apart from `index.ts` so that AMQP can start without them. */
export async function createApi({ broker, insight }: Engine, { node, remoteNotes }: ApiOptions): Promise<Api> {
  const management = createManagement({ broker, churn: insight.churn, node });
  const remote = createRemote({
    broker,
    notes: remoteNotes,
    reader: await insight.loadSearch(),
    importInto: (into, definitions) => importDefinitions(broker, definitions, { into }),
  });
  const routes = new Hono<ApiEnv>();
  routes.route('/', remote.routes);
  routes.route('/', await insight.loadRoutes());
  routes.route('/', management.routes);
  return {
    routes,
    serveRemoteFeed: remote.serveFeed,
    async stop() {
      management.stop();
      await remote.stop();
    },
  };
}
