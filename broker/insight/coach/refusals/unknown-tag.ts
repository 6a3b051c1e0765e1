import type { Hint } from '../../../contract/index.ts';
import { type Entry, type Observer, type Queue, REPLY_TO, type Session, type SessionRef } from '../../../core/index.ts';
import type { Diagnose, Diagnosis } from '../detector.ts';

const MOST_TAGS = 256;

interface Ending {
  tag: number;
  queue: string;
  message: number;
  autoAck: boolean;
  at: number;
}

function heldElsewhere(session: Session, tag: number): Hint[] {
  for (const other of session.client.sessions.values()) {
    for (const { deliveryTag } of other === session ? [] : other.deliveries.unacked) {
      if (deliveryTag === tag) return [{ code: 'held-on-channel', facts: { channel: other.number } }];
    }
  }
  return [];
}

/** RabbitMQ answers three different mistakes with the same words, `unknown delivery tag`. */
export function unknownTags(): { diagnose: Diagnose; observer: Observer } {
  const endings = new WeakMap<SessionRef, Ending[]>();
  const autoAckGets = new WeakMap<SessionRef, string | undefined>();

  function remember({ session, deliveryTag: tag, message }: Entry, queue: Queue, autoAck: boolean): void {
    if (!session) return;
    let byTag = endings.get(session);
    if (!byTag) endings.set(session, (byTag = []));
    byTag[tag % MOST_TAGS] = {
      tag,
      queue: queue.name,
      message: message.traceId,
      autoAck,
      at: queue.vhost.clock.wall(),
    };
  }

  function diagnoseIssued(session: Session, tag: number): Diagnosis {
    const latest = endings.get(session)?.[tag % MOST_TAGS];
    const ending = latest?.tag === tag ? latest : undefined;
    const consumers = [...session.consumers.values()].filter(
      ({ queue }) => (ending?.queue ?? queue.name) === queue.name,
    );
    const polled = autoAckGets.get(session);
    const about = { queue: ending?.queue ?? consumers[0]?.queue.name ?? polled, message: ending?.message };
    // For a delivery that was not traced, the channel's consumers and gets are the only evidence.
    if (ending?.autoAck ?? ((consumers.length > 0 || polled !== undefined) && consumers.every(({ noAck }) => noAck))) {
      if (about.queue?.startsWith(REPLY_TO)) return { code: 'ack-with-auto-ack', variant: 'reply', facts: { tag } };
      const delivered = consumers.reduce((sum, { noAck, counts }) => sum + (noAck ? counts.delivered : 0), 0);
      return { code: 'ack-with-auto-ack', ...about, facts: { tag, delivered: delivered || 1 } };
    }
    const hints: Hint[] = ending ? [{ code: 'first-settled', facts: { settledAt: ending.at } }] : [];
    return { code: 'double-ack', ...about, facts: { tag }, hints: [...hints, ...heldElsewhere(session, tag)] };
  }

  const observer: Observer = {
    delivered(queue, entry, autoAck) {
      if (autoAck) remember(entry, queue, true);
    },
    settled: (queue, entry) => remember(entry, queue, false),
    requested(session, request) {
      if (request.action === 'get') autoAckGets.set(session, request.noAck ? request.queue : undefined);
    },
  };

  const diagnose: Diagnose = ({ session, error }) => {
    if (!session) return undefined;
    const tag = Number(error.facts.value);
    if (tag >= 1 && tag <= session.deliveries.lastTag) return diagnoseIssued(session, tag);
    return { code: 'ack-on-wrong-channel', facts: { tag }, hints: heldElsewhere(session, tag) };
  };
  return { diagnose, observer };
}
