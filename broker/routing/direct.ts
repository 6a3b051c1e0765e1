import type { Matcher, Rule, Subject } from './matcher.ts';

export class DirectMatcher<R extends Rule> implements Matcher<R> {
  readonly variesByMessage = false;
  readonly #byKey = new Map<string, Set<R>>();

  add(rule: R): void {
    this.#byKey.set(rule.key, (this.#byKey.get(rule.key) ?? new Set<R>()).add(rule));
  }

  remove(rule: R): void {
    const rules = this.#byKey.get(rule.key);
    if (rules?.delete(rule) && rules.size === 0) this.#byKey.delete(rule.key);
  }

  match(routingKey: string, _subject: Subject, into: R[]): void {
    const rules = this.#byKey.get(routingKey);
    if (rules) for (const rule of rules) into.push(rule);
  }
}
