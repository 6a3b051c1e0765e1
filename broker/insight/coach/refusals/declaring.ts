import { EXCHANGE_TYPES } from '../../../contract/management/arguments.ts';
import type { Refusal } from '../../../fields/index.ts';
import type { Diagnoses } from '../detector.ts';
import { didYouMean } from '../memory.ts';

export function objectOf({ facts: { kind, name } }: Refusal): { queue?: string; exchange?: string } {
  return kind === 'queue' || kind === 'exchange' ? { [kind]: name } : {};
}

export const declaringRefusals = {
  'default-exchange': () => ({ code: 'default-exchange' }),
  'no-last-queue': () => ({ code: 'empty-queue-name' }),
  'configured-limit': ({ error }) => ({ code: 'configured-limit', subject: error.facts.argument }),
  'disabled-type': ({ error }) => ({ code: 'disabled-type', subject: error.facts.argument }),
  'queue-limit': ({ error }) => ({ code: 'queue-limit', facts: { limit: error.facts.value } }),

  'reserved-name'({ error, request }) {
    const variant = request?.action === 'delete-exchange' ? 'delete' : 'exchange';
    return { code: 'reserved-name', variant: error.facts.kind === 'queue' ? undefined : variant, ...objectOf(error) };
  },

  'exchange-type'({ error, request }) {
    const type = String(error.facts.value);
    return {
      code: 'unknown-exchange-type',
      exchange: request?.action === 'declare-exchange' ? request.exchange : undefined,
      facts: { type, choices: EXCHANGE_TYPES.join(', ') },
      // A type that another plugin provides is no slip of the finger, however like one of these it looks.
      hints: didYouMean(
        type,
        EXCHANGE_TYPES.filter((known) => !known.startsWith('x-') || known.includes(type.toLowerCase())),
      ),
    };
  },

  'conditional-delete'({ client, error, request }) {
    const about = { code: 'delete-refused', ...objectOf(error) } as const;
    const queue = client.vhost?.queues.get(about.queue ?? '');
    if (!queue || request?.action !== 'delete-queue') return { ...about, variant: 'bound' };
    if (queue.type === 'quorum') return { ...about, variant: 'quorum' };
    return request.ifEmpty && queue.ready > 0 ? about : { ...about, variant: 'in-use' };
  },
} satisfies Diagnoses;
