import type { Json } from '../values.ts';
import type { errorWords } from '../words/errors.ts';
import type { hintWords, stepWords } from '../words/hints.ts';
import type { lossWords } from '../words/losses.ts';
import type { noteWords } from '../words/notes.ts';

export interface EnglishWords {
  error: typeof errorWords;
  loss: typeof lossWords;
  note: typeof noteWords;
}

type AllWords = EnglishWords['error'] & EnglishWords['loss'] & EnglishWords['note'];

export type FindingCode = keyof AllWords;
export type FindingVariant = {
  [Code in FindingCode]: AllWords[Code] extends { variants: infer Variants } ? keyof Variants : never;
}[FindingCode];
export type HintCode = keyof typeof hintWords | keyof typeof stepWords;

/** An `error` is a refusal, a `loss` is a message gone or stuck, and a `note` shows only on its object. */
export type FindingKind = 'error' | 'loss' | 'note';

export type Facts = Record<string, string | number | undefined>;

export interface Hint {
  code: HintCode;
  facts: Facts;
}

/** A fix loses nothing, so the coach may make it itself. */
export type Fix =
  | { action: 'declare-queue'; queue: string }
  | { action: 'bind'; exchange: string; queue: string; routingKey: string }
  | { action: 'declare-exchange'; exchange: string; queue: string };

export interface Finding {
  id: string;
  kind: FindingKind;
  /** Which mistake it is, and the key of its words in the catalogues. */
  code: FindingCode;
  /** A variant is named only where the code's plain words do not fit the facts. */
  variant: FindingVariant | null;
  /** What it tells of has since ended, as when the missing queue has been declared. */
  isOver: boolean;
  /** It is null when the client never got as far as a vhost. */
  vhost: string | null;
  /** A loss counts its messages exactly, and any other finding counts how often it happened. */
  count: number;
  firstAt: number;
  lastAt: number;
  muted: boolean;
  client: { id: string; name: string } | null;
  queue: string | null;
  exchange: string | null;
  message: number | null;
  /** What the client was told, word for word. */
  reply: { code: number; text: string } | null;
  facts: Facts;
  /** Hints add what the facts at hand allow, such as the name that was probably meant. */
  hints: Hint[];
  comparison: { field: string; current: Json; requested: Json }[];
  fix: Fix | null;
}

/** Each of these works here, but stock RabbitMQ 4.3 refuses it, needs a plugin for it or treats it differently. */
export const READINESS_SEVERITIES = {
  'transient-queue': 'refused',
  'master-locator': 'refused',
  'topic-wildcards': 'refused',
  pattern: 'refused',
  'small-frame-max': 'refused',
  'delayed-exchange': 'refused',
  'hash-exchange': 'plugin',
  'local-random-exchange': 'differs',
  'global-prefetch': 'differs',
  'guest-login': 'differs',
} as const;

export interface ReadinessItem {
  code: keyof typeof READINESS_SEVERITIES;
  severity: 'refused' | 'plugin' | 'differs';
  subject: { kind: 'queue' | 'exchange' | 'binding' | 'policy' | 'user' | 'client'; name: string };
}

/** What restarting a vhost now would keep and lose. */
export interface RestartPreview {
  queues: { name: string; survives: boolean; messages: number; surviving: number }[];
  lostExchanges: string[];
  lostBindings: number;
  connections: number;
}

export interface Readiness {
  items: ReadinessItem[];
  restart: RestartPreview;
}
