import { type JsonTable, PROPERTY_NAMES } from '#broker/contract';
import { formatList, t } from '../../i18n/index.ts';
import { type FieldRow, type KnownField, toTable } from '../index.ts';

const TYPES = {
  content_type: 'string',
  delivery_mode: 'number',
  priority: 'number',
  expiration: 'string',
  message_id: 'string',
  correlation_id: 'string',
  reply_to: 'string',
  type: 'string',
} as const;

export function knownProperties(): KnownField[] {
  return (Object.keys(TYPES) as (keyof typeof TYPES)[]).map((name) => ({
    name,
    type: TYPES[name],
    help: t(`build.properties.${name}`),
  }));
}

const bare = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

/** RabbitMQ's publish route drops a property that it does not know, so such a name is refused here. */
export function toProperties(rows: readonly FieldRow[]): JsonTable {
  const properties = toTable(rows);
  const name = Object.keys(properties).find((given) => !PROPERTY_NAMES.includes(given));
  if (name === undefined) return properties;
  const meant = PROPERTY_NAMES.find((known) => bare(known) === bare(name));
  throw new Error(
    meant
      ? t('ui.fields.invalid.misspelt', { name, meant })
      : t('ui.fields.invalid.property', { name, names: formatList(PROPERTY_NAMES) }),
  );
}
