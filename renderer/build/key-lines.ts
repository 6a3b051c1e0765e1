/** The field has a key on each line. While it is untouched, it keeps even the keys that lines cannot show. */
export function keysOf(text: string, saved: string[]): string[] {
  return text === saved.join('\n') ? saved : text.replace(/\n+$/, '').split('\n');
}
