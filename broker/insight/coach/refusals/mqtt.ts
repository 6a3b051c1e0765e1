import type { Refused } from '../../../core/index.ts';
import { peerText } from '../../clients.ts';
import type { Diagnoses, Diagnosis } from '../detector.ts';

const peerOf = ({ client: { endpoints } }: Refused): string => peerText(endpoints.peerHost, endpoints.peerPort);

const withReason = (code: 'mqtt-bad-packet' | 'mqtt-limit', { error }: Refused): Diagnosis => ({
  code,
  subject: error.facts.argument,
  facts: { reason: error.message },
});

const invalidClientId = (refused: Refused): Diagnosis => ({
  code: 'invalid-client-id',
  facts: { peer: peerOf(refused) },
});

export const mqttRefusals = {
  'mqtt-packet': (refused) => withReason('mqtt-bad-packet', refused),
  'mqtt-limit': (refused) => withReason('mqtt-limit', refused),
  'retained-limit': (refused) => ({ ...withReason('mqtt-limit', refused), variant: 'retained' }),
  'mqtt-qos': ({ method }) => ({ code: 'mqtt-qos-2', variant: method === 'CONNECT' ? 'will' : undefined }),
  'mqtt-client-id': invalidClientId,
  'no-login': () => ({ code: 'login-missing' }),
  'client-id-taken': (refused) => ({
    code: 'client-id-taken',
    subject: refused.error.facts.name,
    facts: { peer: peerOf(refused) },
  }),
} satisfies Diagnoses;

/** Returns a diagnosis for a rule that other protocols share, if their words for it would mislead an MQTT client. */
export function inMqttWords(refused: Refused): Diagnosis | undefined {
  const { rule, kind, name } = refused.error.facts;
  if (!refused.client.protocol.includes('MQTT')) return undefined;
  if (rule === 'malformed-frame') return withReason('mqtt-bad-packet', refused);
  if (rule === 'name-length') return invalidClientId(refused);
  if (rule !== 'not-found' || kind !== 'vhost') return undefined;
  const isOver = (): boolean => refused.client.broker.vhosts.has(name ?? '');
  return { code: 'unknown-vhost', variant: 'mqtt', subject: name, isOver };
}
