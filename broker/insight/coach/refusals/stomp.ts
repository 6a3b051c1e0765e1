import type { Client, Refused } from '../../../core/index.ts';
import type { Rule } from '../../../fields/index.ts';
import type { Diagnosis } from '../detector.ts';
import { onceDeclared } from '../memory.ts';
import { objectOf } from './declaring.ts';

/** The words for these say nothing that is true of AMQP alone. */
const SHARED: Rule[] = [
  'login',
  'permission',
  'topic-permission',
  'pattern',
  'vhost-down',
  'connection-limit',
  'internal',
];
const UNREADABLE_VARIANTS = ['content-length', 'too-large'] as const;
const REFUSED_VARIANTS = [
  'message-id',
  'ack',
  'late-ack',
  'duplicate-id',
  'refused',
  'unknown-tag',
  'inequivalent',
] as const;

export const speaksStomp = ({ protocol }: Pick<Client, 'protocol'>): boolean => protocol.includes('STOMP');

export function stompRefusal({ error, method, reply }: Refused): Diagnosis {
  const { rule, argument = '', value } = error.facts;
  const mistake = rule === 'stomp' ? argument : rule;
  if (mistake === 'unknown-destination') return { code: 'stomp-destination', subject: String(value) };
  if (mistake === 'slash' || mistake === 'temp-queue')
    return { code: 'stomp-destination', variant: mistake, subject: String(value) };
  if (error.reason === 'FRAME_ERROR') {
    const variant = UNREADABLE_VARIANTS.find((one) => one === mistake);
    // The client was told nothing, so there is no reply to show.
    return { code: 'stomp-unreadable', variant, subject: mistake, reply: null, facts: { reason: error.message } };
  }
  const variant = REFUSED_VARIANTS.find((one) => one === mistake);
  const subject = `${mistake} ${reply.text.split(':')[0] ?? ''} ${method ?? ''}`;
  return { code: 'stomp-refused', variant, ...objectOf(error), subject };
}

/** Explains a refusal of a STOMP client whose usual words speak of channels, methods or URLs. */
export function inStompWords(refused: Refused): Diagnosis | undefined {
  const { rule, kind, name = '' } = refused.error.facts;
  if (!speaksStomp(refused.client)) return undefined;
  // The usual advice would name one queue, and each subscription has another.
  if (rule === 'permission' && name.startsWith('stomp-subscription-'))
    return {
      code: 'stomp-refused',
      variant: 'permission',
      subject: `permission ${refused.error.facts.argument ?? ''}`,
    };
  if (SHARED.includes(rule)) return undefined;
  if (rule !== 'not-found' || kind === undefined || kind === 'user') return stompRefusal(refused);
  if (kind === 'vhost') return { code: 'stomp-host', subject: name };
  return { code: 'stomp-destination', variant: `no-${kind}`, [kind]: name, isOver: onceDeclared(kind, name) };
}
