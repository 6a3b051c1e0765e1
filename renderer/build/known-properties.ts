import { t } from '../i18n/index.ts';
import type { KnownField } from '../ui/index.ts';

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

/** The message properties that a form offers. */
export function knownProperties(): KnownField[] {
  return (Object.keys(TYPES) as (keyof typeof TYPES)[]).map((name) => ({
    name,
    type: TYPES[name],
    help: t(`build.properties.${name}`),
  }));
}
