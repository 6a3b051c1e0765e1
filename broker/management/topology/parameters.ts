import { ApiError, type ApiPolicy, limitsSchema, parseInput, policyRequestSchema } from '../../contract/index.ts';
import type { Vhost } from '../../core/index.ts';
import { param, vhostOf, vhostsOf } from '../access.ts';
import { found } from '../replies/errors.ts';
import { checkLimits, hasLimits, VHOST_LIMITS } from '../users/limits.ts';
import { policiesOf, policyFrom } from './policies.ts';
import { replyDone, replyOne, replyRows } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

export interface Parameter {
  vhost: string;
  component: string;
  name: string;
  value: object;
}

/** RabbitMQ keeps limits and operator policies as runtime parameters, and its definitions files carry them so. */
export function parametersFrom(vhost: string, operatorPolicies: ApiPolicy[], limits: object): Parameter[] {
  return [
    ...operatorPolicies.map(({ vhost, name, ...value }) => ({ vhost, component: 'operator_policy', name, value })),
    ...(hasLimits(limits) ? [{ vhost, component: 'vhost-limits', name: 'limits', value: limits }] : []),
  ];
}

export function parametersOf(vhost: Vhost): Parameter[] {
  return parametersFrom(vhost.name, policiesOf(vhost, 'operator-policy'), vhost.options.limits);
}

/** The other components belong to plugins that Warren does not have. Tools list them anyway, and must get an answer. */
export function addParameterRoutes(routes: Routes, { broker }: Services): void {
  function matching(c: Call): Parameter[] {
    const component = c.req.param('component');
    return vhostsOf(c, broker)
      .flatMap(parametersOf)
      .filter((parameter) => parameter.component === (component ?? parameter.component));
  }

  routes.on(['GET /parameters', 'GET /parameters/:component', 'GET /parameters/:component/:vhost'], (c) =>
    replyRows(c, matching(c)),
  );

  const named = (c: Call): Parameter | undefined => matching(c).find(({ name }) => name === param(c, 'name'));
  routes.on('GET /parameters/:component/:vhost/:name', (c) => replyOne(c, found(named(c)), (parameter) => parameter));

  routes.on('PUT /parameters/:component/:vhost/:name', (c, { body: { value } }) => {
    const [vhost, component, name] = [vhostOf(c, broker), param(c, 'component'), param(c, 'name')];
    const isNew = !named(c);
    if (component === 'operator_policy') {
      vhost.policies.put('operator-policy', policyFrom(name, parseInput(policyRequestSchema, value)));
    } else if (component === 'vhost-limits' && name === 'limits') {
      broker.putVhost(vhost.name, { limits: checkLimits(VHOST_LIMITS, parseInput(limitsSchema, value)) });
    } else {
      throw new ApiError(
        400,
        "Warren has no shovels, federation or other plugins. Its only parameters are operator_policy, and vhost-limits named 'limits'.",
      );
    }
    return replyDone(c, broker, isNew);
  });

  routes.on('DELETE /parameters/:component/:vhost/:name', (c) => {
    const { component, name, vhost } = found(named(c));
    if (component === 'vhost-limits') broker.putVhost(vhost, { limits: {} });
    else vhostOf(c, broker).policies.delete('operator-policy', name);
    return replyDone(c, broker);
  });
}
