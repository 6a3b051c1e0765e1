import type { Queue, Session } from '../../../core/index.ts';
import { array, described, list, symbol } from '../../../fields/amqp10/index.ts';
import { EMPTY_TABLE } from '../../../fields/index.ts';
import type { Fields } from '../codec/index.ts';
import { queueAddress } from './addresses.ts';

export const TEMPORARY_QUEUE = 'temporary-queue';
export const VOLATILE_QUEUE = 'rabbitmq:volatile-queue';

/** With longer names than this together, the queue's own could pass its limit. */
const MOST_NAMING_BYTES = 150;

/** Declares the exclusive queue of a link that asked the broker to make one. */
export function declareDynamicQueue(session: Session, linkName: string): Queue {
  const names = `${session.client.terms.containerId ?? ''}-${linkName}`;
  const namePrefix = Buffer.byteLength(names) <= MOST_NAMING_BYTES ? `amq.dyn-${names}-` : 'amq.dyn.gen-';
  const flags = { passive: false, durable: false, exclusive: true, autoDelete: false };
  return session.vhost.queue(
    session.declarations.declareQueue({ queue: '', namePrefix, ...flags, arguments: EMPTY_TABLE }),
  );
}

export function deleteDynamicQueue({ vhost, publisher }: Session, queue: Queue): void {
  vhost.topology.removeQueue(queue, 'owner-closed', publisher.requester);
}

/** The terminus that tells the client of its new queue. */
export function dynamicTerminus({ name }: Queue, capability: string): Fields<'target'> {
  return {
    address: queueAddress(name),
    durable: 0,
    expiryPolicy: 'link-detach',
    timeout: 0,
    dynamic: true,
    dynamicNodeProperties: [
      [symbol('lifetime-policy'), described('amqp:delete-on-close:list', list([]))],
      [symbol('supported-dist-modes'), array('symbol', [symbol('move')])],
    ],
    capabilities: [capability],
  };
}
