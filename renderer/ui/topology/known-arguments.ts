import { argumentsFor, type KnownArgument } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import type { KnownField } from '../index.ts';

const FIELD_TYPES = {
  integer: 'number',
  boolean: 'boolean',
  text: 'string',
  choice: 'string',
  exchange: 'string',
  age: 'string',
} as const;

export function knownFields(on: KnownArgument['on'], type: string): KnownField[] {
  return argumentsFor(on, type)
    .filter(({ name }) => name !== 'x-queue-type')
    .map(({ name, type: valueType, unit, choices }) => ({
      name,
      type: FIELD_TYPES[valueType],
      help: t(`build.arguments.${name}`),
      unit: unit && t(`build.units.${unit}`),
      choices,
    }));
}
