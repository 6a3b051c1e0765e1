import { ApiError } from '#broker/contract';
import { isRightChoice, type Language, type Review, type ReviewAnswer } from '../contract/index.ts';
import type { Step } from '../kit/lesson.ts';
import { entries, findEntry, viewOf, type Entry } from './library.ts';
import type { LessonRecord, Progress } from './progress.ts';

/** A step that is still open is left out, because its review would give the ending away. */
function answeredSteps({ lesson }: Entry, { done, shown, predictions }: LessonRecord): Step[] {
  return lesson.steps.filter(
    ({ id, prediction }) => prediction && [...done, ...shown].includes(id) && (predictions[id]?.length ?? 0) > 0,
  );
}

export function missedSteps(entry: Entry, record: LessonRecord): Step[] {
  return answeredSteps(entry, record).filter(
    ({ id, prediction }) => prediction && !isRightChoice(record.predictions[id] ?? [], prediction.answer),
  );
}

export function reviewOf(
  chapter: string,
  language: Language,
  progress: Progress,
  vhostOf: (id: string) => string,
): Review {
  const lessons = entries.filter(({ lesson }) => lesson.chapter === chapter);
  if (lessons.length === 0) throw new ApiError(404, `there is no chapter '${chapter}'`);
  return {
    answered: lessons.flatMap((entry) => answeredSteps(entry, progress.of(entry.id))).length,
    missed: lessons.flatMap((entry) => {
      const record = progress.of(entry.id);
      const missed = missedSteps(entry, record).map(({ id }) => id);
      const { id: lesson, title: lessonTitle, steps } = viewOf(entry, language, record, vhostOf(entry.id));
      return steps.flatMap(({ id: step, title, body, outcome, prediction }) =>
        prediction && missed.includes(step) ? { lesson, lessonTitle, step, title, body, outcome, prediction } : [],
      );
    }),
  };
}

/** The answer takes the prediction's place, so a question comes back until it is answered rightly. */
export function answerAgain({ lesson, step, choice }: ReviewAnswer, progress: Progress): void {
  const record = progress.of(lesson);
  const options = answeredSteps(findEntry(lesson), record).find(({ id }) => id === step)?.prediction?.options;
  if (!options) throw new ApiError(404, `lesson '${lesson}' has no answered prediction in a step '${step}'`);
  if (!choice.every((value) => options.includes(value)))
    throw new ApiError(400, `choice: expected some of ${options.join(', ')}`);
  progress.update(lesson, { predictions: { ...record.predictions, [step]: [...new Set(choice)] } });
}
