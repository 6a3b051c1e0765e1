import type { Diagnoses } from '../detector.ts';

export const consumingRefusals = {
  'consumer-tag': () => ({ code: 'duplicate-consumer-tag' }),
  'stream-prefetch': ({ error }) => ({ code: 'stream-misused', queue: error.facts.name }),
  // It was told when the time ran out, which a client that can be cancelled hears of in another way.
  'consumer-timeout': () => null,

  'exclusive-consumer'({ client, error }, { profiles }) {
    const queue = client.vhost?.queues.get(error.facts.name ?? '');
    const [other] = queue?.consumers ?? [];
    const about = { code: 'exclusive-consumer', queue: queue?.name } as const;
    if (queue?.settings.singleActiveConsumer) return { ...about, variant: 'single-active' };
    return other && { ...about, facts: { owner: profiles.of(other.session.client).view.name } };
  },

  'unsupported-by-type'({ client, error, request }) {
    const { name: queue = '' } = error.facts;
    const isStream = client.vhost?.queues.get(queue)?.type === 'stream';
    const about = { code: 'stream-misused', queue } as const;
    if (request?.action === 'get')
      return isStream ? { ...about, variant: 'get', subject: 'get' } : { code: 'get-on-single-active', queue };
    if (request?.action === 'purge') return { ...about, variant: 'purge', subject: 'purge' };
    return isStream && request?.action === 'subscribe' ? about : undefined;
  },
} satisfies Diagnoses;
