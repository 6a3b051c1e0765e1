import type { Matcher, Rule, Subject } from './matcher.ts';

/** The empty key has no words, but `a.` has two, the second of them empty. */
export function topicWords(key: string): string[] {
  if (key === '') return [];
  // `split` is a call into the runtime that takes twice as long as this loop.
  const words: string[] = [];
  let start = 0;
  for (let dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', start)) {
    words.push(key.slice(start, dot));
    start = dot + 1;
  }
  words.push(key.slice(start));
  return words;
}

class TrieNode<R> {
  words: Map<string, TrieNode<R>> | undefined;
  star: TrieNode<R> | undefined;
  hash: TrieNode<R> | undefined;
  rules: Set<R> | undefined;
  /** For a `#` node: the match that last entered it, and the earliest word it was entered at. */
  visit = 0;
  enteredAt = 0;

  get unused(): boolean {
    return !this.words?.size && !this.star && !this.hash && !this.rules?.size;
  }

  child(word: string): TrieNode<R> | undefined {
    return word === '*' ? this.star : word === '#' ? this.hash : this.words?.get(word);
  }

  setChild(word: string, node: TrieNode<R> | undefined): void {
    if (word === '*') this.star = node;
    else if (word === '#') this.hash = node;
    else if (node) (this.words ??= new Map()).set(word, node);
    else this.words?.delete(word);
  }
}

/** A trie of words. Each pair of node and position is visited once, so no number of `#` makes a match slow. */
export class TopicMatcher<R extends Rule> implements Matcher<R> {
  readonly variesByMessage = false;
  readonly #root = new TrieNode<R>();
  #visit = 0;

  add(rule: R): void {
    let node = this.#root;
    for (const word of topicWords(rule.key)) {
      const child = node.child(word) ?? new TrieNode<R>();
      node.setChild(word, child);
      node = child;
    }
    (node.rules ??= new Set()).add(rule);
  }

  remove(rule: R): void {
    this.#prune(this.#root, topicWords(rule.key), 0, rule);
  }

  match(routingKey: string, _subject: Subject, into: R[]): void {
    this.#visit++;
    this.#walk(this.#root, topicWords(routingKey), 0, into);
  }

  #prune(node: TrieNode<R>, words: string[], at: number, rule: R): void {
    const word = words[at];
    if (word === undefined) {
      node.rules?.delete(rule);
      return;
    }
    const child = node.child(word);
    if (!child) return;
    this.#prune(child, words, at + 1, rule);
    if (child.unused) node.setChild(word, undefined);
  }

  #walk(node: TrieNode<R>, words: string[], at: number, into: R[]): void {
    const { hash } = node;
    if (hash) {
      const covered = hash.visit === this.#visit ? hash.enteredAt : words.length + 1;
      hash.visit = this.#visit;
      hash.enteredAt = Math.min(at, covered);
      for (let next = at; next < covered; next++) this.#walk(hash, words, next, into);
    }
    if (at === words.length) {
      if (node.rules) for (const rule of node.rules) into.push(rule);
      return;
    }
    const literal = node.words?.get(words[at] as string);
    if (literal) this.#walk(literal, words, at + 1, into);
    if (node.star) this.#walk(node.star, words, at + 1, into);
  }
}
