import type { Refused } from '../../../core/index.ts';
import type { Rule } from '../../../fields/index.ts';
import type { Diagnoses, Diagnosis } from '../detector.ts';
import { onceDeclared } from '../memory.ts';

/** The words for these say nothing that is true of AMQP alone. */
const SHARED: Rule[] = ['login', 'permission', 'pattern', 'not-found', 'vhost-down', 'connection-limit', 'internal'];

/** The protocol gives its client a code and no words, so the coach gives the words. */
function refusedRequest({ error, method }: Refused): Diagnosis {
  const { rule, argument, kind, name } = error.facts;
  const queue = kind === 'queue' ? name : undefined;
  const subject = `${rule} ${argument ?? ''} ${method ?? ''}`;
  return { code: 'stream-request-refused', queue, subject, facts: { reason: error.message } };
}

export const streamRefusals = {
  'stream-exists': () => null,
  'stream-declaration': refusedRequest,
  'stream-reference': refusedRequest,
  'stream-publisher': refusedRequest,
  'stream-login': refusedRequest,

  'no-stream'({ error: { facts }, method }) {
    // Clients ask for statistics to learn whether a stream is there, and delete one to be sure that it is not.
    if (method === 'StreamStats' || method?.startsWith('Delete')) return null;
    const { kind, name = '', value: type } = facts;
    if (kind === 'exchange')
      return { code: 'missing-stream', variant: 'super', exchange: name, isOver: onceDeclared(kind, name) };
    if (type === undefined) return { code: 'missing-stream', queue: name, isOver: onceDeclared('queue', name) };
    const isOver: Diagnosis['isOver'] = (vhost) => vhost?.queues.get(name)?.type !== type;
    return { code: 'missing-stream', variant: 'other-type', queue: name, facts: { type }, isOver };
  },

  'stream-subscription': (refused) =>
    refused.error.facts.argument === 'nameless'
      ? { code: 'nameless-active-consumer', queue: refused.error.facts.name }
      : refusedRequest(refused),

  'stream-frame': (refused) =>
    refused.error.facts.argument === 'size' && refused.session
      ? { code: 'stream-frame-too-large', facts: { limit: refused.error.facts.value } }
      : refusedRequest(refused),
} satisfies Diagnoses;

/** Explains a refusal of a stream client whose usual words speak of channels, methods or arguments with `x-`. */
export function inStreamWords(refused: Refused): Diagnosis | undefined {
  const { rule } = refused.error.facts;
  const isCovered = refused.client.protocol !== 'stream' || SHARED.includes(rule) || rule in streamRefusals;
  return isCovered ? undefined : refusedRequest(refused);
}
