import { ApiError, type MessageEdits, parseInput, propertiesSchema, PROPERTY_NAMES } from '../../contract/index.ts';
import { EMPTY_TABLE, type Field, narrowed, type Properties, type Table, tableFromJson } from '../../fields/index.ts';
import { propertiesFromJson } from '../message/describe-message.ts';
import type { Message } from '../message/message.ts';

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

/** Whatever the edits leave out stays as it was, header types included. */
export function edited(message: Message, edits: MessageEdits): { properties: Properties; body: Buffer } {
  const { headers: original, ...others } = message.properties;
  const properties = {
    ...(edits.properties ? editedProperties(edits.properties) : others),
    headers: edits.headers ? tableWithWidths(tableFromJson(edits.headers), original) : original,
  };
  const body = edits.body ? Buffer.from(edits.body.data, edits.body.encoding) : message.body;
  return { properties, body };
}
