import { EXCHANGE_TYPES } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';
import { didYouMean } from '../memory.ts';

/** Refusals whose rule says all there is to know. */
export const plainRefusals: Detector = () => ({
  diagnose({ error: { facts }, method }) {
    const { kind, name = '', value = '' } = facts ?? {};
    const object = kind === 'queue' || kind === 'exchange' ? { [kind]: name } : {};
    switch (facts?.rule) {
      case 'default-exchange':
        return { code: 'default-exchange' };
      case 'reserved-name':
        return { code: 'reserved-name', ...object, facts: { name } };
      case 'exchange-type': {
        const exchange = method?.name === 'exchange.declare' ? method.exchange : '';
        return {
          code: 'unknown-exchange-type',
          exchange,
          facts: { type: value },
          hints: didYouMean(String(value), EXCHANGE_TYPES),
        };
      }
      case 'channel-mode':
        return method?.name.endsWith('.select') ? { code: 'transaction-with-confirms' } : undefined;
      case 'reply-to':
        return method?.name === 'queue.bind' ? undefined : { code: 'direct-reply-to' };
      case 'user-id':
        return { code: 'wrong-user-id', facts: { userId: value } };
      case 'message-size':
        return { code: 'message-too-large', facts: { size: value } };
      case 'permission':
        return { code: 'permission-denied', ...object, subject: name };
      default:
        return undefined;
    }
  },
});
