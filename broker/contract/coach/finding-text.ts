import type { EnglishWords, Facts, Finding, FindingKind, FindingCode, Hint } from './findings.ts';
import { errorWords } from '../words/errors.ts';
import { hintWords, stepWords } from '../words/hints.ts';
import { lossWords } from '../words/losses.ts';
import { noteWords } from '../words/notes.ts';

interface Wording {
  title: string;
  why: string;
  fix: string;
}

/** A variant's words replace the plain ones, and those under `over` replace both once the matter has ended. */
export interface CodeWords extends Wording {
  variants?: Partial<Record<string, Partial<Wording>>>;
  over?: Partial<Wording>;
}

/** Another language takes the shape of the English, so that it can lack no code and no variant. */
export type FindingWordsOf<Kind extends FindingKind> = EnglishWords[Kind];

export interface FindingWords {
  findings: Record<FindingCode, CodeWords>;
  hints: typeof hintWords;
  steps: typeof stepWords;
  sentenceGap: string;
}

/** English lives here rather than in the studio, because the terminal and the HTTP API speak it too. */
export const englishFindingWords: FindingWords = {
  findings: { ...errorWords, ...lossWords, ...noteWords },
  hints: hintWords,
  steps: stepWords,
  sentenceGap: ' ',
};

export function kindOf(code: FindingCode): FindingKind {
  if (code in errorWords) return 'error';
  return code in lossWords ? 'loss' : 'note';
}

/** A sentence comes in runs of prose and code, so that a user's name is never read as markup. */
export type Sentence = { text: string; code: boolean }[];

export interface FindingText<Text = Sentence> {
  title: Text;
  why: Text;
  hints: Text[];
  fix: Text;
}

/**
 * Puts a finding into words. In a template, backticks mark code, `{name}` is a fact, and `{name|one|many}` is a number
 * with its noun. A fact named `…Ms` is shown as a duration, and one named `…At` as a time of day.
 */
export function describeFinding(finding: Finding, words: FindingWords): FindingText {
  const plain = words.findings[finding.code];
  const { title, why, fix } = {
    ...plain,
    ...plain.variants?.[finding.variant ?? ''],
    ...(finding.isOver && plain.over),
  };
  const said = (templates: Partial<Record<Hint['code'], string>>): Sentence[] =>
    finding.hints.flatMap(({ code, facts }) => (templates[code] === undefined ? [] : [fill(templates[code], facts)]));
  const steps = finding.isOver ? [] : said(words.steps);
  const facts: Facts = {
    client: finding.client?.name ?? 'HTTP API',
    queue: finding.queue ?? '',
    exchange: finding.exchange ?? '',
    count: finding.count,
    ...finding.facts,
  };
  return {
    title: fill(title, facts),
    why: fill(why, facts),
    hints: said(words.hints),
    fix: [...fill(fix, facts), ...steps.flatMap((step) => [{ text: words.sentenceGap, code: false }, ...step])],
  };
}

export function findingText(finding: Finding): FindingText<string> {
  const { title, why, hints, fix } = describeFinding(finding, englishFindingWords);
  const plain = (sentence: Sentence): string =>
    sentence.map(({ text, code }) => (code && !text.startsWith('"') ? `'${text}'` : text)).join('');
  return { title: plain(title), why: plain(why), hints: hints.map(plain), fix: plain(fix) };
}

function fill(template: string, facts: Facts): Sentence {
  return template.split('`').map((run, index) => ({
    code: index % 2 === 1,
    text: run.replace(/\{(\w+)(?:\|([^|}]+)\|([^}]+))?\}/g, (whole, name: string, one?: string, many?: string) => {
      const value = facts[name];
      if (value === undefined) return whole;
      return one ? `${format(name, value)} ${value === 1 ? one : (many ?? one)}` : format(name, value);
    }),
  }));
}

function format(name: string, value: string | number): string {
  if (typeof value === 'string') return value === '' ? '""' : value;
  if (name.endsWith('At')) return new Date(value).toTimeString().slice(0, 8);
  if (name.endsWith('Ms')) return value < 1000 ? `${Math.round(value)} ms` : `${Number((value / 1000).toFixed(1))} s`;
  return String(value);
}
