import {
  ApiError,
  KEPT_BODY_BYTES,
  parseInput,
  propertiesSchema,
  PROPERTY_NAMES,
  type RepublishRequest,
} from '../../contract/index.ts';
import { propertiesFromJson, publishOnce, type User, type Vhost } from '../../core/index.ts';
import { EMPTY_TABLE, type Field, narrowed, type Properties, type Table, tableFromJson } from '../../fields/index.ts';
import type { MessageRecord } from './record.ts';

/** JSON does not say how wide an integer is, and a consumer may cast it. So it stays as wide as it was, if it fits. */
function withWidths(edited: Field, original: Field | undefined): Field {
  if (edited.type === 'F' && original?.type === 'F')
    return { type: 'F', value: tableWithWidths(edited.value, original.value) };
  if (edited.type === 'A' && original?.type === 'A')
    return { type: 'A', value: edited.value.map((item, index) => withWidths(item, original.value[index])) };
  return (edited.type === 'l' && original && narrowed(edited.value, original.type)) || edited;
}

/** The entries also keep their order, which a JSON object changes for names that are numbers. */
function tableWithWidths(edited: Table, original: Table = EMPTY_TABLE): Table {
  const names = [...new Set([...original.keys(), ...edited.keys()])].filter((name) => edited.has(name));
  return new Map(names.map((name) => [name, withWidths(edited.get(name) as Field, original.get(name))]));
}

/** RabbitMQ's own route drops a property that it does not know. This one names it. */
function editedProperties(json: object): Properties {
  const unknown = Object.keys(json).find((name) => !PROPERTY_NAMES.includes(name));
  if (unknown !== undefined)
    throw new ApiError(400, `'${unknown}' is not a property; the properties are ${PROPERTY_NAMES.join(', ')}`);
  return propertiesFromJson(parseInput(propertiesSchema, json));
}

/** Publishes a traced message again, as this user and with their edits. */
export async function republish(
  vhost: Vhost,
  user: User,
  { message, summary, at }: MessageRecord,
  edits: RepublishRequest,
): Promise<{ id: number | null; routed: boolean }> {
  if (edits.at !== undefined && edits.at !== at)
    throw new ApiError(404, `message ${summary.id} of that time is not in the history`);
  if (!edits.body && summary.size > KEPT_BODY_BYTES) {
    throw new ApiError(409, `only the first ${KEPT_BODY_BYTES} bytes of this body were kept, so give a body to send`);
  }
  const { headers: original, ...others } = message.properties;
  const properties = {
    ...(edits.properties ? editedProperties(edits.properties) : others),
    headers: edits.headers ? tableWithWidths(tableFromJson(edits.headers), original) : original,
  };
  const body = edits.body ? Buffer.from(edits.body.data, edits.body.encoding) : message.body;
  const { exchange = summary.exchange, routingKey = message.rawRoutingKey } = edits;
  const { traceId, routed } = await publishOnce(vhost, { user }, exchange, routingKey, properties, body);
  return { id: traceId || null, routed };
}
