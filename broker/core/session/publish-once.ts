import { ApiError } from '../../contract/request.ts';
import type { Properties, Text } from '../../fields/index.ts';
import { Publisher } from './publisher.ts';
import type { Vhost } from '../topology/vhost.ts';
import type { Requester } from '../queue/client-refs.ts';

/** Publishes for an HTTP request. It throws at once for what a session would refuse, and resolves as a confirm would come. */
export function publishOnce(
  vhost: Vhost,
  requester: Requester,
  exchange: string,
  routingKey: Text,
  properties: Properties,
  body: Buffer,
): Promise<{ routed: boolean; traceId: number }> {
  if (vhost.alarms.length > 0) throw new ApiError(503, `publishers are blocked: low on ${vhost.alarms.join(' and ')}`);
  const { refused, ...outcome } = new Publisher(vhost, requester).publish(exchange, routingKey, properties, body);
  if (refused) throw new ApiError(400, 'rejected Unable to publish message. Check queue limits.');
  return vhost.synced().then(() => outcome);
}
