import type { Diagnoses } from '../detector.ts';

export const protocolRefusals = {
  'channel-not-open': () => ({ code: 'channel-not-open' }),
  'channel-reopened': () => ({ code: 'channel-reopened' }),
  'unexpected-frame': ({ session }) => ({ code: 'unexpected-frame', variant: session ? undefined : 'no-channel' }),
  'frame-size': ({ error }) => ({
    code: 'frame-too-large',
    variant: error.facts.argument === 'body' ? 'body' : undefined,
  }),
  'malformed-frame': () => ({ code: 'malformed-frame' }),
  internal: () => ({ code: 'internal-error' }),
  'unexpected-method': ({ method }) => ({ code: 'unexpected-method', subject: method }),

  'not-implemented'({ method }) {
    const about = { code: 'not-implemented', subject: method } as const;
    if (method === 'channel.flow') return { ...about, variant: 'flow' };
    if (method?.startsWith('basic.recover')) return { ...about, variant: 'recover' };
    return method === 'basic.qos' ? about : undefined;
  },
} satisfies Diagnoses;
