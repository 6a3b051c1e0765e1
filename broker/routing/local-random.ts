import { Refusal, type Table } from '../fields/index.ts';
import type { Destination, Matcher, Rule, Subject } from './matcher.ts';

const refuse = (text: string, argument: 'key' | 'destination'): Refusal =>
  new Refusal('PRECONDITION_FAILED', text, { rule: 'local-random', argument });

/** Gives each message to one of its queues at random. On one node every queue is local. */
export class LocalRandomMatcher<R extends Rule> implements Matcher<R> {
  readonly variesByMessage = true;
  readonly #rules = new Set<R>();
  #listed: R[] | undefined;

  check(key: string, _args: Table, { kind, type }: Destination): void {
    if (key !== '') throw refuse(`Non empty binding '${key}' key not permitted`, 'key');
    if (kind === 'exchange') throw refuse('Destination not found', 'destination');
    if (type !== 'classic')
      throw refuse(`Queue type rabbit_${type}_queue not valid for this exchange type`, 'destination');
  }

  add(rule: R): void {
    this.#rules.add(rule);
    this.#listed = undefined;
  }

  remove(rule: R): void {
    this.#rules.delete(rule);
    this.#listed = undefined;
  }

  match(_routingKey: string, _subject: Subject, into: R[]): void {
    this.#listed ??= [...this.#rules];
    const chosen = this.#listed[Math.floor(Math.random() * this.#listed.length)];
    if (chosen) into.push(chosen);
  }
}
