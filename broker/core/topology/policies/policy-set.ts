import { QUEUE_TYPES, type QueueType } from '../../../contract/management/arguments.ts';
import { Pattern } from '../../access/pattern.ts';
import { type Clue, cluesOf, foldCase, shortestOf } from './pattern-literals.ts';
import { keysUnsupportedBy, type PolicyDefinition } from './policy-keys.ts';

export const POLICY_TARGETS = ['all', 'exchanges', 'queues', 'classic_queues', 'quorum_queues', 'streams'] as const;

const TARGET_OF_TYPE = { classic: 'classic_queues', quorum: 'quorum_queues', stream: 'streams' } as const;
/** Every name contains it. */
const NO_CLUE: Clue = [''];

export interface Policy {
  name: string;
  pattern: string;
  applyTo: (typeof POLICY_TARGETS)[number];
  definition: PolicyDefinition;
  priority: number;
}

/** A queue or an exchange, which need not exist yet. */
export type Subject = { kind: 'exchange'; name: string } | { kind: 'queue'; name: string; type: QueueType };

interface Rule {
  policy: Policy;
  pattern: Pattern;
  clue: Clue;
  /** These types of queue support all of its keys. */
  types: QueueType[];
}

/** Tells whether `apply-to` takes the subject in. */
function addresses({ applyTo }: Policy, subject: Subject): boolean {
  if (subject.kind === 'exchange') return subject.name !== '' && (applyTo === 'all' || applyTo === 'exchanges');
  return applyTo === 'all' || applyTo === 'queues' || applyTo === TARGET_OF_TYPE[subject.type];
}

function suits({ policy, types }: Rule, subject: Subject): boolean {
  return addresses(policy, subject) && (subject.kind === 'exchange' || types.includes(subject.type));
}

/** RabbitMQ leaves a tie to the order of a hash table. Going by name gives every copy of a vhost the same winner. */
function byRank({ policy: a }: Rule, { policy: b }: Rule): number {
  return b.priority - a.priority || (a.name < b.name ? -1 : 1);
}

/** The policies of one kind, indexed by the text that their patterns need. Of those that suit a subject, one applies. */
export class PolicySet {
  readonly byName = new Map<string, Policy>();
  readonly #rules = new Map<string, Rule>();
  readonly #byText = new Map<string, Set<Rule>>();
  readonly #textLengths = new Set<number>();

  /** Replaces any of the same name. Throws if its pattern is no regular expression. */
  put(policy: Policy): void {
    const pattern = new Pattern(policy.pattern);
    this.delete(policy.name);
    const sharers = (clue: Clue): number => clue.reduce((sum, text) => sum + (this.#byText.get(text)?.size ?? 0), 0);
    const [clue = NO_CLUE] = cluesOf(pattern.expression).sort(
      (a, b) => sharers(a) - sharers(b) || shortestOf(b) - shortestOf(a),
    );
    const types = QUEUE_TYPES.filter((type) => keysUnsupportedBy(type, policy.definition).length === 0);
    const rule = { policy, pattern, clue, types };
    this.byName.set(policy.name, policy);
    this.#rules.set(policy.name, rule);
    for (const text of clue) {
      this.#byText.set(text, (this.#byText.get(text) ?? new Set<Rule>()).add(rule));
      this.#textLengths.add(text.length);
    }
  }

  delete(name: string): void {
    const rule = this.#rules.get(name);
    if (!rule) return;
    this.byName.delete(name);
    this.#rules.delete(name);
    for (const text of rule.clue) {
      const rules = this.#byText.get(text);
      rules?.delete(rule);
      if (rules?.size === 0) this.#byText.delete(text);
    }
  }

  /** Throws if a pattern is too slow on the name. */
  winner(subject: Subject): Policy | undefined {
    const rules = this.#ranked(this.#textsIn(subject.name));
    return rules.find((rule) => suits(rule, subject) && rule.pattern.test(subject.name))?.policy;
  }

  /** Lists those whose pattern and `apply-to` match, best first, whether or not they suit a queue of its type. */
  matching(subject: Subject): Policy[] {
    return this.#ranked(this.#textsIn(subject.name))
      .filter(({ policy, pattern }) => addresses(policy, subject) && pattern.test(subject.name))
      .map(({ policy }) => policy);
  }

  /**
   * Finds the winners of many subjects, in steps between which the set must not change. Where a pattern is too slow,
   * and `tooSlow` does not throw, its subjects get no policy: the next best might trim a queue that this one spares.
   */
  *winners<S extends Subject>(
    subjects: readonly S[],
    tooSlow: (policy: Policy, error: unknown) => void,
  ): Generator<void, Map<S, Policy | undefined>> {
    const winners = new Map<S, Policy | undefined>();
    if (this.#rules.size === 0) return winners;
    const byText = new Map<string, S[]>();
    for (const subject of subjects) {
      for (const text of this.#textsIn(subject.name)) {
        if (!byText.get(text)?.push(subject)) byText.set(text, [subject]);
      }
      yield;
    }
    // Many rules may go through one list, so what has been decided since it was last read is taken out.
    const decidedWhenRead = new Map<string, number>();
    const undecided = (text: string): S[] => {
      if (winners.size > (decidedWhenRead.get(text) ?? 0))
        byText.set(text, byText.get(text)?.filter((subject) => !winners.has(subject)) ?? []);
      decidedWhenRead.set(text, winners.size);
      return byText.get(text) ?? [];
    };
    for (const rule of this.#ranked(byText.keys())) {
      const candidates: S[] = [];
      for (const text of rule.clue)
        for (const subject of undecided(text)) if (suits(rule, subject)) candidates.push(subject);
      try {
        const matching = rule.pattern.filter(candidates.map(({ name }) => name));
        for (const subject of candidates) if (matching.has(subject.name)) winners.set(subject, rule.policy);
      } catch (error) {
        tooSlow(rule.policy, error);
        for (const subject of candidates) winners.set(subject, undefined);
      }
      yield;
    }
    return winners;
  }

  #textsIn(name: string): string[] {
    if (this.#rules.size === 0) return [];
    const folded = foldCase(name);
    const texts: string[] = [];
    for (const length of this.#textLengths) {
      const lastStart = length === 0 ? 0 : folded.length - length;
      for (let start = 0; start <= lastStart; start++) {
        const text = folded.slice(start, start + length);
        if (this.#byText.has(text) && !texts.includes(text)) texts.push(text);
      }
    }
    return texts;
  }

  #ranked(texts: Iterable<string>): Rule[] {
    const rules = new Set<Rule>();
    for (const text of texts) for (const rule of this.#byText.get(text) ?? []) rules.add(rule);
    return [...rules].sort(byRank);
  }
}
