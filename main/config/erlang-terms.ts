import { StartError } from '../host/start-error.ts';

/** Atoms, numbers, strings and binaries are all text here, as they are in a `rabbitmq.conf`. */
export type Term = { line: number } & ({ kind: 'text'; text: string } | { kind: 'list' | 'tuple'; items: Term[] });

interface Token {
  sign?: string;
  text?: string;
  line: number;
}

const TOKEN =
  /\s+|%.*|(<<|>>|#\{|=>|[[\]{},]|\.(?!\d))|"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|(-?\d+\.\d+|-?[\w@]+)|[^]/g;
const ESCAPES: Record<string, string | undefined> = { n: '\n', r: '\r', t: '\t', s: ' ' };
const DEEPEST = 32;

function tokensOf(source: string): Token[] {
  let line = 1;
  return [...source.matchAll(TOKEN)].flatMap(([whole, sign, string, atom, word]) => {
    const text = (string ?? atom)?.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter) ?? word;
    const token = { sign, text, line };
    line += whole.split('\n').length - 1;
    return /^[\s%]/.test(whole) ? [] : token;
  });
}

/** A configuration file holds one term. A map is given as a list of pairs. */
export function parseTerm(source: string, file: string): Term {
  const tokens = tokensOf(source);
  let at = 0;

  function fail(expected: string): never {
    const { line = 1 } = tokens[at] ?? tokens.at(-1) ?? {};
    throw new StartError(`${file}:${line}: expected ${expected}, since this file is in Erlang's format`);
  }

  function takes(sign: string): boolean {
    if (tokens[at]?.sign !== sign) return false;
    at++;
    return true;
  }

  function itemsUpTo(end: string, item: () => Term): Term[] {
    if (takes(end)) return [];
    const items = [item()];
    while (takes(',')) items.push(item());
    return takes(end) ? items : fail(`a comma or ${end}`);
  }

  function pair(depth: number): Term {
    const key = term(depth);
    return takes('=>') ? { kind: 'tuple', items: [key, term(depth)], line: key.line } : fail('=>');
  }

  function term(depth: number): Term {
    const { text, line } = tokens[at] ?? fail('a value');
    if (depth > DEEPEST) fail('fewer brackets');
    if (takes('[')) return { kind: 'list', items: itemsUpTo(']', () => term(depth + 1)), line };
    if (takes('{')) return { kind: 'tuple', items: itemsUpTo('}', () => term(depth + 1)), line };
    if (takes('#{')) return { kind: 'list', items: itemsUpTo('}', () => pair(depth + 1)), line };
    if (takes('<<')) return itemsUpTo('>>', () => term(depth + 1))[0] ?? { kind: 'text', text: '', line };
    if (text === undefined) fail('a value');
    at++;
    return { kind: 'text', text, line };
  }

  const whole = term(0);
  takes('.');
  return at < tokens.length ? fail('the end of the file') : whole;
}
