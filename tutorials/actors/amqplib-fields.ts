import { isTagged, type Json, type JsonTable, mapTable, readValue } from '#broker/contract';

/** The value that amqplib writes as this field. It cannot write text that is not UTF-8, which goes as bytes and matches the same. */
export function amqplibValue(json: Json): unknown {
  const { type, value } = readValue(json);
  switch (type) {
    case 'array':
      return value.map(amqplibValue);
    case 'table':
      return Object.hasOwn(value, '!') ? { '!': type, value: amqplibTable(value) } : amqplibTable(value);
    case 'bytes':
    case 'bytestring':
      return Buffer.from(value, 'base64');
    case 'decimal':
      return { '!': type, value: { places: value.scale, digits: value.digits } };
    case 'string':
    case 'boolean':
    case 'void':
      return value;
    default:
      if (!isTagged(json)) return json;
      return {
        '!': type,
        value: typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value,
      };
  }
}

export function amqplibTable(table: JsonTable): Record<string, unknown> {
  return mapTable(table, amqplibValue);
}
