import type { Matcher, Rule, Subject } from './matcher.ts';

export class FanoutMatcher<R extends Rule> implements Matcher<R> {
  readonly variesByMessage = false;
  readonly #rules = new Set<R>();

  add(rule: R): void {
    this.#rules.add(rule);
  }

  remove(rule: R): void {
    this.#rules.delete(rule);
  }

  match(_routingKey: string, _subject: Subject, into: R[]): void {
    for (const rule of this.#rules) into.push(rule);
  }
}
