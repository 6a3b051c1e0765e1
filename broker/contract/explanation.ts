import { z } from 'zod';
import type { Hop } from './events.ts';
import type { BindingView } from './topology.ts';
import { nameSchema, tableSchema, type TypedField } from './values.ts';

export const explainSchema = z.object({ routing_key: nameSchema, headers: tableSchema.optional() });
export type ExplainRequest = z.infer<typeof explainSchema>;

/** It pairs one word of a topic pattern with the words of the key that it took or failed on. */
export interface WordVerdict {
  /** It is null for words that the pattern has no place for, at the end of the key or inside it. */
  pattern: string | null;
  /** It is empty when `#` took none, or the key had ended. */
  words: string[];
  matched: boolean;
}

export interface HeaderVerdict {
  expected: TypedField;
  actual: TypedField | null;
  /** `type` means that it reads the same but has another type, and `ignored` that this mode leaves out `x-` keys. */
  result: 'equal' | 'missing' | 'different' | 'type' | 'ignored';
}

export type VerdictDetail =
  | { kind: 'fanout' }
  /** `key` is the routing key, or the CC or BCC key, that it was compared with. */
  | { kind: 'direct'; key: string }
  | { kind: 'topic'; key: string; words: WordVerdict[] }
  | { kind: 'headers'; mode: 'all' | 'any' | 'all-with-x' | 'any-with-x'; headers: HeaderVerdict[] }
  | { kind: 'hash'; weight: number; totalWeight: number }
  /** Chosen by chance among `total` bindings, so the next message may go another way. */
  | { kind: 'random'; total: number };

export interface BindingVerdict extends Omit<BindingView, 'counts'> {
  matched: boolean;
  detail: VerdictDetail;
}

export interface ExplainedHop extends Pick<Hop, 'exchange' | 'from' | 'via'> {
  /** A delayed exchange gives the type that it routes by. */
  type: string;
}

export interface Explanation {
  exchange: string;
  routingKey: string;
  queues: string[];
  hops: ExplainedHop[];
  /** The verdicts of all hops are in one list, and `source` names the hop. */
  bindings: BindingVerdict[];
  /** It counts the verdicts left out of a long list. Matches and the nearest miss are kept first. */
  omitted: number;
  nearestMiss: string | null;
}
