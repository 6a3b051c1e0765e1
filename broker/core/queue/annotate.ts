import { lookUp, numberOf, type Pair } from '../../fields/amqp10/index.ts';
import { withAnnotations } from '../message/amqp10.ts';
import { retryAt } from './delayed-retries.ts';
import { Entry } from './entry.ts';

/** Gives an unacked message the annotations of a `modified` outcome. As in RabbitMQ, only a quorum queue keeps them. */
export function annotate(entry: Entry, annotations: Pair[]): void {
  const { queue } = entry;
  if (queue?.type !== 'quorum' || queue.deleted || annotations.length === 0) return;
  retryAt(entry, numberOf(lookUp(annotations, 'x-opt-delivery-time')) ?? 0);
  const message = withAnnotations(entry.message, annotations);
  if (!message) return;
  if (entry.storeId !== 0) {
    const { messages, clock } = queue.vhost;
    const copy = new Entry(message);
    // The log has the new copy before it loses the old one, so a crash can double a message but not lose it.
    messages.append(copy, queue.ownerId, clock.toWall(entry.time));
    messages.remove(entry);
    entry.storeId = copy.storeId;
  }
  entry.release();
  entry.message = message;
}
