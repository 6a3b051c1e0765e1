import type { Language } from '../../contract/index.ts';
import { en } from './en.ts';
import { zhCN } from './zh-CN.ts';

export type Noun = keyof typeof en.nouns;
export type StepKind = keyof typeof en.steps;
export type FailureCode = keyof typeof en.failures;

export const WORDS: Record<Language, typeof en> = { en, 'zh-CN': zhCN };

/** Chinese keeps a space between a number and the next word, but none before punctuation or at the end. */
export function fill(template: string, facts: Record<string, string | number>): string {
  return template.replace(/\{(\w+)\}(?=([，：。])?)/g, (_, name: string, stop: string | undefined) => {
    const fact = facts[name];
    if (fact === undefined) throw new Error(`there is no fact '${name}' for: ${template}`);
    return stop ? String(fact).trimEnd() : String(fact);
  });
}
