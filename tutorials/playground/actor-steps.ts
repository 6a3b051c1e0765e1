import { createHash, randomUUID } from 'node:crypto';
import type { Loss, Named } from '#broker/contract';
import { needsNewConnection } from '../actors/reconnection.ts';
import type { Actor, ActorChange, ActorStatus } from '../contract/index.ts';

/** The key is equal for two actors that are set alike, whether or not they run. */
export function settingsKey(actor: Actor): string {
  return createHash('sha256')
    .update(JSON.stringify({ ...actor, running: undefined }))
    .digest('base64url');
}

export function isConnected({ state }: ActorStatus): boolean {
  return state !== 'stopped' && state !== 'killed' && state !== 'failed';
}

function acksBeforeWork(actor: Actor): boolean {
  return actor.kind === 'consumer' && (actor.ack === 'auto' || actor.ack === 'early');
}

/** What an edit does to the built-in producers and consumers of a vhost. It changes none of them. */
export class ActorSteps {
  /** Maps a name to the settings that the actor is to get, or to undefined if it is to go. */
  readonly wanted = new Map<string, Actor | undefined>();
  /** These lose their connection, for their new settings or because their queue is declared again. */
  readonly leaving = new Set<string>();
  /** These keep their connection when they are given their settings. */
  readonly #staying = new Set<string>();
  readonly clashes: Named[] = [];
  readonly undo: ActorChange[] = [];
  readonly #losses = new Map<string, Loss>();
  readonly #statuses: Map<string, ActorStatus>;
  readonly #borrowed: ReadonlySet<string>;
  readonly #lineages: Map<string, string>;
  /** The lineages of the actors that the edit adds. */
  readonly #added = new Map<string, string>();

  /**
   * `borrowed` log in as another user, and so connect anew for any change that this one makes. `lineages` tell, by
   * name, an actor from a like one that was deleted before it.
   */
  constructor(statuses: readonly ActorStatus[], borrowed: ReadonlySet<string>, lineages: Map<string, string>) {
    this.#lineages = lineages;
    this.#statuses = new Map(statuses.map((status) => [status.actor.name, status]));
    this.#borrowed = borrowed;
  }

  get losses(): Loss[] {
    return [...this.#losses.values()];
  }

  /** Whether being given its settings makes the actor connect. */
  reconnects(name: string): boolean {
    return this.wanted.has(name) && !this.#staying.has(name);
  }

  take(change: ActorChange): void {
    const name = 'actor' in change ? change.actor.name : change.name;
    const old = this.#statuses.get(name);
    if (!old) {
      if (!('actor' in change)) return;
      this.wanted.set(name, change.actor);
      this.#added.set(name, change.restores ?? randomUUID());
      this.undo.push({ do: 'remove-actor', name, was: this.#idOf(change.actor) });
    } else if (change.do === 'add-actor') {
      this.clashes.push({ kind: 'actor', name });
    } else if (!('actor' in change)) {
      this.#replace(old, change.do === 'stop-actor' ? { ...old.actor, running: false } : undefined, change.was);
    } else {
      const running = change.do === 'put-actor' ? change.actor.running : old.actor.running || old.state === 'failed';
      this.#replace(old, { ...change.actor, running }, change.was);
    }
  }

  /** Notes that the actor's connection ends, which matters only to one that can have unfinished messages. */
  interrupt(status: ActorStatus): void {
    if (acksBeforeWork(status.actor) && !this.#losses.has(status.actor.name))
      this.#lose(status, 'interrupted', true, true);
  }

  /** Is called only once the edit is made, so that a plan changes nothing. */
  recordLineages(): void {
    for (const [name, lineage] of this.#added) this.#lineages.set(name, lineage);
    for (const [name, actor] of this.wanted) if (!actor) this.#lineages.delete(name);
  }

  #lineageOf(name: string): string {
    const known = this.#added.get(name) ?? this.#lineages.get(name);
    if (known !== undefined) return known;
    const lineage = randomUUID();
    this.#lineages.set(name, lineage);
    return lineage;
  }

  #idOf(actor: Actor): string {
    return `${this.#lineageOf(actor.name)}:${settingsKey(actor)}`;
  }

  #replace(old: ActorStatus, next: Actor | undefined, was: string | undefined): void {
    const { name } = old.actor;
    const key = settingsKey(old.actor);
    const leaves = isConnected(old) && (!next || this.#borrowed.has(name) || needsNewConnection(old.actor, next));
    this.wanted.set(name, next);
    if (leaves) this.leaving.add(name);
    else if (isConnected(old)) this.#staying.add(name);
    if (next && settingsKey(next) === key) {
      if (leaves) this.interrupt(old);
      return;
    }
    this.#lose(old, next ? 'replaced' : 'deleted', was === undefined || was === this.#idOf(old.actor), leaves);
    this.undo.push(
      next
        ? { do: 'change-actor', actor: old.actor, was: this.#idOf(next) }
        : { do: 'add-actor', actor: old.actor, restores: this.#lineageOf(name) },
    );
  }

  #lose({ actor, unfinished, counts }: ActorStatus, fate: Loss['fate'], isAsked: boolean, leaves: boolean): void {
    const held =
      leaves && acksBeforeWork(actor)
        ? { counts: { unfinished }, arrivals: counts.received }
        : { counts: {}, arrivals: 0 };
    this.#losses.set(actor.name, {
      id: this.#idOf(actor),
      kind: 'actor',
      name: actor.name,
      fate,
      isAsked,
      isRemade: !isAsked,
      ...held,
    });
  }
}
