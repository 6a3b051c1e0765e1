import type { SampleFile, Subject } from '../contract/index.ts';

/** Lines of code. Anything false is left out, so a line can depend on a setting. */
export type Lines =
  string | false | undefined | readonly Lines[] | { lines: Lines; subject?: Subject; indent?: string };

export function about(subject: Subject, ...lines: Lines[]): Lines {
  return { lines, subject };
}

/** A helper that indents by this many spaces. */
export function indenter(width: number): (...lines: Lines[]) => Lines {
  return (...lines) => ({ lines, indent: ' '.repeat(width) });
}

interface Line {
  text: string;
  subjects: Subject[];
}

function flatten(lines: Lines, indent: string, subjects: Subject[]): Line[] {
  if (lines === false || lines === undefined) return [];
  if (typeof lines === 'string') return [{ text: lines && indent + lines, subjects }];
  if (!('lines' in lines)) return lines.flatMap((line) => flatten(line, indent, subjects));
  return flatten(lines.lines, indent + (lines.indent ?? ''), lines.subject ? [...subjects, lines.subject] : subjects);
}

type FileFacts = Pick<SampleFile, 'path' | 'language'> & Partial<Pick<SampleFile, 'run' | 'actor'>>;

export function sampleFile({ path, language, run = null, actor = null }: FileFacts, ...content: Lines[]): SampleFile {
  // A part that turns out empty leaves its blank line behind. Only Python wants two in a row.
  const isSpare = (line: Line, index: number, all: Line[]): boolean => {
    const [before, after] = [all[index - 1]?.text, all[index + 1]?.text];
    if (line.text !== '' || (language === 'python' && after?.startsWith('def '))) return false;
    return !before || after === undefined || /[{:]$/.test(before) || /^\s*}/.test(after);
  };
  const kept = flatten(content, '', []).filter((line, index, all) => !isSpare(line, index, all));
  const lines = new Map<Subject, number[]>();
  for (const [index, { subjects }] of kept.entries()) {
    for (const subject of subjects) (lines.get(subject) ?? lines.set(subject, []).get(subject))?.push(index + 1);
  }
  return {
    path,
    language,
    run,
    actor,
    code: `${kept
      .map(({ text }) => text)
      .join('\n')
      .trimEnd()}\n`,
    lines: [...lines],
  };
}

/** JSON's string syntax is also JavaScript's, Python's, Java's and YAML's. A user's text only ever goes in through this. */
export function quote(text: string): string {
  return JSON.stringify(text);
}

/** Writes the standard alphabet with padding, which is all that Python's and Java's decoders take. */
export function quoteBase64(text: string): string {
  return quote(Buffer.from(text, 'base64').toString('base64'));
}

export function quoteIfSet(value: string | number | undefined): string | undefined {
  return value === undefined ? value : quote(String(value));
}

export function list(items: readonly (string | false | undefined)[]): string {
  return items.filter(Boolean).join(', ');
}

/** Gives the code without its strings and `//` comments, so that a user's text is never taken for a name in use. */
export function bareCode(lines: Lines): string {
  const code = flatten(lines, '', []).map(({ text }) => text);
  return code.join('\n').replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*/g, '');
}

/** Holds what is known of a message when its code is written. The rest comes from the variables `n` and `key`. */
export interface Known {
  n?: number;
  key?: string;
}

/** Cuts a body or id template at each `{n}` and `{key}` that is not known. The odd parts are those variables' names. */
export function templateParts(template: string, known: Known): string[] {
  const parts: string[] = [];
  let text = '';
  for (const [index, part] of template.split(/\{(n|key)\}/).entries()) {
    const value = index % 2 ? known[part as keyof Known] : part;
    if (value === undefined) parts.push(text, part);
    text = value === undefined ? '' : text + String(value);
  }
  return [...parts, text];
}
