import { AmqpError } from '../protocol/index.ts';
import type { Broker } from './broker.ts';
import { describe, type Resource } from './names.ts';

const refusal = (text: string): AmqpError => new AmqpError('PRECONDITION_FAILED', text, { rule: 'request' });

/** Throws if the broker may not have this vhost as well as its own and `planned` more. */
export function checkRoomForVhost({ settings, vhosts }: Broker, name: string, planned = 0): void {
  if (vhosts.size + planned < settings.maxVhosts) return;
  throw refusal(`cannot create vhost '${name}': vhost limit of ${settings.maxVhosts} is reached`);
}

/** Throws if all vhosts together may not have this queue or exchange as well as their own and `planned` more. */
export function checkRoomFor({ settings, vhosts }: Broker, resource: Resource, planned = 0): void {
  const isQueue = resource.kind === 'queue';
  const limit = isQueue ? settings.maxQueues : settings.maxExchanges;
  if (limit === Infinity) return;
  let count = planned;
  for (const { queues, exchanges } of vhosts.values()) count += (isQueue ? queues : exchanges).size;
  if (count < limit) return;
  throw refusal(
    isQueue
      ? `cannot declare queue '${resource.name}': queue limit in cluster (${limit}) is reached`
      : `cannot declare ${describe(resource)}: exchange limit of ${limit} is reached`,
  );
}
