/** Routing keys from a field that has one on each line. An untouched field keeps even those that lines cannot show. */
export function keysOf(text: string, saved: string[]): string[] {
  return text === saved.join('\n') ? saved : text.replace(/\n+$/, '').split('\n');
}
