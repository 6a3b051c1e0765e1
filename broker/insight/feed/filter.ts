import type { FeedEvent, Snapshot } from '../../contract/index.ts';
import type { User } from '../../core/index.ts';
import { clientAsSeenBy, mayRead, mayReadMessage, maySeeFinding, seesEverything } from '../access.ts';
import type { Scope } from '../scope.ts';

export function snapshotFor(user: User, { vhost }: Scope, snapshot: Snapshot): Snapshot {
  if (seesEverything(user, vhost.name)) return snapshot;
  return {
    ...snapshot,
    clients: snapshot.clients.map((client) => clientAsSeenBy(user, client)),
    queues: snapshot.queues.map((queue) =>
      mayRead(user, vhost.name, 'queue', queue.name) ? queue : { ...queue, messages: [] },
    ),
    findings: snapshot.findings.filter((finding) => maySeeFinding(user, finding)),
  };
}

/** Leaves out the messages and findings that a user may not read. The counts stay exact. */
export function eventsFor(user: User, { vhost, history }: Scope, events: FeedEvent[]): FeedEvent[] {
  if (seesEverything(user, vhost.name)) return events;
  return events.flatMap((event): FeedEvent[] => {
    if (event.type === 'client') return [{ ...event, client: clientAsSeenBy(user, event.client) }];
    if (event.type === 'finding') return maySeeFinding(user, event.finding) ? [event] : [];
    if (!('message' in event)) return [event];
    const record = history.records.get(event.message);
    if (record) return mayReadMessage(user, vhost.name, record) ? [event] : [];
    return 'queue' in event && mayRead(user, vhost.name, 'queue', event.queue) ? [event] : [];
  });
}
