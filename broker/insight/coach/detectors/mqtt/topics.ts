import type { FindingCode } from '../../../../contract/index.ts';
import type { Client, MqttRequest, Vhost } from '../../../../core/index.ts';
import { createMatcher, type Rule } from '../../../../routing/index.ts';
import { EMPTY_TABLE } from '../../../../fields/index.ts';
import type { Detector } from '../../detector.ts';
import type { Report } from '../../findings.ts';

/** So many of a connection's filters with a wildcard are tried on so many retained topics, and no more. */
const MOST_WILDCARDS_TRIED = 10;
const MOST_RETAINED_TRIED = 1000;

function retainedMatching({ retainedMessages }: Vhost, key: string): string | undefined {
  const matcher = createMatcher<Rule>('topic', EMPTY_TABLE);
  matcher.add({ key, arguments: EMPTY_TABLE, destination: { kind: 'queue', name: '' } });
  const matched: Rule[] = [];
  return retainedMessages.keys(MOST_RETAINED_TRIED).find((retained) => {
    matcher.match(retained, { properties: {} }, matched);
    return matched.length > 0;
  });
}

/** An MQTT client asks for something that means less on RabbitMQ than MQTT says. */
export const mqttTopics: Detector = ({ findings, profiles }) => {
  /** A client may have any number of topics, so each thing is said once for each connection. */
  const told = new WeakMap<Client, Set<FindingCode>>();

  const wildcards = new WeakMap<Client, number>();

  function tell(client: Client, code: FindingCode, describe: () => Omit<Report, 'code' | 'vhost'> | undefined): void {
    const codes = told.get(client) ?? new Set();
    const about = codes.has(code) ? undefined : describe();
    if (!about) return;
    told.set(client, codes.add(code));
    findings.report({ code, vhost: client.vhost, client: profiles.of(client), ...about });
  }

  function checkFilter(
    client: Client,
    { topic, key, qos, queue }: Extract<MqttRequest, { action: 'subscribe' }>,
  ): void {
    if (qos === 2) tell(client, 'mqtt-qos-lowered', () => ({ queue, facts: { topic } }));
    if (topic.startsWith('$share/')) tell(client, 'mqtt-shared-subscription', () => ({ queue, facts: { topic } }));
    const looks = wildcards.get(client) ?? 0;
    if (!/[*#]/.test(key) || looks === MOST_WILDCARDS_TRIED) return;
    wildcards.set(client, looks + 1);
    tell(client, 'mqtt-retained-wildcard', () => {
      const retained = retainedMatching(client.vhost as Vhost, key)?.replaceAll('.', '/');
      return retained === undefined ? undefined : { queue, facts: { topic, retained } };
    });
  }

  return {
    mqttAsked(client, request) {
      const { topic, key, exchange, qos } = request;
      // Sparkplug's dot is spared if the configuration says so, and then the key has as many words as the topic has levels.
      if (key.split('.').length !== topic.split('/').length)
        tell(client, 'mqtt-dot-in-topic', () => ({
          exchange,
          facts: { topic, key, arrives: key.replaceAll('.', '/') },
        }));
      if (request.action === 'subscribe') checkFilter(client, request);
      else if (qos === 2) tell(client, 'mqtt-qos-2', () => ({ variant: 'older' }));
    },
  };
};
