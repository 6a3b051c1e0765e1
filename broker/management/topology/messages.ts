import { isUtf8 } from 'node:buffer';
import type { z } from 'zod';
import { ApiError, type ApiMessage, getRequestSchema, type GotMessage, KEPT_BODY_BYTES } from '../../contract/index.ts';
import {
  checkAccess,
  contentOf,
  type Requester,
  type Vhost,
  type Entry,
  propertiesFromJson,
  propertiesToJson,
  publishOnce,
  type Queue,
  readableQueue,
  settle,
  type Disposition,
} from '../../core/index.ts';
import { type Reason, Refusal } from '../../fields/index.ts';
import { actorOf, param, vhostOf } from '../access.ts';
import { exchangeName } from './exchanges.ts';
import { jsonArray, jsonResponse } from '../replies/json.ts';
import type { Routes, Services } from '../services.ts';

/** RabbitMQ's API publishes and gets on a channel, and quotes the code with which that closed. */
const CODES: Partial<Record<Reason, number>> = {
  ACCESS_REFUSED: 403,
  NOT_FOUND: 404,
  RESOURCE_LOCKED: 405,
  NOT_ALLOWED: 530,
  NOT_IMPLEMENTED: 540,
  INTERNAL_ERROR: 541,
};

type GetRequest = z.output<typeof getRequestSchema>;

/** One request takes at most this much. `message_count` in its last message says how many are left. */
const MAX_GET_MESSAGES = 10_000;
const MAX_GET_BYTES = 32 * 2 ** 20;

const PUBLISH_ROUTES = [
  'POST /exchanges/:vhost/:exchange/publish',
  'POST /exchanges/:vhost//publish',
  'POST /warren/exchanges/:vhost/:exchange/publish',
] as const;

const VERDICTS: Record<GetRequest['ackmode'], Disposition | undefined> = {
  ack_requeue_false: undefined,
  ack_requeue_true: 'requeue',
  reject_requeue_true: 'fail',
  reject_requeue_false: 'reject',
};

/** RabbitMQ does these two over a channel, and passes on that channel's refusal with its code. */
function asChannel<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new ApiError(
      error.reason === 'INTERNAL_ERROR' ? 503 : 400,
      `${CODES[error.reason] ?? 406} ${error.reason} - ${error.message}`,
      { cause: error },
    );
  }
}

function view(queue: Queue, entry: Entry, { encoding, truncate }: GetRequest): ApiMessage {
  const message = queue.outgoing(entry);
  const payload = message.bodyUpTo(truncate ?? Infinity);
  const isText = encoding === 'auto' && isUtf8(payload);
  return {
    payload_bytes: message.payloadSize,
    redelivered: entry.redelivered,
    exchange: message.exchange,
    routing_key: message.routingKey,
    message_count: queue.ready,
    properties: propertiesToJson(message.properties),
    payload: payload.toString(isText ? 'utf8' : 'base64'),
    payload_encoding: isText ? 'string' : 'base64',
  };
}

function studioView(queue: Queue, entry: Entry): GotMessage {
  const message = queue.outgoing(entry);
  return {
    id: entry.message.traceId || null,
    exchange: message.exchange,
    routingKey: message.routingKey,
    redelivered: entry.redelivered,
    ...contentOf(message.properties, message.bodyUpTo(KEPT_BODY_BYTES), message.payloadSize),
  };
}

function queueToGet(vhost: Vhost, actor: Requester, wanted: string): Queue {
  const { name } = vhost.queue(wanted);
  // Unlike a publish, a get without the permission is a 401.
  checkAccess(actor, 'read', { kind: 'queue', name, vhost });
  return asChannel(() => readableQueue(vhost, actor, name));
}

function take<View>(
  queue: Queue,
  request: Pick<GetRequest, 'count' | 'ackmode'>,
  viewOf: (entry: Entry) => View,
): View[] {
  const verdict = VERDICTS[request.ackmode];
  const entries: Entry[] = [];
  const messages: View[] = [];
  for (let bytes = 0; entries.length < Math.min(request.count, MAX_GET_MESSAGES) && bytes < MAX_GET_BYTES;) {
    const entry = queue.get(verdict === undefined);
    if (!entry) break;
    entries.push(entry);
    messages.push(viewOf(entry));
    bytes += entry.message.packedSize;
  }
  if (verdict) settle(entries, verdict);
  return messages;
}

export function addMessageRoutes(routes: Routes, { broker }: Services): void {
  routes.on(PUBLISH_ROUTES, async (c, { body }) => {
    const { routing_key: key, properties, payload, payload_encoding: encoding } = body;
    const vhost = vhostOf(c, broker);
    const bytes = Buffer.from(payload, encoding === 'base64' ? 'base64' : 'utf8');
    const { name } = vhost.exchange(exchangeName(c));
    const { routed } = await asChannel(() =>
      publishOnce(vhost, actorOf(c), name, key, propertiesFromJson(properties), bytes),
    );
    return { routed };
  });

  routes.on('POST /queues/:vhost/:queue/get', async (c, { body: request }) => {
    const queue = queueToGet(vhostOf(c, broker), actorOf(c), param(c, 'queue'));
    const messages = asChannel(() => take(queue, request, (entry) => view(queue, entry, request)));
    return jsonResponse(await jsonArray(messages, (message) => message));
  });

  routes.on('POST /warren/queues/:vhost/:queue/get', (c, { body: request }) => {
    const queue = queueToGet(vhostOf(c, broker), actorOf(c), param(c, 'queue'));
    return asChannel(() => take(queue, request, (entry) => studioView(queue, entry)));
  });
}
