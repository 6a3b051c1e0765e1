import {
  about,
  eachTested,
  producer,
  queue,
  storyOf,
  workedThenAcked,
  writingStep,
  type Missing,
  type Seen,
  type Trail,
} from '../../kit/index.ts';

/** The broken job is last, so that a program which loops on it is told so, and not that a later job is waiting. */
const JOBS = ['Job 1', 'Job 2 (busy)', 'Job 3', 'Job 4 (broken)'];
const isDone = workedThenAcked('done');
const marked =
  (word: string) =>
  ({ body }: Trail): boolean =>
    body.includes(word);

function isRejectedAtOnce(job: Trail, seen: Seen): true | Missing {
  if (job.eventsOf('requeued').length > 0) return about(job, 'requeuedInVain');
  return (
    job.eventsOf('rejected').length > 0 || (job.completions.length > 0 ? about(job, 'ackedUndone') : storyOf(job, seen))
  );
}

export const write = writingStep({
  scene: [queue('jobs'), queue('done'), producer('boss', '', 'jobs')],
  async test(driver) {
    for (const body of JOBS) await driver.send('boss', { body });
  },
  goals: {
    done: eachTested(JOBS.length, isDone, (job) => !marked('(')(job)),
    retried: eachTested(JOBS.length, isDone, marked('busy')),
    rejected: eachTested(JOBS.length, isRejectedAtOnce, marked('broken')),
  },
});
