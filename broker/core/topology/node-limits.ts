import { Refusal, type RefusalFacts } from '../../fields/index.ts';
import { describe, type Resource } from '../access/names.ts';
import type { BrokerNode } from './vhost.ts';

/** `key` is the setting of the configuration file that refuses. */
export const limitedBy = (key: string, limit: number): RefusalFacts => ({
  rule: 'configured-limit',
  argument: key,
  value: limit,
});

/** Throws if the broker may not have this vhost as well as its own and `planned` more. */
export function checkRoomForVhost({ settings: { maxVhosts }, vhosts }: BrokerNode, name: string, planned = 0): void {
  if (vhosts.size + planned < maxVhosts) return;
  const text = `cannot create vhost '${name}': vhost limit of ${maxVhosts} is reached`;
  throw new Refusal('PRECONDITION_FAILED', text, limitedBy('vhost_max', maxVhosts));
}

/** Throws if all vhosts together may not have this queue or exchange as well as their own and `planned` more. */
export function checkRoomFor({ settings, vhosts }: BrokerNode, resource: Resource, planned = 0): void {
  const { kind, name } = resource;
  const limit = kind === 'queue' ? settings.maxQueues : settings.maxExchanges;
  if (limit === Infinity) return;
  let count = planned;
  for (const { queues, exchanges } of vhosts.values()) count += (kind === 'queue' ? queues : exchanges).size;
  if (count < limit) return;
  const text =
    kind === 'queue'
      ? `cannot declare queue '${name}': queue limit in cluster (${limit}) is reached`
      : `cannot declare ${describe(resource)}: exchange limit of ${limit} is reached`;
  throw new Refusal('PRECONDITION_FAILED', text, limitedBy(`cluster_${kind}_limit`, limit));
}

export function checkTypeEnabled({ settings }: BrokerNode, resource: Resource, type: string): void {
  if (!settings.disabledTypes.includes(type)) return;
  const { kind, name } = resource;
  const key = `${kind}_types.${type.replace(/^x-/, '').replaceAll('-', '_')}.enabled`;
  const facts = { rule: 'disabled-type', kind, name, argument: key, value: type } as const;
  if (kind === 'exchange')
    throw new Refusal('PRECONDITION_FAILED', `${type} exchange is disabled by configuration`, facts);
  const what = `a queue '${describe(resource)}' of type 'rabbit_${type}_queue' on node '${settings.nodeName}'`;
  throw new Refusal('INTERNAL_ERROR', `Cannot declare ${what}: the corresponding feature flag is disabled`, facts);
}
