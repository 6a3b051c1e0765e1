import type { Diagnoses } from '../detector.ts';

export const protocolRefusals = {
  'channel-not-open': () => ({ code: 'channel-not-open' }),
  'channel-reopened': () => ({ code: 'channel-reopened' }),
  'unexpected-frame': ({ channel }) => ({ code: 'unexpected-frame', variant: channel ? undefined : 'no-channel' }),
  'frame-size': ({ error }) => ({
    code: 'frame-too-large',
    variant: error.facts.argument === 'body' ? 'body' : undefined,
  }),
  'malformed-frame': () => ({ code: 'malformed-frame' }),
  internal: () => ({ code: 'internal-error' }),
  // The coach is not shown a method that holds a password, so it could not name that one.
  'unexpected-method': ({ method }) => method && { code: 'unexpected-method', subject: method.name },

  'not-implemented'({ method }) {
    const about = { code: 'not-implemented', subject: method?.name } as const;
    if (method?.name === 'channel.flow') return { ...about, variant: 'flow' };
    if (method?.name.startsWith('basic.recover')) return { ...about, variant: 'recover' };
    return method?.name === 'basic.qos' ? about : undefined;
  },
} satisfies Diagnoses;
