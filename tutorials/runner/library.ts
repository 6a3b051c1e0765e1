import { ApiError } from '#broker/contract';
import type { GlossaryTerm, Language, LessonSummary, LessonView, ReadyMadeScene, StepView } from '../contract/index.ts';
import { lessonVhost } from '../contract/lesson.ts';
import { controlsOf, initialValue, type Lesson, type Step } from '../kit/lesson.ts';
import { sceneOf } from '../kit/parts.ts';
import { fillGaps } from '../programs/gaps.ts';
import { seriesOf } from './charts.ts';
import type { LessonRecord } from './progress.ts';
import { parseSections, type Section } from './sections.ts';

type Finished = Pick<LessonRecord, 'done' | 'shown'>;
const NOTHING_FINISHED: Finished = { done: [], shown: [] };

const definitions = import.meta.glob<Lesson>('../lessons/*/lesson.ts', { eager: true, import: 'lesson' });
const texts = import.meta.glob<string>(['../lessons/**/*.md', '../lessons/*/program.js'], {
  eager: true,
  query: '?raw',
  import: 'default',
});

/** A folder of `lessons/` named `NUMBER-ID`. The numbers give the course its order. */
export interface Entry {
  id: string;
  folder: string;
  lesson: Lesson;
}

export const entries: readonly Entry[] = Object.entries(definitions)
  .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
  .map(([path, lesson]) => {
    const folder = path.split('/').at(-2) ?? '';
    return { id: folder.replace(/^\d+-/, ''), folder, lesson };
  });

export function findEntry(id: string): Entry {
  const entry = entries.find((candidate) => candidate.id === id);
  if (!entry) throw new ApiError(404, `there is no lesson '${id}'`);
  return entry;
}

function sectionsOf(folder: string, language: Language, vhost = ''): (id: string) => Section {
  const file = `${folder}/${language}.md`;
  const sections = parseSections((texts[`../lessons/${file}`] ?? '').replaceAll('{vhost}', vhost));
  return (id) => {
    const section = sections.get(id);
    if (!section) throw new Error(`${file} has no section '${id}'`);
    return section;
  };
}

/** A label is looked for in the step, then under the lesson's title, then among those that all lessons share. */
function stepView(step: Step, section: Section, fallbacks: Section[], folder: string): StepView {
  const find = (key: string): string | undefined =>
    [section, ...fallbacks].find(({ labels }) => labels.has(key))?.labels.get(key);
  const label = (key: string): string => {
    const words = find(key);
    if (words === undefined) throw new Error(`the text of step '${step.id}' (${section.title}) lacks '- ${key}:'`);
    return words;
  };
  // An option with no words of its own is a name or a number, and stands for itself.
  const options = (values: readonly string[]): { value: string; label: string }[] =>
    values.map((value) => ({ value, label: find(`option ${value}`) ?? `\`${value}\`` }));
  const programAs = (variant: 'starter' | 'solution'): string =>
    fillGaps(texts[`../lessons/${folder}/program.js`] ?? '', variant, (id) => label(`todo ${id}`));
  const { prediction } = step;
  return {
    id: step.id,
    title: section.title,
    body: section.body,
    hint: label('hint'),
    outcome: label('then'),
    prediction: prediction && {
      question: label('ask'),
      options: options(prediction.options),
      several: typeof prediction.answer !== 'string',
      answer: [prediction.answer].flat(),
    },
    controls: [...controlsOf(step)].map(([id, { fields }]) => ({
      id,
      label: label(`button ${id}`),
      fields: Object.entries(fields).map(([name, field]) => ({
        name,
        label: label(`field ${name}`),
        initial: initialValue(field),
        options: typeof field === 'string' ? undefined : options(field),
      })),
    })),
    goals: Object.keys(step.goals).map((id) => ({ id, label: label(`goal ${id}`) })),
    spotlight: step.spotlight ?? [],
    series: Object.fromEntries((step.charts ?? []).flatMap(seriesOf).map((id) => [id, label(`series ${id}`)])),
    program: step.program && { starter: programAs('starter'), solution: programAs('solution') },
  };
}

export function summaryOf(
  { id, folder, lesson }: Entry,
  language: Language,
  record: Finished = NOTHING_FINISHED,
): LessonSummary {
  const { title, body: summary } = sectionsOf(folder, language)('');
  const { chapter, minutes, plugin, steps } = lesson;
  const count = (ids: readonly string[]): number => steps.filter((step) => ids.includes(step.id)).length;
  return {
    id,
    chapter,
    title,
    summary,
    minutes,
    plugin,
    stepCount: steps.length,
    stepsDone: count(record.done),
    stepsShown: count(record.shown),
  };
}

export function viewOf(
  entry: Entry,
  language: Language,
  record: Finished = NOTHING_FINISHED,
  vhost = lessonVhost(entry.id),
): LessonView {
  const section = sectionsOf(entry.folder, language, vhost);
  const fallbacks = [section(''), sectionsOf('shared', language)('')];
  return {
    ...summaryOf(entry, language, record),
    steps: entry.lesson.steps.map((step) => stepView(step, section(step.id), fallbacks, entry.folder)),
    recap: section('recap').body,
    isPlain: entry.lesson.isPlain ?? false,
  };
}

export function glossary(language: Language): GlossaryTerm[] {
  const sections = [...parseSections(texts[`../lessons/glossary/${language}.md`] ?? '')];
  return sections.filter(([id]) => id !== '').map(([id, { title, body }]) => ({ id, term: title, definition: body }));
}

export function readyMadeScenes(language: Language): ReadyMadeScene[] {
  return entries.flatMap((entry) => {
    if (!entry.lesson.showcase) return [];
    const { id, title, summary } = summaryOf(entry, language);
    return { id, title, summary, scene: sceneOf(entry.lesson.showcase) };
  });
}
