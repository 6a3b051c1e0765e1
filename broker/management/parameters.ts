import { ApiError } from '../contract/index.ts';
import type { Vhost } from '../core/index.ts';
import { only, param, vhostsOf } from './access.ts';
import { found } from './errors.ts';
import { hasLimits } from './limits.ts';
import { policiesOf } from './policies.ts';
import { replyOne, replyRows } from './reply.ts';
import type { Call, Routes, Services } from './services.ts';

export interface Parameter {
  vhost: string;
  component: string;
  name: string;
  value: object;
}

/** RabbitMQ keeps limits and operator policies as runtime parameters, and its definitions files carry them so. */
export function parametersOf(vhost: Vhost): Parameter[] {
  const { limits } = vhost.options;
  return [
    ...policiesOf(vhost, 'operator-policy').map(({ vhost, name, ...value }) => ({
      vhost,
      component: 'operator_policy',
      name,
      value,
    })),
    ...(hasLimits(limits) ? [{ vhost: vhost.name, component: 'vhost-limits', name: 'limits', value: limits }] : []),
  ];
}

/** The other components belong to plugins that Warren does not have. Tools list them anyway, and must get an answer. */
export function addParameterRoutes(routes: Routes, { broker }: Services): void {
  const policymakers = only('policymaker');

  function matching(c: Call): Parameter[] {
    const component = c.req.param('component');
    return vhostsOf(c, broker)
      .flatMap(parametersOf)
      .filter((parameter) => parameter.component === (component ?? parameter.component));
  }

  routes.on('GET', ['/parameters', '/parameters/:component', '/parameters/:component/:vhost'], policymakers, (c) =>
    replyRows(c, matching(c)),
  );
  routes.get('/parameters/:component/:vhost/:name', policymakers, (c) =>
    replyOne(c, found(matching(c).find(({ name }) => name === param(c, 'name'))), (parameter) => parameter),
  );
  routes.put('/parameters/:component/:vhost/:name', policymakers, () => {
    throw new ApiError(
      400,
      'Warren has no shovels, federation or other runtime parameters. Limits and operator policies have paths of their own.',
    );
  });
  routes.get('/global-parameters', policymakers, (c) => replyRows(c, []));
}
