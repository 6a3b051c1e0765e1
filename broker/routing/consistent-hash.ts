import { crc32 } from 'node:zlib';
import { HASHED_PROPERTIES } from '../contract/management/arguments.ts';
import { erlangTerm, fieldKey, PROPERTY_LIST, Refusal, type Table, textField, textOf } from '../fields/index.ts';
import type { Matcher, Rule, Subject } from './matcher.ts';

const MAX_WEIGHT = 10_000;

const refuse = (text: string): Refusal => new Refusal('PRECONDITION_FAILED', text, { rule: 'consistent-hash' });

/** Spreads a checksum, whose bits follow its input too closely, evenly between 0 and 1. */
function scatter(value: number): number {
  let mixed = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x846ca68b);
  return (((mixed ^ (mixed >>> 16)) >>> 0) + 0.5) / 2 ** 32;
}

/**
 * Gives each message to one binding, whose key is its weight. Rendezvous hashing keeps a key on its queue across
 * restarts, and moves only the keys of a queue that comes or goes.
 */
export class ConsistentHashMatcher<R extends Rule> implements Matcher<R> {
  readonly variesByMessage: boolean;
  readonly #header: string | undefined;
  readonly #property: 'correlationId' | 'messageId' | 'timestamp' | undefined;
  readonly #weights = new Map<R, { seed: number; weight: number }>();

  constructor(exchangeArguments: Table) {
    this.#header = textOf(exchangeArguments.get('hash-header'));
    const property = textOf(exchangeArguments.get('hash-property'));
    if (property !== undefined && this.#header !== undefined) {
      throw refuse('hash-header and hash-property are mutually exclusive');
    }
    if (property !== undefined && !HASHED_PROPERTIES.includes(property))
      throw refuse(`Unsupported property: ${property}`);
    this.#property = PROPERTY_LIST.find(({ apiName }) => apiName === property)?.name as 'messageId' | undefined;
    this.variesByMessage = (this.#header ?? property) !== undefined;
  }

  check(key: string): void {
    if (!/^[+-]?\d+$/.test(key)) throw refuse(`The binding key must be an integer: ${erlangTerm(textField(key))}`);
    if (Number(key) < 1) throw refuse('The binding key must be greater than 0');
    if (Number(key) > MAX_WEIGHT) throw refuse(`The binding key must not exceed ${MAX_WEIGHT}`);
  }

  add(rule: R): void {
    this.#weights.set(rule, { seed: crc32(rule.destination.name), weight: Number(rule.key) });
  }

  remove(rule: R): void {
    this.#weights.delete(rule);
  }

  match(routingKey: string, subject: Subject, into: R[]): void {
    const hash = crc32(this.variesByMessage ? this.#hashed(subject) : routingKey);
    let winner: R | undefined;
    let best = -1;
    for (const [rule, { seed, weight }] of this.#weights) {
      const score = -weight / Math.log(scatter(hash ^ Math.imul(seed, 0x9e3779b1)));
      if (score <= best) continue;
      winner = rule;
      best = score;
    }
    if (winner) into.push(winner);
  }

  #hashed({ properties }: Subject): string {
    if (this.#property) return properties[this.#property]?.toString() ?? '';
    const field = properties.headers?.get(this.#header ?? '');
    return field ? fieldKey(field) : '';
  }
}
