import { unlessRefused } from '../../fields/index.ts';
import { isReplyAddress } from '../access/names.ts';
import { isAllowed, isTopicAllowed, mayEnter } from '../access/permissions.ts';
import type { User } from '../access/users.ts';
import type { Consumer } from '../queue/consumer.ts';
import { type Binding, incomingOf } from '../topology/exchange.ts';
import { owningVhost } from '../topology/vhost.ts';
import type { Client } from './client.ts';

/** An exclusive queue is only its owner's way to read an exchange. Any other is read by its own permission. */
function maySubscribe(user: User, { source, destination, key }: Binding, client: Client): boolean {
  if (destination.kind === 'queue' && destination.owner && !isAllowed(user, 'read', source)) return false;
  return source.type !== 'topic' || isTopicAllowed(user, 'read', source, key, client);
}

/**
 * Cancels the consumers of a user who may no longer read their queue, or no longer use a key with which they bound
 * it. RabbitMQ lets them run on. No message, queue or binding goes, and what they hold can still be acked.
 */
function cancelRevokedConsumers(user: User, clients: Iterable<Client>): void {
  const revoked: Consumer[] = [];
  const forfeited = new Set<Binding>();
  for (const { sessions } of clients) {
    for (const session of sessions.values()) {
      for (const consumer of session.consumers.values()) {
        const { queue } = consumer;
        // A pattern that is too slow to match refuses too.
        const mayRead = unlessRefused(() =>
          isReplyAddress(queue.name) ? mayEnter(user, queue.vhost.name) : isAllowed(user, 'read', queue),
        );
        const lost = [...incomingOf(queue)].filter(
          (binding) =>
            binding.binders?.includes(user) && !unlessRefused(() => maySubscribe(user, binding, session.client)),
        );
        for (const binding of lost) forfeited.add(binding);
        if (!mayRead || lost.length > 0) revoked.push(consumer);
      }
    }
  }
  // A consumer that starts after this does not rely on the right that went.
  for (const binding of forfeited) binding.binders = binding.binders?.filter((other) => other !== user);
  for (const consumer of revoked) {
    // The hidden queue of a direct reply-to consumer is of no use without it.
    consumer.queue.unsubscribe(consumer, isReplyAddress(consumer.queue.name) ? 'broker' : 'revoked');
  }
  if (revoked[0])
    owningVhost(revoked[0].queue).broker.log.warn(
      { user: user.name, consumers: revoked.length },
      'Cancelled the consumers that relied on a permission that was taken away. RabbitMQ would let them run on',
    );
  // Dispatching comes last, so that what one would have got does not go to another that is about to be cancelled.
  for (const { queue } of revoked) if (!queue.deleted) queue.dispatch();
}

/** Makes a change to a user take effect at once on their open connections. */
export function enforceUser(user: User, isDeleted: boolean, all: Iterable<Client>): void {
  const own = (): Client[] => [...all].filter((client) => client.user === user);
  if (isDeleted) for (const client of own()) client.close(`user '${user.name}' is deleted`);
  const clients = own();
  // Their publishers remember what they were allowed.
  for (const { vhost } of clients) if (vhost) vhost.version++;
  cancelRevokedConsumers(user, clients);
}
