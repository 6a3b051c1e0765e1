import type { Change } from './edits.ts';

export const MESSAGE_MEASURES = ['ready', 'unacked', 'delayed', 'retained', 'unfinished'] as const;
export const OBJECT_MEASURES = [
  'queues',
  'exchanges',
  'bindings',
  'consumers',
  'policies',
  'permissions',
  'connections',
] as const;
export type Measure = (typeof MESSAGE_MEASURES)[number] | (typeof OBJECT_MEASURES)[number];

export interface Loss {
  /** An object that takes this one's name later has another id. */
  id: string;
  kind: 'queue' | 'exchange' | 'binding' | 'policy' | 'vhost' | 'connection' | 'consumer' | 'actor' | 'user';
  name: string;
  /** It is given only in a plan that spans vhosts. */
  vhost?: string;
  /**
   * `owner-closed` is an exclusive queue's, `trimmed` and `expiring` come of a policy, `replaced` loses its settings,
   * and `interrupted` is a built-in client that is disconnected. The last three stay, but their `outlet` no longer
   * leads to a queue.
   */
  fate:
    | 'deleted'
    | 'redeclared'
    | 'auto-delete'
    | 'owner-closed'
    | 'purged'
    | 'trimmed'
    | 'expiring'
    | 'replaced'
    | 'interrupted'
    | 'drops-dead-letters'
    | 'retains-dead-letters'
    | 'drops-unroutable';
  /**
   * What goes with it. `retained` are dead letters that have yet to leave, and `unfinished` the messages that a
   * built-in consumer has acked before working on them.
   */
  counts: Partial<Record<Measure, number>>;
  /** Rises with every message that it takes in, even while its counts stay level. */
  arrivals: number;
  /** The edit names it, so that this is no surprise. What goes with it may still be. */
  isAsked: boolean;
  /** An undo names it, but it has been made anew or changed since the edit. */
  isRemade?: boolean;
  /** It names the dead-letter or alternate exchange, which goes or is left without a queue. */
  outlet?: { name: string; isDeleted: boolean };
  /** More keeps coming, so the counts are only those of this moment. */
  isGrowing?: boolean;
  /** Too many messages would have to be read to tell exactly how many a limit in bytes trims. */
  isEstimate?: boolean;
  /** Where trimmed messages are sent. */
  deadLetterExchange?: string;
  expiresMs?: number;
}

/** A casualty is a loss that holds the object itself in place of its id. */
export type Casualty = Omit<Loss, 'id'> & { subject: object };

export interface Named {
  kind: Loss['kind'];
  name: string;
}

/** A draft has passed every check, and is good only for the turn in which it was made. */
export interface Draft {
  losses: Loss[];
  /** What has a name that the edit wants for something else. With any, it cannot be carried out. */
  clashes: Named[];
  declared: Named[];
  /** It names the built-in client whose connection or consumer the edit ends. */
  interrupted: string | undefined;
  /** How many `rebind` steps are passed over. */
  skippedBindings: number;
  /** Gives the changes that undo it for queues, exchanges and bindings. Ask before it is carried out. */
  reversal(): Change[];
  /** Does all of it at once, and resolves when that is on disk. */
  carryOut(): Promise<void>;
}

export function messagesOf({ counts }: Pick<Loss, 'counts'>): number {
  return MESSAGE_MEASURES.reduce((sum, measure) => sum + (counts[measure] ?? 0), 0);
}
