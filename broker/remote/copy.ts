import { apiPath, type CopyOmission } from '../contract/index.ts';
import { Pattern, type Vhost } from '../core/index.ts';
import { Refusal } from '../fields/index.ts';
import { limitsAnswer, parameterAnswer, policyAnswer } from './answers.ts';
import { onStatus } from './failures.ts';
import type { RabbitApi } from './rabbit-api.ts';
import type { Reading } from './reading.ts';

/** These have lists of their own, which take no more than the management tag. */
const LISTED_COMPONENTS = ['operator_policy', 'vhost-limits'];

export interface Original {
  definitions: object;
  /** The definitions lack these. */
  omissions: CopyOmission[];
}

function declarationOf(declared: Reading['queues' | 'exchanges'][number]): object {
  const { name, type, durable, auto_delete, arguments: args } = declared;
  return { name, type, durable, auto_delete, arguments: args };
}

function topologyOf({ exchanges, queues, bindings }: Reading): object {
  const exclusive = new Set(queues.filter((queue) => queue.exclusive).map(({ name }) => name));
  return {
    exchanges: exchanges
      .filter(({ name }) => name !== '' && !name.startsWith('amq.'))
      .map((exchange) => ({ ...declarationOf(exchange), internal: exchange.internal })),
    queues: queues.filter((queue) => !queue.exclusive).map(declarationOf),
    bindings: bindings.filter(
      ({ destination, destination_type: kind }) => kind !== 'queue' || !exclusive.has(destination),
    ),
  };
}

/** RabbitMQ's patterns are PCRE, which has syntax that JavaScript lacks. */
function isReadable(pattern: string): boolean {
  try {
    return new Pattern(pattern).source === pattern;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** The definitions are made from the lists, since RabbitMQ's own export takes an administrator. */
export async function readOriginal(api: RabbitApi, reading: Reading): Promise<Original> {
  const { name: vhost, description, tags, default_queue_type } = reading.vhost;
  const omissions = reading.queues
    .filter(({ exclusive }) => exclusive)
    .map(({ name }): CopyOmission => ({ kind: 'queue', name, why: 'exclusive' }));
  const unreadable =
    (kind: string) =>
    (error: unknown): never[] => {
      omissions.push({ kind, name: '*', why: 'not-readable' });
      return onStatus(401, [])(error);
    };
  async function policiesAt(path: string, kind: string): Promise<Reading['policies']> {
    const all = await api.list(apiPath(path, vhost), policyAnswer).catch(unreadable(kind));
    for (const { name, pattern } of all) if (!isReadable(pattern)) omissions.push({ kind, name, why: 'pattern' });
    return all.filter(({ pattern }) => isReadable(pattern));
  }
  const policies = await policiesAt('policies', 'policy');
  const operatorPolicies = await policiesAt('operator-policies', 'operator-policy');
  const limits = await api.list(apiPath('vhost-limits', vhost), limitsAnswer).catch(unreadable('vhost-limits'));
  // Their values hold other brokers' passwords, and are not asked for.
  const others = await api.list('parameters', parameterAnswer).catch(unreadable('shovel, federation-upstream'));
  for (const { vhost: owner, component: kind, name } of others)
    if (owner === vhost && !LISTED_COMPONENTS.includes(kind)) omissions.push({ kind, name, why: 'unsupported' });

  const parameters = [
    ...operatorPolicies.map(({ name, ...value }) => ({ component: 'operator_policy', name, value })),
    ...limits.map(({ value }) => ({ component: 'vhost-limits', name: 'limits', value })),
  ];
  const metadata = { description, tags, default_queue_type };
  return { definitions: { metadata, parameters, policies, ...topologyOf(reading) }, omissions };
}

/**
 * Finds what falls under another policy in the copy than on RabbitMQ. That happens where the winner there was left out,
 * and among policies of one priority, where RabbitMQ 3 goes by the order of its database.
 */
export function governedOtherwise({ queues, exchanges }: Reading, copy: Vhost): CopyOmission[] {
  const pairs = [
    ...queues.map((queue) => ({ original: queue, copied: copy.queues.get(queue.name) })),
    ...exchanges.map((exchange) => ({
      original: { ...exchange, operator_policy: undefined },
      copied: copy.exchanges.get(exchange.name),
    })),
  ];
  return pairs.flatMap(({ original: { name, policy, operator_policy }, copied }) => {
    if (!copied) return [];
    const winners = [
      [policy, copied.policy.name],
      [operator_policy, copied.policy.operatorName],
    ];
    // RabbitMQ names a queue's policy only once it has sampled the queue.
    return winners.flatMap(([there, here]): CopyOmission[] =>
      there && here && there !== here ? [{ kind: copied.kind, name, why: 'other-policy', keys: [there, here] }] : [],
    );
  });
}
