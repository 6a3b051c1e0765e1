import type { GlossaryTerm } from '#tutorials/contract';

export type Run = { text: string; term?: GlossaryTerm };

export function spellingsOf({ term }: GlossaryTerm): string[] {
  return term.split(' / ');
}

/**
 * Cuts texts into runs, and marks each glossary term the first time it appears in any of them.
 * The longest spelling wins, so "default exchange" is not taken for "exchange".
 */
export function termMarker(glossary: readonly GlossaryTerm[]): (text: string) => Run[] {
  const bySpelling = new Map(
    glossary.flatMap((term) => spellingsOf(term).map((spelling) => [spelling.toLowerCase(), term])),
  );
  if (bySpelling.size === 0) return (text) => [{ text }];
  const spellings = [...bySpelling.keys()].sort((a, b) => b.length - a.length);
  // Chinese has no word boundaries and no plurals.
  const patterns = spellings.map((spelling) =>
    /^[a-z]/.test(spelling) ? `(?<![\\w-])${spelling}s?(?![\\w-])` : spelling,
  );
  const finder = new RegExp(`(${patterns.join('|')})`, 'i');
  const marked = new Set<GlossaryTerm>();
  return (text) =>
    text.split(finder).map((run, index) => {
      const spelling = run.toLowerCase();
      const term = index % 2 === 1 ? (bySpelling.get(spelling) ?? bySpelling.get(spelling.slice(0, -1))) : undefined;
      if (!term || marked.has(term)) return { text: run };
      marked.add(term);
      return { text: run, term };
    });
}
