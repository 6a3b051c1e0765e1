import type { CrossingChange } from '../../contract/index.ts';
import { LONGEST_TTL_MS } from '../../contract/management/arguments.ts';
import { addSessionQueue, checkTopicAccess, Message, type Session, withExpiry } from '../../core/index.ts';
import { ByteWriter, textField } from '../../fields/index.ts';
import type { Will } from './codec/index.ts';
import type { Options } from './options.ts';
import { routingKeyOf, writeStoredForm } from './stored-form.ts';

/** The queue of a delayed will outlives the will's wait by this much, so that it cannot expire first. */
const EXPIRY_MARGIN_MS = 1000;
const LONGEST_DELAY_SECONDS = LONGEST_TTL_MS / 1000;

export const willQueueOf = (clientId: string): string => `mqtt-will-${clientId}`;

function compose(
  session: Session,
  will: Will,
  options: Options,
  [exchange, key]: [string, string],
  delayMs = 0,
): Message {
  const { payload, retain, qos, properties: content } = will;
  const front = new ByteWriter();
  front.shortText(exchange);
  front.shortText(key);
  const addressSize = front.length;
  const flags = writeStoredForm(front, { isQos1: qos > 0, retain, content, delayMs }, options);
  const message = Message.assemble(session.client.broker.pool, front, addressSize, payload, 0, payload.length);
  message.flags = flags;
  session.publisher.aim(exchange, key);
  return message;
}

/** As in RabbitMQ, the will waits in a queue of its own, which dead-letters it unless the client comes back first. */
function postpone(session: Session, will: Will, options: Options, key: string, delayMs: number): void {
  const { vhost, publisher, publishing, client } = session;
  const name = willQueueOf(client.clientId as string);
  const deadLetters = new Map([
    ['x-dead-letter-exchange', textField(options.exchange)],
    ['x-dead-letter-routing-key', textField(key)],
  ]);
  checkTopicAccess(publisher.requester, 'write', vhost.exchange(options.exchange), key);
  if (!vhost.queues.has(name))
    addSessionQueue(vhost, publisher.requester, {
      name,
      arguments: withExpiry(deadLetters, delayMs + EXPIRY_MARGIN_MS),
    });
  // It must outlast a restart, and so has QoS 1 from here on.
  const message = compose(session, { ...will, qos: 1 }, options, ['', name], delayMs);
  publishing.publish(message.rewritten({ ...message.envelope, expiration: String(delayMs) }), false, false);
}

/** Publishes the will of a client whose session has just closed, now or after its delay. */
export function publishWill(session: Session, will: Will, options: Options, sessionExpirySeconds: number): void {
  const key = routingKeyOf(will.topic, options);
  const delayMs = Math.min(will.properties.willDelay ?? 0, sessionExpirySeconds, LONGEST_DELAY_SECONDS) * 1000;
  if (delayMs > 0) return postpone(session, will, options, key, delayMs);
  const message = compose(session, will, options, [options.exchange, key]);
  if (will.retain && options.retained) session.publishing.publishRetained(message, false, false, options.retained);
  else session.publishing.publish(message, false, false);
}

export const willChanges = ({ topic }: Will, { routingKey }: Message): CrossingChange[] => [
  { field: 'Will Topic', value: topic, becomes: 'routing_key', newValue: routingKey },
];
