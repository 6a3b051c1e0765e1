import { z } from 'zod';
import { globalParameterRequestSchema, parseBody } from '../../contract/index.ts';
import {
  clusterName,
  deleteGlobalParameter,
  type GlobalParameter,
  globalParameter,
  globalParameters,
  putGlobalParameter,
} from '../../core/index.ts';
import { only, param } from '../access.ts';
import { found } from '../replies/errors.ts';
import { byName } from '../replies/order.ts';
import { replyDone, replyOne, replyRows } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

export function addGlobalParameterRoutes(routes: Routes, { broker }: Services): void {
  const policymakers = only('policymaker');
  const parameterOf = (c: Call): GlobalParameter => found(globalParameter(broker, param(c, 'name')));

  routes.get('/global-parameters', policymakers, (c) => replyRows(c, byName(globalParameters(broker))));
  routes.get('/global-parameters/:name', policymakers, (c) => replyOne(c, parameterOf(c), (parameter) => parameter));

  routes.put('/global-parameters/:name', policymakers, async (c) => {
    const { value } = await parseBody(c.req, globalParameterRequestSchema);
    const name = param(c, 'name');
    const isNew = !globalParameter(broker, name);
    putGlobalParameter(broker, { name, value });
    return replyDone(c, broker, isNew);
  });

  routes.delete('/global-parameters/:name', policymakers, (c) => {
    deleteGlobalParameter(broker, parameterOf(c).name);
    return replyDone(c, broker);
  });

  routes.get('/cluster-name', (c) => c.json({ name: clusterName(broker) }));
  routes.put('/cluster-name', only('administrator'), async (c) => {
    const { name } = await parseBody(c.req, z.object({ name: z.string() }));
    putGlobalParameter(broker, { name: 'cluster_name', value: name });
    return replyDone(c, broker);
  });
}
