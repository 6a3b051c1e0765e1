import type { BrowsedMessage, BrowsePage, QueuePart } from '../../contract/index.ts';
import {
  clientsIn,
  contentOf,
  type DelayLine,
  type Entry,
  type Message,
  owningVhost,
  type Queue,
  withDeliveryHeaders,
} from '../../core/index.ts';
import type { ClientProfiles } from '../clients.ts';
import { consumerIdOf, holderName } from '../history/tracer.ts';

const SHOWN_BODY_BYTES = 32 * 1024;
/** Waiting messages may have to be read back from disk, on the broker's thread. */
const MOST_BYTES_READ = 64 * 2 ** 20;

interface Range {
  offset: number;
  limit: number;
}

export function readyEntries(holder: Pick<Queue, 'browse'>, offset: number, limit: number): Entry[] {
  const entries: Entry[] = [];
  let bytes = 0;
  for (const entry of holder.browse(offset)) {
    bytes += entry.message.bodySize;
    if (entries.push(entry) === limit || bytes > MOST_BYTES_READ) break;
  }
  return entries;
}

function browsed({ redelivered, message: { traceId } }: Entry, message: Message): BrowsedMessage {
  return {
    id: traceId || null,
    exchange: message.exchange,
    routingKey: message.routingKey,
    redelivered,
    holder: null,
    dueAt: null,
    ...contentOf(message.properties, message.bodyUpTo(SHOWN_BODY_BYTES), message.payloadSize),
  };
}

export function browseQueue(queue: Queue, part: QueuePart, range: Range, profiles: ClientProfiles): BrowsePage {
  if (part === 'unacked') return browseUnacked(queue, range, profiles);
  const { offset, limit } = range;
  const [holder, total = 0] = part === 'ready' ? [queue, queue.ready] : [queue[part], queue[part]?.count];
  const entries = holder ? readyEntries(holder, offset, limit) : [];
  return { total, offset, messages: entries.map((entry) => browsed(entry, queue.outgoing(entry))) };
}

function* unackedEntries(queue: Queue): Generator<Entry> {
  // A cancelled consumer and `basic.get` hold messages too, so the queue's consumers would not lead to all of them.
  for (const client of clientsIn(owningVhost(queue))) {
    for (const session of client.sessions.values()) {
      for (const entry of session.deliveries.unacked) if (entry.queue === queue) yield entry;
    }
  }
}

function browseUnacked(queue: Queue, { offset, limit }: Range, profiles: ClientProfiles): BrowsePage {
  const messages: BrowsedMessage[] = [];
  let seen = 0;
  for (const entry of unackedEntries(queue)) {
    if (seen++ < offset) continue;
    const since = queue.vhost.clock.toWall(entry.deliveredAt);
    const holder = { consumer: consumerIdOf(queue, entry), clientName: holderName(profiles, entry), since };
    if (messages.push({ ...browsed(entry, queue.outgoing(entry)), holder }) === limit) break;
  }
  return { total: queue.unacked, offset, messages };
}

export function browseDelayed(line: DelayLine, { offset, limit }: Range): BrowsePage {
  const { clock } = line.exchange.vhost;
  const messages = readyEntries(line, offset, limit).map((entry) => ({
    ...browsed(entry, withDeliveryHeaders(entry.message)),
    dueAt: clock.toWall(entry.time),
  }));
  return { total: line.count, offset, messages };
}
