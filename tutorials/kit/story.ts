import type { QueueView } from '#broker/contract';
import type { Missing } from '../contract/index.ts';
import type { Seen } from '../runner/seen.ts';
import type { EventOf, Trail } from '../runner/trail.ts';

/** A message that has been given back this often is said to loop. */
const LOOP_REQUEUES = 3;

/** Makes a reason that names a message, by the number on its tile and by its body, or its size if that is not text. */
export function about(trail: Trail, code: Missing['code'], facts: Missing['facts'] = {}): Missing {
  const { preview, size } = trail.summary;
  return { code, facts: { message: String(trail.id), body: preview ?? `${size} B`, ...facts } };
}

/** Lists the queues that hold the message now. `consumer` is null where it is ready. */
export function placesOf({ id }: Trail, { state }: Seen): { queue: QueueView; consumer: string | null }[] {
  return [...state.queues.values()].flatMap((queue) =>
    queue.messages.filter((held) => held.id === id).map(({ consumer }) => ({ queue, consumer })),
  );
}

function clientOf(trail: Trail, consumer: string): string {
  return trail.eventsOf('delivered').findLast((event) => event.consumer === consumer)?.clientName ?? '';
}

function endingOf(trail: Trail, event: EventOf, seen: Seen): Missing | undefined {
  if ('route' in event && event.route.queues.length === 0) {
    if (event.route.outcome === 'delayed') return about(trail, 'isDelayed');
    if (event.type === 'dead-lettered') return about(trail, 'deadLetterDropped', { queue: event.queue });
    return about(trail, 'wasUnroutable', { key: trail.summary.routingKey });
  }
  if (event.type === 'expired') return about(trail, 'hasExpired', { queue: event.queue });
  if (event.type === 'discarded')
    return about(trail, event.reason === 'delivery_limit' ? 'hitDeliveryLimit' : 'hitLengthLimit', {
      queue: event.queue,
    });
  if (event.type !== 'rejected' && event.type !== 'acked' && !(event.type === 'delivered' && event.autoAck))
    return seen.restarts.some((position) => position > event.position) ? about(trail, 'lostInRestart') : undefined;
  const facts = { queue: event.queue, client: clientOf(trail, event.consumer) };
  return about(trail, event.type === 'rejected' ? 'wasRejected' : 'wasTaken', facts);
}

/** Says where a message is, or else how it ended. */
export function storyOf(trail: Trail, seen: Seen): Missing {
  // A stream keeps a message that has been read, and then the reading is the news.
  const place = placesOf(trail, seen).find(({ queue }) => queue.type !== 'stream' || trail.deliveries.length === 0);
  if (place) {
    const queue = place.queue.name;
    const times = trail.eventsOf('requeued').filter((event) => event.queue === queue).length;
    if (times >= LOOP_REQUEUES) return about(trail, 'isLooping', { queue, times });
    if (place.consumer === null) return about(trail, 'isWaiting', { queue });
    return about(trail, 'isHeld', { queue, client: clientOf(trail, place.consumer) });
  }
  const last = trail.events.findLast(({ type }) => type !== 'confirmed') ?? trail.published;
  return endingOf(trail, last, seen) ?? about(trail, 'wasDeleted');
}
