import { asClient, type ClientRef, type Refused } from '../../../core/index.ts';
import type { Rule } from '../../../fields/index.ts';
import type { Diagnoses, Diagnosis } from '../detector.ts';
import { objectOf } from './declaring.ts';

/** The words for these say nothing that is true of 0-9-1 alone. */
const SHARED: Rule[] = [
  'login',
  'vhost-down',
  'permission',
  'topic-permission',
  'pattern',
  'connection-limit',
  'not-found',
  'inequivalent',
  'argument-of-other-type',
  'invalid-property',
  'exchange-type',
  'exclusive-queue',
  'configured-limit',
  'disabled-type',
  'internal',
  'address',
];

export const speaksAmqp10 = (client: ClientRef | undefined): boolean =>
  client !== undefined && asClient(client).protocol === 'AMQP 1-0';

export function amqp10Refusal({ error, method = 'frame' }: Refused): Diagnosis {
  const subject = `${error.facts.rule} ${method}`;
  return {
    code: 'amqp10-refused',
    ...(error.facts.rule === 'unattached-link' && { variant: 'unattached' }),
    ...objectOf(error),
    subject,
    facts: { method, reason: error.message.slice(0, 300) },
  };
}

/** Returns the v2 address that stands for what a v1 address named. */
function modernised(address: string): string {
  const [, kind, rest = address] = /^\/(queue|amq\/queue|exchange|topic)\/(.*)$/s.exec(address) ?? [];
  const quoted = (name: string): string => encodeURIComponent(name.replace(/%2F/gi, '/'));
  if (kind === 'topic') return `/exchanges/amq.topic/${quoted(rest)}`;
  if (kind !== 'exchange') return `/queues/${quoted(rest)}`;
  const [exchange = '', ...key] = rest.split('/');
  if (exchange === '') return `/queues/${quoted(key.join('/'))}`;
  return ['/exchanges', quoted(exchange), ...(key.length > 0 ? [quoted(key.join('/'))] : [])].join('/');
}

export const amqp10Refusals = {
  'link-protocol': amqp10Refusal,
  'unattached-link': amqp10Refusal,

  address(refused) {
    const { argument: end, value } = refused.error.facts;
    if (value === undefined) return end === 'to' ? { code: 'bad-address', variant: 'no-to' } : amqp10Refusal(refused);
    // An address that was cut short may end in half a character.
    const address = Buffer.from(String(value)).toString();
    const about = { code: 'bad-address', subject: address } as const;
    if (end === 'source' && /^\/(exchanges?|topic)\//.test(address)) return { ...about, variant: 'exchange-source' };
    const isOld = /^(\/(queue|amq\/queue|exchange|topic)\/.|[^/])/s.test(address);
    return isOld ? { ...about, facts: { meant: modernised(address) } } : { ...about, variant: 'malformed' };
  },
} satisfies Diagnoses;

/** Explains a refusal of an AMQP 1.0 client whose usual words speak of channels or of 0-9-1's methods. */
export function inAmqp10Words(refused: Refused): Diagnosis | undefined {
  return speaksAmqp10(refused.client) && !SHARED.includes(refused.error.facts.rule)
    ? amqp10Refusal(refused)
    : undefined;
}
