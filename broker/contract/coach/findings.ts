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

/** `error`: the broker refused. `loss`: a message is gone or stuck. `note`: shown only on the object concerned. */
export type FindingKind = 'error' | 'loss' | 'note';

export type Facts = Record<string, string | number | undefined>;

export interface Hint {
  code: HintCode;
  facts: Facts;
}

/** A repair that loses nothing, which the coach can make itself. */
export type Fix =
  | { action: 'declare-queue'; queue: string }
  | { action: 'bind'; exchange: string; queue: string; routingKey: string }
  /** A fanout exchange for dead letters, and a queue bound to it. */
  | { action: 'declare-exchange'; exchange: string; queue: string };

export interface Finding {
  id: string;
  kind: FindingKind;
  /** Which mistake it is, and the key of its words in the catalogues. */
  code: FindingCode;
  /** Which of the code's variants fits the facts, if its plain words do not. */
  variant: FindingVariant | null;
  /** What it tells of has since ended, as when the missing queue has been declared. */
  isOver: boolean;
  /** Null when the client never got as far as a vhost. */
  vhost: string | null;
  /** For a loss, the exact number of messages; otherwise how often it happened. */
  count: number;
  firstAt: number;
  lastAt: number;
  muted: boolean;
  client: { id: string; name: string } | null;
  queue: string | null;
  exchange: string | null;
  /** The latest traced message concerned. */
  message: number | null;
  /** What the client was told, word for word. */
  reply: { code: number; text: string } | null;
  facts: Facts;
  /** Further sentences that the facts at hand allow, such as the name that was probably meant. */
  hints: Hint[];
  /** Two declarations side by side. */
  comparison: { field: string; current: Json; requested: Json }[];
  fix: Fix | null;
}

/** Something that works here, and that stock RabbitMQ 4.3 refuses or needs a plugin for. */
export interface ReadinessItem {
  code:
    | 'transient-queue'
    | 'master-locator'
    | 'topic-wildcards'
    | 'pattern'
    | 'global-prefetch'
    | 'small-frame-max'
    | 'delayed-exchange'
    | 'hash-exchange'
    | 'local-random-exchange'
    | 'guest-login';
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
