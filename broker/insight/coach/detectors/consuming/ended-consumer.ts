import type { ConnectionView, Queue } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import type { Case, Report } from '../../findings.ts';

/** A client that closes this soon after its queue was deleted was leaving anyway, as a test does when it cleans up. */
const LEAVING_MS = 1000;

const isRecent = ({ finding }: Case): boolean => Date.now() - finding.lastAt < LEAVING_MS;

/** The broker ends a consumer, whose program may well go on waiting: its queue was deleted, or its right taken away. */
export const endedConsumer: Detector = ({ findings, clients }) => {
  const ended = new WeakMap<Queue, Set<ConnectionView>>();
  const deletions = new WeakMap<ConnectionView, Set<Case>>();

  function report(
    { vhost, name }: Queue,
    connection: ConnectionView,
    what: Pick<Report, 'code' | 'facts'>,
  ): Case | undefined {
    const client = clients.of(connection);
    // A built-in consumer comes back unasked.
    if (client.view.actor !== null) return undefined;
    return findings.report({
      ...what,
      vhost,
      queue: name,
      client,
      // It has noticed, and is consuming again.
      isOver: (now) =>
        [...(now?.queues.get(name)?.consumers ?? [])].some(
          ({ channel }) => clients.of(channel.connection).program === client.program,
        ),
    });
  }

  return {
    consumerRemoved({ queue, channel: { connection } }, cause) {
      if (cause === 'revoked')
        report(queue, connection, { code: 'consumer-revoked', facts: { user: connection.user?.name } });
      else if (queue.deleted) ended.set(queue, (ended.get(queue) ?? new Set<ConnectionView>()).add(connection));
    },
    queueRemoved(queue, cause, actor) {
      const deleter = clients.behind(actor)?.view.name ?? 'HTTP API';
      for (const connection of cause === 'deleted' ? (ended.get(queue) ?? []) : []) {
        // A client knows what it has deleted itself.
        if (connection === actor.connection) continue;
        const current = report(queue, connection, { code: 'queue-deleted-under-consumer', facts: { deleter } });
        const recent = [...(deletions.get(connection) ?? [])].filter(isRecent);
        if (current) deletions.set(connection, new Set([...recent, current]));
      }
    },
    connectionClosing(connection, cause) {
      for (const current of cause === 'clean' ? (deletions.get(connection) ?? []) : [])
        if (isRecent(current) && current.finding.count === 1) findings.withdraw(current);
    },
  };
};
