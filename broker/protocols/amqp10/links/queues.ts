import type { Queue } from '../../../core/index.ts';
import { composite } from '../codec/index.ts';

export const RESOURCE_DELETED = composite('error', { condition: 'amqp:resource-deleted' });

/** Clients learn from these which filters a link to the queue can have. */
export const capabilitiesOf = ({ type }: Queue): string[] | undefined =>
  type === 'stream' ? ['AMQP_FILTEX_PROP_V1_0', 'AMQP_FILTEX_SQL_V1_0'] : undefined;
