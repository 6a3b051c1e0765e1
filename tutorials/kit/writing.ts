import type { ConsumerView, VhostState } from '#broker/contract';
import type { Missing } from '../contract/index.ts';
import type { Driver } from '../runner/driver.ts';
import type { Check, Seen } from '../runner/seen.ts';
import { type Delivery, receiverOf, type Trail } from '../runner/trail.ts';
import { missing } from './checks.ts';
import { everyMessage, hasEntered } from './invariants.ts';
import type { Step } from './lesson.ts';
import { about, storyOf } from './story.ts';

/** A program may subscribe first and bind afterwards, so the test gives it this long to finish setting up. */
const SET_UP_MS = 400;

type Rule = (message: Trail, seen: Seen) => true | Missing;

function programConsumers({ consumers, clients }: VhostState): ConsumerView[] {
  return [...consumers.values()].filter(({ client }) => clients.get(client)?.actor === null);
}

const isConsuming: Check = ({ state }) => programConsumers(state).length > 0 || missing('awaitsProgram');

/** Makes a lesson's last step, in which the learner completes its `program.js`. Any client's program is judged alike. */
export function writingStep({
  ready = isConsuming,
  test,
  ...step
}: Pick<Step, 'scene' | 'goals' | 'spotlight'> & { ready?: Check; test: (driver: Driver) => Promise<unknown> }): Step {
  const program = { ready, test: (driver: Driver) => driver.wait(SET_UP_MS).then(() => test(driver)) };
  return { id: 'write', controls: {}, judged: 'together', program, ...step };
}

/** Lists what the learner's program has published. */
export function sentByProgram({ messages }: Seen): Trail[] {
  return messages.filter(({ sender }) => sender?.actor === null);
}

export function deliveriesToProgram({ deliveries }: Trail): Delivery[] {
  return deliveries.filter((delivery) => receiverOf(delivery)?.actor === null);
}

/** Holds once the step's test has sent all of its `count` messages, if each that is picked keeps the rule. */
export function eachTested(count: number, rule: Rule, picks: (message: Trail) => boolean = () => true): Check {
  return (seen) => {
    const sent = seen.messages.filter(({ sender, cause }) => typeof sender?.actor === 'string' && !cause);
    if (sent.length < count) return missing(isConsuming(seen) === true ? 'running' : 'awaitsProgram');
    return everyMessage(sent.filter(picks), (message) => rule(message, seen));
  };
}

export const reachesProgram: Rule = (message, seen) => {
  if (deliveriesToProgram(message).length > 0) return true;
  const { route, state } = message.published;
  const isAstray =
    route.queues.length > 0 && !programConsumers(state).some(({ queue }) => route.queues.includes(queue));
  return isAstray ? about(message, 'missedProgram', { queues: route.queues.join(', ') }) : storyOf(message, seen);
};

/** The program has the message, and has acked it or needs no ack. */
export const finishedByProgram: Rule = (message, seen) =>
  deliveriesToProgram(message).some((each) => message.completions.includes(each)) || storyOf(message, seen);

/** The step has no queue of its own for such a message, so any that it reaches is the program's. */
export const reachesNoQueue: Rule = (message) => {
  const [queue] = message.published.route.queues;
  return queue === undefined || about(message, 'strayed', { queue });
};

/** The program has published the message's result, and has acked the message only afterwards. */
export function workedThenAcked(results: string): Rule {
  return (message, seen) => {
    const delivery = deliveriesToProgram(message).findLast((each) => message.completions.includes(each));
    if (!delivery) return storyOf(message, seen);
    const facts = { queue: delivery.queue, client: delivery.clientName, results };
    const result = message.effects.find((effect) => hasEntered(effect, results));
    if (!result) return about(message, 'noResult', facts);
    return result.published.position < (message.endOf(delivery)?.position ?? 0) || about(message, 'ackedEarly', facts);
  };
}
