import type { ProbedMessage, ProbedPublish, PreparedMessage } from '#broker/contract';
import type { Failure } from '../judge/exam.ts';
import type { Subject } from '../judge/subject.ts';

const MOST_QUOTED = 60;

/** How long an exam still listens once all is done, for what should not come, such as a second charge. */
export const AFTERMATH_MS = 300;

export function jsonTo(routingKey: string, value: object): PreparedMessage {
  return { routingKey, body: JSON.stringify(value), contentType: 'application/json' };
}

export function textTo(routingKey: string, body: string): PreparedMessage {
  return { routingKey, body, contentType: 'text/plain' };
}

/** The members of a body that is a JSON object. Any other body has none. */
export function membersOf({ body }: ProbedMessage): Record<string, unknown> {
  try {
    return { ...(JSON.parse(body) as object) };
  } catch {
    return {};
  }
}

/** Identifies a message by the `id` in its body. */
export function byId(subjects: Subject[]): (message: ProbedMessage) => Subject | undefined {
  return (message) => {
    const { id } = membersOf(message);
    return subjects.find(({ name }) => name === id);
  };
}

export function quoted(text: string): string {
  return JSON.stringify(text.length > MOST_QUOTED ? `${text.slice(0, MOST_QUOTED)}…` : text);
}

export function unexpected({ message, queues }: ProbedPublish): Failure {
  return { code: 'unexpected', facts: { body: quoted(message.body), queue: queues.join(', ') } };
}
