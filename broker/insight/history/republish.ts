import { ApiError, type RepublishRequest } from '../../contract/index.ts';
import { publishOnce, type User, type Vhost } from '../../core/index.ts';
import { edited } from '../../core/triage/edited.ts';
import type { MessageRecord } from './record.ts';

/** Publishes a traced message again, as this user and with their edits. */
export async function republish(
  vhost: Vhost,
  user: User,
  { message, summary, at }: MessageRecord,
  edits: RepublishRequest,
): Promise<{ id: number | null; routed: boolean }> {
  if (edits.at !== undefined && edits.at !== at)
    throw new ApiError(404, `message ${summary.id} of that time is not in the history`);
  if (!edits.body && summary.size > message.payloadSize) {
    throw new ApiError(
      409,
      `only the first ${message.payloadSize} bytes of this body were kept, so give a body to send`,
    );
  }
  const { properties, body } = edited(message, edits);
  const { exchange = summary.exchange, routingKey = message.rawRoutingKey } = edits;
  const { traceId, routed } = await publishOnce(vhost, { user }, exchange, routingKey, properties, body);
  return { id: traceId || null, routed };
}
