import { Refusal, type RefusalFacts, type Rule } from '../../fields/index.ts';
import { PACKET_BYTES, TOPIC_BYTES } from './codec/index.ts';

/** The reason codes of MQTT 5 that Warren sends. */
export const REASON = {
  noMatchingSubscribers: 16,
  noSubscriptionExisted: 17,
  unspecifiedError: 128,
  protocolError: 130,
  implementationSpecificError: 131,
  clientIdNotValid: 133,
  badLogin: 134,
  notAuthorized: 135,
  badAuthenticationMethod: 140,
  keepAliveTimeout: 141,
  sessionTakenOver: 142,
  topicNameInvalid: 144,
  topicAliasInvalid: 148,
  packetTooLarge: 149,
  quotaExceeded: 151,
  qosNotSupported: 155,
} as const;

/** A refusal that only MQTT makes, and that a client of version 5 is told of by this code. */
export class CodedRefusal extends Refusal {
  readonly code: number;

  constructor(code: number, text: string, facts: RefusalFacts) {
    super('NOT_ALLOWED', text, facts);
    this.code = code;
  }
}

const OF_RULE: Partial<Record<Rule, number>> = {
  login: REASON.badLogin,
  'no-login': REASON.badLogin,
  permission: REASON.notAuthorized,
  'topic-permission': REASON.notAuthorized,
  'vhost-down': REASON.notAuthorized,
  'connection-limit': REASON.quotaExceeded,
  'channel-limit': REASON.quotaExceeded,
  'queue-limit': REASON.quotaExceeded,
  'configured-limit': REASON.quotaExceeded,
  'retained-limit': REASON.quotaExceeded,
  'mqtt-limit': REASON.quotaExceeded,
};

export function reasonOf(error: Refusal): number {
  if (error instanceof CodedRefusal) return error.code;
  const { rule, kind, name, argument, value } = error.facts;
  // As in RabbitMQ, an unknown vhost looks like a wrong password.
  if (rule === 'not-found' && kind === 'vhost') return REASON.badLogin;
  if (rule === 'login' && name === 'guest' && value === 'remote') return REASON.notAuthorized;
  if (argument === PACKET_BYTES) return REASON.packetTooLarge;
  if (argument === TOPIC_BYTES) return REASON.topicNameInvalid;
  return OF_RULE[rule] ?? REASON.unspecifiedError;
}

/** RabbitMQ hangs up without a DISCONNECT at a refused permission or a packet that it cannot read. */
export const earnsDisconnect = (error: Refusal): boolean =>
  error instanceof CodedRefusal || error.facts.rule === 'mqtt-limit' || error.facts.rule === 'retained-limit';

const RETURN_CODES: Record<number, number> = {
  [REASON.clientIdNotValid]: 2,
  [REASON.badLogin]: 4,
  [REASON.notAuthorized]: 5,
  [REASON.quotaExceeded]: 5,
};

/** A CONNACK before version 5 has fewer codes, of which 3 is "server unavailable". */
export const returnCodeOf = (reason: number): number => RETURN_CODES[reason] ?? 3;
