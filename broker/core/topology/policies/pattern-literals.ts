/** A name must contain at least one of these texts. */
export type Clue = string[];

/** Matches an escape, a class, the opening of a group, a repeat, or any one character. */
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:[:=!]|<[=!]|<\w+>))?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;
const REPEAT = /^(?:[*+?]|\{\d)/;
const LITERAL = /^(?:[^\\^$.[(]|\\[^\da-zA-Z])$/;
/** Escapes such as `\x41` and `\1` run on into the next characters, which are then no literals. */
const LONG_ESCAPE = /\\[\dckux]/;

/** Reads the clues of a sequence, or of a choice of sequences, up to its closing bracket. */
function readChoice(tokens: string[]): Clue[] {
  const branches: Clue[][] = [];
  let clues: Clue[] = [];
  let run = '';
  for (;;) {
    const token = tokens.pop();
    const ends = token === undefined || token === ')' || token === '|';
    const inner = token?.startsWith('(') ? readChoice(tokens) : [];
    const repeated = !ends && REPEAT.test(tokens.at(-1) ?? '');
    if (repeated) tokens.pop();
    if (!ends && !repeated && LITERAL.test(token)) {
      run += token.slice(-1);
      continue;
    }
    if (run !== '') clues.push([run]);
    run = '';
    if (!repeated && !token?.endsWith('!')) clues.push(...inner);
    if (!ends) continue;
    branches.push(clues);
    clues = [];
    if (token !== '|') return branches.length === 1 ? branches.flat() : eitherOf(branches);
  }
}

function eitherOf(branches: Clue[][]): Clue[] {
  if (branches.some((clues) => clues.length === 0)) return [];
  return [branches.flatMap((clues) => clues.reduce((a, b) => (shortestOf(b) > shortestOf(a) ? b : a)))];
}

export const shortestOf = (clue: Clue): number => Math.min(...clue.map((text) => text.length));

/** A regular expression that ignores case compares in upper case. */
export const foldCase = (text: string): string => text.toUpperCase();

/**
 * What every name that an expression matches must contain, with its case folded. Looking names up by these spares
 * trying each of thousands of patterns on each of thousands of names. There may be none.
 */
export function cluesOf({ source }: RegExp): Clue[] {
  if (LONG_ESCAPE.test(source)) return [];
  const clues = readChoice((source.match(TOKEN) ?? []).reverse());
  // Half of a surrogate pair has no case of its own, though the pair may have.
  return clues.filter((clue) => !/[\ud800-\udfff]/.test(clue.join())).map((clue) => clue.map(foldCase));
}
