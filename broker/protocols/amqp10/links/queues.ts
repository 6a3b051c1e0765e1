import type { Queue } from '../../../core/index.ts';
import { composite } from '../codec/index.ts';
import type { Link, LinkHost } from './link.ts';

const RESOURCE_DELETED = composite('error', { condition: 'amqp:resource-deleted' });
const AFTER_REPLY_MS = 2;

/** Clients learn from these which filters a link to the queue can have. */
export const capabilitiesOf = ({ type }: Queue): string[] | undefined =>
  type === 'stream' ? ['AMQP_FILTEX_PROP_V1_0', 'AMQP_FILTEX_SQL_V1_0'] : undefined;

/**
 * Ends a link whose queue has been deleted. As in RabbitMQ, that follows the reply to the deletion, or the Python
 * client would raise the link's error out of its own `delete_queue`.
 */
export function detachForDeletion(host: LinkHost, link: Link): void {
  const { broker } = host.session.vhost;
  const detach = (): void => {
    if (host.links[link.handle] === link) host.detach(link.handle, RESOURCE_DELETED);
  };
  // The deletion reaches the journal only after its queue has told the link.
  queueMicrotask(() => broker.store.definitions.synced(() => setTimeout(() => broker.guard(detach), AFTER_REPLY_MS)));
}
