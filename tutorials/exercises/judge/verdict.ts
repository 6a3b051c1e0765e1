import type { ExamVerdict, Language } from '../../contract/index.ts';
import { type ExamEntry, labelOf, lessonNamed } from '../catalog.ts';
import { AMQP10_WORDS } from '../words/amqp10.ts';
import { type FailureCode, fill, WORDS } from '../words/index.ts';
import type { Failure } from './exam.ts';
import { Subject } from './subject.ts';
import type { Trial } from './trial.ts';

/** These mistakes have a lesson of their own, in whichever exam they are made. */
const LESSONS: Partial<Record<FailureCode, string>> = {
  'never-connected': 'connecting',
  'exited-unconnected': 'connecting',
  loop: 'acknowledgements',
  'not-acked': 'acknowledgements',
  rejected: 'acknowledgements',
  'auto-ack': 'acknowledgements',
  'early-ack': 'acknowledgements',
  'no-confirms': 'confirms',
  transient: 'durability',
};

/** These say only that work was left undone. If the program crashed, that is the cause, and their advice would mislead. */
const UNDONE: readonly FailureCode[] = ['not-taken', 'no-result', 'not-acked', 'not-published', 'unanswered'];

const hasCrashed = ({ runs }: Trial): boolean => runs.some(({ end }) => end && !end.limit && end.exit !== 0);

function notesOn({ runs, hasStalled, patienceMs, lastRefusal }: Trial, language: Language): string[] {
  const { notes } = WORDS[language];
  const all = runs.flatMap(({ end }) => {
    if (!end || end.limit) return [];
    const { exit, leftBehind } = end;
    const ending = fill(typeof exit === 'number' ? notes.exited : notes.signalled, { exit });
    return leftBehind ? [ending, fill(notes['left-behind'], { count: leftBehind })] : [ending];
  });
  if (hasStalled) all.push(fill(notes.stalled, { seconds: patienceMs / 1000 }));
  if (lastRefusal !== undefined) all.push(fill(notes.refusal, { reason: lastRefusal }));
  return [...new Set(all)];
}

export function verdictOf(
  entry: ExamEntry,
  trial: Trial,
  failure: Failure | undefined,
  language: Language,
): ExamVerdict {
  const lesson = lessonNamed((failure && LESSONS[failure.code]) ?? entry.exam.lesson, language);
  if (!failure) {
    const story = labelOf(entry, language, 'then');
    return { passed: true, code: 'passed', story, steps: [], notes: [], advice: null, lesson };
  }
  const { code, subject } = failure;
  const { nouns, steps, failures, crashAdvice } = WORDS[language];
  const given: Failure['facts'] = { ...failure.facts, ...(subject && { subject }) };
  const facts = Object.fromEntries(
    Object.entries(given).map(([name, fact]) => [
      name,
      fact instanceof Subject ? fill(nouns[fact.noun], { name: fact.name }) : fact,
    ]),
  );
  const own = [...trial.protocols].join() === 'AMQP 1-0' ? AMQP10_WORDS[language] : undefined;
  const [story = '', advice = ''] = failures[code].map((usual, part) =>
    fill(own?.failures[code]?.[part] ?? usual, facts),
  );
  return {
    passed: false,
    code,
    story,
    steps: subject?.steps.map(({ kind, place }) => fill(own?.steps[kind] ?? steps[kind], { place })) ?? [],
    notes: notesOn(trial, language),
    advice: UNDONE.includes(code) && hasCrashed(trial) ? crashAdvice : advice,
    lesson,
  };
}
