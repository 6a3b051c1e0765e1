import type { ConnectionView, Queue } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';
import type { Report } from '../findings.ts';

/** The broker ends a consumer, whose program may well go on waiting: its queue was deleted, or its right taken away. */
export const endedConsumer: Detector = ({ findings, clients }) => {
  const ended = new WeakMap<Queue, Set<ConnectionView>>();

  function report({ vhost, name }: Queue, connection: ConnectionView, what: Pick<Report, 'code' | 'facts'>): void {
    const client = clients.of(connection);
    // A built-in consumer comes back unasked.
    if (client.view.actor !== null) return;
    findings.report({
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
        if (connection !== actor.connection)
          report(queue, connection, { code: 'queue-deleted-under-consumer', facts: { deleter } });
      }
    },
  };
};
