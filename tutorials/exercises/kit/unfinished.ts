import type { Failure } from '../judge/exam.ts';
import type { Run } from '../judge/run.ts';
import type { Subject } from '../judge/subject.ts';

export interface Work {
  from: string;
  to: string;
  isDone: (subject: Subject) => boolean;
  isSettled?: (subject: Subject) => boolean;
}

const isAcked = (subject: Subject): boolean => subject.count('acked', 'auto-acked') > 0;

/** Finds the first message that a consumer left unfinished. One that it took says more than one that waits behind it. */
export function unfinished(subjects: Subject[], { from, to, isDone, isSettled = isAcked }: Work): Failure | undefined {
  const open = subjects.filter((subject) => !isDone(subject) || !isSettled(subject));
  const subject = open.find(({ deliveries }) => deliveries > 0) ?? open[0];
  if (!subject) return undefined;
  const facts = { from, to };
  if (subject.deliveries === 0) return { code: 'not-taken', subject, facts };
  if (subject.count('rejected') > 0) return { code: 'rejected', subject, facts };
  return { code: isDone(subject) ? 'not-acked' : 'no-result', subject, facts };
}

/** Judges the end of a program that has to exit by itself. */
export function badExit({ end }: Run): Failure | undefined {
  if (!end) return { code: 'never-exited' };
  return end.exit === 0 ? undefined : { code: 'bad-exit' };
}
