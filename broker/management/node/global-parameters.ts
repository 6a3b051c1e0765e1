import {
  clusterName,
  deleteGlobalParameter,
  type GlobalParameter,
  globalParameter,
  globalParameters,
  putGlobalParameter,
} from '../../core/index.ts';
import { param } from '../access.ts';
import { found } from '../replies/errors.ts';
import { byName } from '../replies/order.ts';
import { replyDone, replyOne, replyRows } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

export function addGlobalParameterRoutes(routes: Routes, { broker }: Services): void {
  const parameterOf = (c: Call): GlobalParameter => found(globalParameter(broker, param(c, 'name')));

  routes.on('GET /global-parameters', (c) => replyRows(c, byName(globalParameters(broker))));
  routes.on('GET /global-parameters/:name', (c) => replyOne(c, parameterOf(c), (parameter) => parameter));

  routes.on('PUT /global-parameters/:name', (c, { body: { value } }) => {
    const name = param(c, 'name');
    const isNew = !globalParameter(broker, name);
    putGlobalParameter(broker, { name, value });
    return replyDone(c, broker, isNew);
  });

  routes.on('DELETE /global-parameters/:name', (c) => {
    deleteGlobalParameter(broker, parameterOf(c).name);
    return replyDone(c, broker);
  });

  routes.on('GET /cluster-name', () => ({ name: clusterName(broker) }));
  routes.on('PUT /cluster-name', (c, { body: { name } }) => {
    putGlobalParameter(broker, { name: 'cluster_name', value: name });
    return replyDone(c, broker);
  });
}
