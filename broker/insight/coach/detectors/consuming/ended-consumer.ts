import type { ClientRef, Queue } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import type { Case, Report } from '../../findings.ts';

/** A client that closes this soon after its queue was deleted was leaving anyway, as a test does when it cleans up. */
const LEAVING_MS = 1000;

const isRecent = ({ finding }: Case): boolean => Date.now() - finding.lastAt < LEAVING_MS;

/** The broker ends a consumer, whose program may well go on waiting: its queue was deleted, or its right taken away. */
export const endedConsumer: Detector = ({ findings, profiles }) => {
  const ended = new WeakMap<Queue, Set<ClientRef>>();
  const deletions = new WeakMap<ClientRef, Set<Case>>();

  function report({ vhost, name }: Queue, client: ClientRef, what: Pick<Report, 'code' | 'facts'>): Case | undefined {
    const profile = profiles.of(client);
    // A built-in consumer comes back unasked, and an MQTT client loses its connection rather than wait.
    if (profile.view.actor !== null || client.clientId !== undefined) return undefined;
    return findings.report({
      ...what,
      vhost,
      queue: name,
      client: profile,
      // It has noticed, and is consuming again.
      isOver: (now) =>
        [...(now?.queues.get(name)?.consumers ?? [])].some(
          ({ session }) => profiles.of(session.client).program === profile.program,
        ),
    });
  }

  return {
    consumerRemoved({ queue, session: { client } }, cause) {
      if (cause === 'revoked') report(queue, client, { code: 'consumer-revoked', facts: { user: client.user?.name } });
      else if (queue.deleted) ended.set(queue, (ended.get(queue) ?? new Set<ClientRef>()).add(client));
    },
    queueRemoved(queue, cause, requester) {
      const deleter = profiles.behind(requester)?.view.name ?? 'HTTP API';
      for (const client of cause === 'deleted' ? (ended.get(queue) ?? []) : []) {
        // A client knows what it has deleted itself.
        if (client === requester.client) continue;
        const current = report(queue, client, { code: 'queue-deleted-under-consumer', facts: { deleter } });
        const recent = [...(deletions.get(client) ?? [])].filter(isRecent);
        if (current) deletions.set(client, new Set([...recent, current]));
      }
    },
    clientClosing(client, cause) {
      for (const current of cause === 'clean' ? (deletions.get(client) ?? []) : [])
        if (isRecent(current) && current.finding.count === 1) findings.withdraw(current);
    },
  };
};
