import type { Observer, Refused } from '../../core/index.ts';
import type { Rule } from '../../fields/index.ts';
import type { Diagnose, Diagnosis, Tools } from './detector.ts';
import { amqp10Refusal, amqp10Refusals, inAmqp10Words, speaksAmqp10 } from './refusals/amqp10.ts';
import { argumentRefusals } from './refusals/arguments.ts';
import { connectingRefusals } from './refusals/connecting.ts';
import { consumingRefusals } from './refusals/consuming.ts';
import { declaringRefusals, objectOf } from './refusals/declaring.ts';
import { missingObjects } from './refusals/missing.ts';
import { inMqttWords, mqttRefusals } from './refusals/mqtt.ts';
import { protocolRefusals } from './refusals/protocol.ts';
import { publishingRefusals } from './refusals/publishing.ts';
import { redeclarationRefusals } from './refusals/redeclaration.ts';
import { inStompWords, stompRefusal } from './refusals/stomp.ts';
import { inStreamWords, streamRefusals } from './refusals/stream-protocol.ts';
import { unknownTags } from './refusals/unknown-tag.ts';

function unexplained(refused: Refused): Diagnosis {
  const { client, session, error, reply, method } = refused;
  if (speaksAmqp10(client)) return amqp10Refusal(refused);
  const code = reply.endsConnection || !session ? 'connection-error' : 'channel-error';
  return { code, ...objectOf(error), subject: `${error.facts.rule} ${method ?? 'content'}` };
}

/** Turns each refusal into a finding. The first of the observers does that, and the others gather evidence for it. */
export function explainingRefusals(tools: Tools): Observer[] {
  const [missing, tags] = [missingObjects(tools), unknownTags()];
  const diagnoses: Record<Rule, Diagnose> = {
    ...amqp10Refusals,
    ...argumentRefusals,
    ...connectingRefusals,
    ...consumingRefusals,
    ...declaringRefusals,
    ...mqttRefusals,
    ...protocolRefusals,
    ...publishingRefusals,
    ...redeclarationRefusals,
    ...streamRefusals,
    'not-found': missing.diagnose,
    'unknown-tag': tags.diagnose,
    stomp: stompRefusal,
    'name-length': unexplained,
    request: unexplained,
  };

  function explain(refusal: Refused): void {
    const { client, session, error, reply, method } = refusal;
    const { rule, name, argument, value } = error.facts;
    const diagnosis =
      inAmqp10Words(refusal) ??
      inStreamWords(refusal) ??
      inMqttWords(refusal) ??
      inStompWords(refusal) ??
      diagnoses[rule](refusal, tools);
    if (diagnosis === null) return;
    const { reported, ...report } = diagnosis ?? unexplained(refusal);
    const act = { method: method ?? 'content', channel: session?.number, user: client.user?.name };
    const current = tools.findings.report({
      vhost: client.vhost,
      client: tools.profiles.of(client),
      reply: { code: reply.code, text: reply.text },
      ...report,
      facts: { ...act, name, argument, value, ...report.facts },
    });
    reported?.(current);
  }

  return [{ refused: explain }, missing.observer, tags.observer];
}
