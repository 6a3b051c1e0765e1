import { ApiError, parseInput, propertiesSchema, type RepublishRequest } from '../../contract/index.ts';
import { propertiesFromJson, publishOnce, type User, type Vhost } from '../../core/index.ts';
import { fieldToJson, type Table, tableFromJson } from '../../protocol/index.ts';
import { KEPT_BODY_BYTES, type MessageRecord } from './record.ts';

/** JSON has fewer types than AMQP, so a header whose value was not edited keeps the field it had. */
function editedHeaders(original: Table | undefined, edited: Record<string, unknown>): Table {
  const headers = new Map(tableFromJson(edited));
  for (const [name, field] of original ?? []) {
    if (headers.has(name) && JSON.stringify(fieldToJson(field)) === JSON.stringify(edited[name]))
      headers.set(name, field);
  }
  return headers;
}

/** Publishes a traced message again, as this user and with their edits. */
export async function republish(
  vhost: Vhost,
  user: User,
  { message, summary }: MessageRecord,
  edits: RepublishRequest,
): Promise<{ id: number | null; routed: boolean }> {
  if (!edits.body && summary.size > KEPT_BODY_BYTES) {
    throw new ApiError(409, `only the first ${KEPT_BODY_BYTES} bytes of this body were kept, so give a body to send`);
  }
  const { headers: original, ...others } = message.properties;
  const properties = {
    ...(edits.properties ? propertiesFromJson(parseInput(propertiesSchema, edits.properties)) : others),
    headers: edits.headers ? editedHeaders(original, edits.headers) : original,
  };
  const body = edits.body ? Buffer.from(edits.body.data, edits.body.encoding) : message.body;
  const { exchange = summary.exchange, routingKey = summary.routingKey } = edits;
  const { traceId, routed } = await publishOnce(vhost, { user }, exchange, routingKey, properties, body);
  return { id: traceId || null, routed };
}
