import type { WordVerdict } from '../contract/explanation.ts';
import { topicWords } from './topic.ts';

/** A wrong word costs less than a missing one and a spare one, so that the two are shown side by side. */
const WRONG_WORD = 2;
const GAP = 3;

/** Lines a key up under a topic pattern with the fewest faults. It has none exactly when the pattern matches. */
export function alignWords(pattern: string, key: string): WordVerdict[] {
  const parts = topicWords(pattern);
  const words = topicWords(key);
  const width = words.length + 2;
  const costs = new Uint16Array((parts.length + 2) * width).fill(0xfff);
  const cost = (part: number, word: number): number => costs[part * width + word] as number;
  const fits = (part: number, word: number): boolean => parts[part] === '*' || parts[part] === words[word];
  const paired = (part: number, word: number): number => cost(part + 1, word + 1) + (fits(part, word) ? 0 : WRONG_WORD);

  for (let part = parts.length; part >= 0; part--) {
    for (let word = words.length; word >= 0; word--) {
      const gap = Math.min(cost(part + 1, word), cost(part, word + 1));
      const isEnd = part === parts.length && word === words.length;
      costs[part * width + word] = isEnd ? 0 : parts[part] === '#' ? gap : Math.min(gap + GAP, paired(part, word));
    }
  }

  const verdicts: WordVerdict[] = [];
  for (let part = 0, word = 0; part < parts.length || word < words.length;) {
    const text = parts[part] ?? null;
    const best = cost(part, word);
    const from = word;
    if (text === '#') {
      while (cost(part + 1, word) !== best) word++;
      verdicts.push({ pattern: text, words: words.slice(from, word), matched: true });
      part++;
    } else if (paired(part, word) === best) {
      verdicts.push({ pattern: text, words: words.slice(from, word + 1), matched: fits(part++, word++) });
    } else if (cost(part + 1, word) + GAP === best) {
      verdicts.push({ pattern: text, words: [], matched: false });
      part++;
    } else {
      const spare = words.slice(from, ++word);
      const last = verdicts.at(-1);
      if (last?.pattern === null) last.words.push(...spare);
      else verdicts.push({ pattern: null, words: spare, matched: false });
    }
  }
  return verdicts;
}
