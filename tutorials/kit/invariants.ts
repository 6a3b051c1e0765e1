import type { Missing } from '../contract/index.ts';
import { receiverOf, type Trail } from '../runner/trail.ts';
import { firstFault } from './checks.ts';
import { about } from './story.ts';
import type { Trial } from './trial.ts';

/** Gives the reason why the first message that breaks a rule does. */
export function everyMessage(messages: readonly Trail[], rule: (message: Trail) => true | Missing): true | Missing {
  return firstFault(messages.map(rule));
}

export function hasEntered({ events }: Trail, queue: string): boolean {
  return events.some((event) => 'route' in event && event.route.queues.includes(queue));
}

/** The message gets into a results queue only through a worker. */
export function noShortcut(trial: Trial, message: Trail, queue: string): true | Missing {
  return !trial.copiesOf(message).some((copy) => hasEntered(copy, queue)) || about(message, 'bypassed', { queue });
}

/** A built-in worker that reads a results queue takes the results away from those whom they are for. */
function isIntact(trial: Trial, result: Trail, queue: string): boolean {
  const isTaken = result.deliveries.some((each) =>
    trial.workers.some(({ name, outputQueue }) => outputQueue && name === receiverOf(each)?.actor),
  );
  const isDropped = result.events.some(({ type }) => type === 'discarded' || type === 'expired');
  return hasEntered(result, queue) && !isTaken && !isDropped;
}

/** A worker has published a result for the message, and the result has arrived. */
export function hasResult(trial: Trial, message: Trail, queue: string): true | Missing {
  const results = trial.resultsOf(message, queue);
  if (results.some((result) => isIntact(trial, result, queue))) return true;
  if (results.length > 0) return about(message, 'resultLost', { queue });
  const story = trial.storyOf(message);
  if (story.code !== 'wasTaken') return story;
  const last = trial.copiesOf(message).at(-1)?.completions.at(-1);
  const hasDied = last !== undefined && !trial.seen.state.consumers.has(last.consumer);
  return { code: hasDied ? 'lostInCrash' : 'noResult', facts: { ...story.facts, results: queue } };
}

export function noRepeat(trial: Trial, message: Trail, queue: string): true | Missing {
  const times = trial.resultsOf(message, queue).length;
  return times <= 1 || about(message, 'repeated', { queue, times });
}

/** The queue from which the work was taken is rid of the message, so that it cannot come again. */
export function isSettled(trial: Trial, message: Trail, queue: string): true | Missing {
  const worked = trial.resultsOf(message, queue).map(({ cause }) => cause?.delivery.queue);
  const isOpen = trial.copiesOf(message).some((copy) =>
    worked.some((name) => {
      const last = copy.deliveries.findLast((each) => each.queue === name);
      return last && (copy.endOf(last)?.type ?? 'requeued') === 'requeued';
    }),
  );
  return !isOpen || trial.storyOf(message);
}

/** A worker has done the message's work exactly once, and is finished with it. */
export function workedOnce(trial: Trial, message: Trail, queue: string): true | Missing {
  return firstFault([noShortcut, hasResult, noRepeat, isSettled].map((rule) => rule(trial, message, queue)));
}
