import type { z } from 'zod';
import { type ApiPolicy, policyRequestSchema, type PolicySubject } from '../../contract/index.ts';
import { checkShortText, type Policy, type PolicyKind, type Vhost } from '../../core/index.ts';
import { param, vhostOf, vhostsOf } from '../access.ts';
import { found } from '../replies/errors.ts';
import { byName } from '../replies/order.ts';
import { replyDone, replyOne, replyRows } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

export function policyView(vhost: Vhost, { name, pattern, applyTo, definition, priority }: Policy): ApiPolicy {
  return { vhost: vhost.name, name, pattern, 'apply-to': applyTo, definition, priority };
}

export function policiesOf(vhost: Vhost, kind: PolicyKind): ApiPolicy[] {
  return byName(vhost.policies.of(kind).values()).map((policy) => policyView(vhost, policy));
}

export function policyFrom(name: string, request: z.output<typeof policyRequestSchema>): Policy {
  checkShortText('policy name', name);
  const { pattern, definition, priority } = request;
  return { name, pattern, applyTo: request['apply-to'], definition: definition as Policy['definition'], priority };
}

export function addPolicyRoutes(routes: Routes, { broker }: Services): void {
  const policyOf = (c: Call, kind: PolicyKind): Policy =>
    found(vhostOf(c, broker).policies.of(kind).get(param(c, 'name')));

  for (const [kind, root] of [
    ['policy', 'policies'],
    ['operator-policy', 'operator-policies'],
  ] as const) {
    routes.on([`GET /${root}`, `GET /${root}/:vhost`], (c) => {
      const policies = vhostsOf(c, broker).flatMap((vhost) => policiesOf(vhost, kind));
      return replyRows(c, policies);
    });
    routes.on(`GET /${root}/:vhost/:name`, (c) =>
      replyOne(c, policyOf(c, kind), (policy) => policyView(vhostOf(c, broker), policy)),
    );

    routes.on(`PUT /${root}/:vhost/:name`, (c, { body }) => {
      const policy = policyFrom(param(c, 'name'), body);
      const { policies } = vhostOf(c, broker);
      const isNew = !policies.of(kind).has(policy.name);
      policies.put(kind, policy);
      return replyDone(c, broker, isNew);
    });

    routes.on(`DELETE /${root}/:vhost/:name`, (c) => {
      vhostOf(c, broker).policies.delete(kind, policyOf(c, kind).name);
      return replyDone(c, broker);
    });
  }

  routes.on('GET /policies/:vhost/:name/subjects', (c) => {
    const { queues, exchanges } = vhostOf(c, broker);
    const governing = policyOf(c, 'policy').name;
    const governed = [...queues.values(), ...exchanges.values()].filter(({ policy }) => policy.name === governing);
    const subjects = byName(governed).map(({ kind, name }): PolicySubject => ({ kind, name }));
    return replyRows(c, subjects);
  });
}
