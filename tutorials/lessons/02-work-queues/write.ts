import {
  about,
  all,
  consumer,
  deliveriesToProgram,
  eachTested,
  firstFault,
  missing,
  producer,
  queue,
  storyOf,
  workedThenAcked,
  writingStep,
  type Check,
  type Missing,
  type Trail,
} from '../../kit/index.ts';

const TASKS = 6;
const isTaken = (task: Trail): boolean => deliveriesToProgram(task).length > 0;

function isTakenAlone(task: Trail): true | Missing {
  const results = deliveriesToProgram(task).map(({ state, consumer: id, autoAck }) => {
    const { prefetch, polling } = state.consumers.get(id) ?? {};
    return autoAck ? about(task, 'takenByAutoAck') : polling || prefetch === 1 || about(task, 'takenWithoutLimit');
  });
  return firstFault(results);
}

/** The colleague must not be left to do all the work. */
const takesPart: Check = (seen) => seen.messages.some(isTaken) || missing('programTookNothing');

export const write = writingStep({
  scene: [
    queue('tasks'),
    queue('done'),
    producer('boss', '', 'tasks', { body: 'Task {n}', persistent: true }),
    consumer('colleague', 'tasks', { workMs: 400, outputQueue: 'done' }),
  ],
  test: (driver) => driver.send('boss', { count: TASKS }),
  goals: {
    limited: all(eachTested(TASKS, isTakenAlone), takesPart),
    acked: all(
      eachTested(TASKS, workedThenAcked('done'), isTaken),
      eachTested(TASKS, (task, seen) => task.completions.length > 0 || storyOf(task, seen)),
      takesPart,
    ),
  },
});
