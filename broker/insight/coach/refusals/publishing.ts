import { LONGEST_TTL_MS } from '../../../contract/management/arguments.ts';
import { REPLY_TO } from '../../../core/index.ts';
import type { Diagnoses } from '../detector.ts';

export const publishingRefusals = {
  'internal-exchange': ({ error }) => ({ code: 'internal-exchange', exchange: error.facts.name }),
  'extra-keys': () => ({ code: 'invalid-extra-keys' }),
  'user-id': ({ error }) => ({ code: 'wrong-user-id', facts: { userId: error.facts.value } }),
  'transaction-size': () => ({ code: 'transaction-too-large' }),
  'tx-refused': ({ error: { facts } }) => ({
    code: 'commit-refused',
    queue: facts.name,
    variant: facts.name === undefined ? undefined : 'queue-gone',
  }),
  'unfinished-messages': () => ({ code: 'unfinished-messages' }),
  immediate: () => ({ code: 'immediate-flag' }),

  expiration({ error: { facts } }) {
    const isTooLarge = /^\d+$/.test(String(facts.value)) && Number(facts.value) > LONGEST_TTL_MS;
    return { code: 'invalid-expiration', variant: isTooLarge ? 'too-large' : undefined };
  },

  'message-size': ({ error }, { broker }) => ({
    code: 'message-too-large',
    facts: { size: error.facts.value, limit: broker.settings.maxMessageSize },
  }),

  'channel-mode': ({ request }) => ({
    code: request?.action === 'confirm' || request?.action === 'begin' ? 'transaction-with-confirms' : 'no-transaction',
  }),

  'reply-to'({ request }) {
    const code = 'direct-reply-to';
    if (request?.action === 'subscribe' && request.queue === REPLY_TO)
      return { code, variant: request.noAck ? 'twice' : 'acks' };
    return request?.action === 'publish' ? { code } : { code, variant: 'not-a-queue' };
  },
} satisfies Diagnoses;
