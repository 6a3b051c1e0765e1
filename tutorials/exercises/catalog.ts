import { ApiError } from '#broker/contract';
import type { ExamSummary, ExamView, Language } from '../contract/index.ts';
import { findEntry, summaryOf } from '../runner/library.ts';
import { parseSections, type Section } from '../runner/sections.ts';
import type { Exam } from './judge/trial.ts';

const definitions = import.meta.glob<Exam>('./exams/*/exam.ts', { eager: true, import: 'exam' });
const texts = import.meta.glob<string>('./exams/*/*.md', { eager: true, query: '?raw', import: 'default' });

/** A folder of `exams/` named `NUMBER-ID`. The numbers give the exams their order. */
export interface ExamEntry {
  id: string;
  exam: Exam;
  /** The text of one of the folder's Markdown files. */
  read(name: Language | 'programs' | 'amqp10'): string;
}

const entries = Object.entries(definitions)
  .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
  .map(([path, exam]): ExamEntry => {
    const folder = path.split('/').at(-2) ?? '';
    return { id: folder.replace(/^\d+-/, ''), exam, read: (name) => texts[`./exams/${folder}/${name}.md`] ?? '' };
  });

export function findExam(id: string): ExamEntry {
  const entry = entries.find((candidate) => candidate.id === id);
  if (!entry)
    throw new ApiError(404, `there is no exam '${id}'; there are ${entries.map((each) => each.id).join(', ')}`);
  return entry;
}

export function lessonNamed(id: string, language: Language): ExamSummary['lesson'] {
  return { id, title: summaryOf(findEntry(id), language).title };
}

/** The opening has the title and summary. The brief's `then` is what a pass proves, and its goals are the lines to write. */
export function sectionOf(entry: ExamEntry, language: Language, id: '' | 'brief'): Section {
  const section = parseSections(entry.read(language)).get(id);
  if (!section) throw new Error(`the text of exam '${entry.id}' in ${language} has no section '${id}'`);
  return section;
}

export function labelOf(entry: ExamEntry, language: Language, key: string): string {
  const words = sectionOf(entry, language, 'brief').labels.get(key);
  if (words === undefined) throw new Error(`the text of exam '${entry.id}' in ${language} lacks '- ${key}:'`);
  return words;
}

function summarize(entry: ExamEntry, language: Language): ExamSummary {
  const { title, body } = sectionOf(entry, language, '');
  return { id: entry.id, title, summary: body, lesson: lessonNamed(entry.exam.lesson, language) };
}

export function listExams(language: Language): ExamSummary[] {
  return entries.map((entry) => summarize(entry, language));
}

export function viewExam(entry: ExamEntry, language: Language): ExamView {
  return { ...summarize(entry, language), brief: sectionOf(entry, language, 'brief').body };
}
