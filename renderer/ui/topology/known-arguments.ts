import { type ArgumentOwner, ARGUMENTS, suitsType } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import type { KnownField } from '../index.ts';

/** The forms offer these, in this order. The broker has the last word on their values. */
const OFFERED = [
  'x-message-ttl',
  'x-expires',
  'x-max-length',
  'x-max-length-bytes',
  'x-overflow',
  'x-dead-letter-exchange',
  'x-dead-letter-routing-key',
  'x-dead-letter-strategy',
  'x-max-priority',
  'x-single-active-consumer',
  'x-delivery-limit',
  'x-consumer-timeout',
  'x-delayed-retry-type',
  'x-delayed-retry-min',
  'x-delayed-retry-max',
  'x-max-age',
  'alternate-exchange',
  'x-delayed-type',
  'hash-header',
  'hash-property',
  'x-match',
] as const;

/** Gives the arguments that suit any of these types, with their help in the user's language. */
export function knownFields(owner: ArgumentOwner, ...types: string[]): KnownField[] {
  return OFFERED.flatMap((name): KnownField[] => {
    const known = ARGUMENTS[owner].get(name);
    if (!known || !types.some((type) => suitsType(owner, name, type))) return [];
    const { type, unit, choices } = known;
    const valueType = type === 'integer' ? 'number' : type === 'boolean' ? type : 'string';
    return [
      { name, type: valueType, help: t(`build.arguments.${name}`), unit: unit && t(`build.units.${unit}`), choices },
    ];
  });
}
