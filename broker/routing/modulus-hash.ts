import { erlangHash } from './erlang-hash.ts';
import type { Matcher, Rule, Subject } from './matcher.ts';

/** Erlang's order: exchanges before queues, and names by their bytes. */
const sortKey = ({ destination }: Rule): Buffer => Buffer.from(`${destination.kind} ${destination.name}`);

/**
 * Gives each message to one binding, whatever its key: the hash of the routing keys, modulo the number of bindings.
 * The hash and the order are RabbitMQ's, so a key goes to the same queue there.
 */
export class ModulusHashMatcher<R extends Rule> implements Matcher<R> {
  readonly variesByMessage = false;
  readonly #rules = new Map<R, Buffer>();
  #sorted: R[] | undefined;

  add(rule: R): void {
    this.#rules.set(rule, sortKey(rule));
    this.#sorted = undefined;
  }

  remove(rule: R): void {
    this.#rules.delete(rule);
    this.#sorted = undefined;
  }

  match(routingKey: string, _subject: Subject, into: R[]): void {
    this.matchTogether([routingKey], into);
  }

  matchTogether(keys: string[], into: R[]): void {
    this.#sorted ??= [...this.#rules].sort(([, a], [, b]) => a.compare(b)).map(([rule]) => rule);
    const chosen = this.#sorted[erlangHash(keys) % this.#sorted.length];
    if (chosen) into.push(chosen);
  }
}
