/** A solution marks the lines that a starter leaves out, and names the words that describe them. */
const GAP = /^( *(?:\/\/|#)) TODO (\w+)\n(.*?)^\1 END\n/gms;

/** Puts the words in place of each mark. A starter has them alone, and a solution has them above its lines. */
export function fillGaps(marked: string, variant: 'starter' | 'solution', wordsFor: (id: string) => string): string {
  return marked
    .replaceAll('\r\n', '\n')
    .replace(GAP, (_, comment: string, id: string, lines: string) =>
      variant === 'solution' ? `${comment} ${wordsFor(id)}\n${lines}` : `${comment} TODO: ${wordsFor(id)}\n`,
    );
}
