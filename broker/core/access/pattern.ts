import { createContext, Script } from 'node:vm';
import { Refusal } from '../../fields/index.ts';

const MAX_PATTERN_LENGTH = 4096;
/** A sound pattern needs about a microsecond for a name. */
const PATTERN_TIME_LIMIT_MS = 100;
const REMEMBERED_NAMES = 10_000;

let sandbox: { context: { work?: () => void }; script: Script } | undefined;

/** Only a script can be stopped in the middle of a regular expression. */
function runWithDeadline(work: () => void): void {
  sandbox ??= { context: createContext({}), script: new Script('work()') };
  sandbox.context.work = work;
  for (;;) {
    const before = process.cpuUsage();
    try {
      sandbox.script.runInContext(sandbox.context, { timeout: PATTERN_TIME_LIMIT_MS });
      return;
    } catch (error) {
      // The deadline is on the wall clock. A busy or sleeping machine is not the pattern's fault.
      if (process.cpuUsage(before).user / 1000 > PATTERN_TIME_LIMIT_MS / 10) throw error;
    }
  }
}

/** With at most one repeat, on no group, and few groups, there is too little to backtrack over to need a deadline. */
function isPlain(source: string): boolean {
  const syntax = source.replace(/\\[^1-9k]/g, 'x').replace(/\(\?<?[:=!]/g, '(');
  const count = (signs: RegExp): number => syntax.match(signs)?.length ?? 0;
  return count(/[*+?{]/g) <= 1 && count(/\(/g) <= 2 && count(/\|/g) <= 16 && !/\)[*+?{]|\\/.test(syntax);
}

/** A permission's or a policy's regular expression, which may match anywhere in a name, at a bounded cost. */
export class Pattern {
  readonly source: string;
  /** Do not run it: only `test` and `filter` bound the cost. */
  readonly expression: RegExp;
  /** Results are kept only where each test needs a deadline, which is slow to set. */
  readonly #answers: Map<string, boolean> | undefined;

  constructor(source: string) {
    this.source = source;
    if (source.length > MAX_PATTERN_LENGTH)
      throw this.#refusal(`is longer than the limit of ${MAX_PATTERN_LENGTH} characters`);
    // JavaScript would misread these spellings of PCRE, which RabbitMQ uses.
    const anchors: Record<string, string | undefined> = { '\\A': '^', '\\Z': '$', '\\z': '$' };
    const ignoreCase = source.startsWith('(?i)');
    const translated = source.slice(ignoreCase ? 4 : 0).replace(/\\./g, (escape) => anchors[escape] ?? escape);
    if (/\[:\w+:\]/.test(source))
      throw this.#refusal('has a POSIX class, which is not supported; write a range such as [a-z]');
    try {
      this.expression = new RegExp(translated, ignoreCase ? 'i' : '');
    } catch (error) {
      // V8 first repeats the pattern, as it has been translated.
      const fault = (error as Error).message.replace(/^.*: /s, '').toLowerCase();
      const hint = /^\^?\*/.test(source) ? "; for any text write '.*'" : '';
      throw this.#refusal(`is not a regular expression: ${fault}${hint}`);
    }
    this.#answers = isPlain(translated) ? undefined : new Map();
  }

  /** Throws if the pattern takes too long on this name. */
  test(name: string): boolean {
    const answers = this.#answers;
    if (!answers) return this.expression.test(name);
    let answer = answers.get(name);
    if (answer !== undefined) return answer;
    answer = this.filter([name]).size > 0;
    if (answers.size >= REMEMBERED_NAMES) answers.clear();
    answers.set(name, answer);
    return answer;
  }

  /** Returns the names that match. The time limit is for all of them together. */
  filter(names: readonly string[]): Set<string> {
    const matching = new Set<string>();
    const work = (): void => {
      for (const name of names) if (this.expression.test(name)) matching.add(name);
    };
    try {
      if (this.#answers && names.length > 0) runWithDeadline(work);
      else work();
    } catch {
      throw this.#refusal(`took longer than the limit of ${PATTERN_TIME_LIMIT_MS} ms to match`);
    }
    return matching;
  }

  #refusal(problem: string): Refusal {
    return new Refusal('PRECONDITION_FAILED', `the pattern '${this.source.slice(0, 80)}' ${problem}`, {
      rule: 'pattern',
    });
  }
}

export const literalPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
