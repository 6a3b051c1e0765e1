import type { DestinationKind, Hint, HintCode } from '../../contract/index.ts';
import {
  type Requester,
  type Exchange,
  mayEnter,
  type Observer,
  owningVhost,
  type Queue,
  type QueueHost,
  type RemovalCause,
  unlikeness,
  type User,
  type Vhost,
} from '../../core/index.ts';
import type { ClientProfiles } from '../clients.ts';

const MOST_DEPARTURES = 2000;
const MOST_NAMES_COMPARED = 10_000;
const MOST_UNLIKE = 0.41;

const DEPARTURE_HINTS: Record<Departure['cause'], HintCode> = {
  deleted: 'was-deleted',
  'auto-delete': 'was-auto-deleted',
  'owner-closed': 'was-exclusive',
  expired: 'was-expired',
  restart: 'was-transient',
};

interface Departure {
  cause: RemovalCause | 'restart';
  at: number;
  /** It was durable, shared and without arguments, as the coach would declare it. */
  wasPlain: boolean;
}

export function didYouMean(typed: string, names: Iterable<string>): Hint[] {
  let nearest: string | undefined;
  let least = MOST_UNLIKE;
  let compared = 0;
  for (const name of names) {
    if (++compared > MOST_NAMES_COMPARED) break;
    const distance = name === typed ? 1 : unlikeness(typed, name);
    if (distance < least) [nearest, least] = [name, distance];
  }
  return nearest === undefined ? [] : [{ code: 'did-you-mean', facts: { name: nearest } }];
}

const tableOf = (vhost: Vhost, kind: DestinationKind): Map<string, unknown> =>
  kind === 'queue' ? vhost.queues : vhost.exchanges;
const keyOf = ({ name: vhost }: QueueHost, kind: DestinationKind, name: string): string =>
  `${kind} ${vhost.length} ${vhost}${name}`;

/** A report's `isOver` is made here, so that the finding keeps no connection or message alive through it. */
export function onceDeclared(kind: DestinationKind, name: string): (vhost: Vhost | undefined) => boolean {
  return (vhost) => vhost !== undefined && tableOf(vhost, kind).has(name);
}

function isPlain(target: Queue | Exchange): boolean {
  const { durable, autoDelete, type, arguments: args } = target;
  return (
    durable &&
    !autoDelete &&
    type === owningVhost(target).options.defaultQueueType &&
    [...args.keys()].every((name) => name === 'x-queue-type')
  );
}

/** What the broker itself does not keep: who made each queue and exchange, and what became of those that went. */
export class Memory {
  readonly observer: Observer;
  readonly #origins = new WeakMap<Queue | Exchange, Hint>();
  readonly #departures = new Map<string, Departure>();
  #hasForgotten = false;

  constructor(profiles: ClientProfiles) {
    const added = (target: Queue | Exchange, requester: Requester): void => {
      // With no user it came from a definitions file, or is the broker's own.
      if (!requester.user) return;
      const creator = profiles.behind(requester)?.view.name ?? 'HTTP API';
      this.#origins.set(target, { code: 'created-by', facts: { creator, createdAt: Date.now() } });
    };
    const removed = (target: Queue | Exchange, cause: Departure['cause']): void => {
      const { vhost, kind, name } = target;
      this.#departures.set(keyOf(vhost, kind, name), { cause, at: Date.now(), wasPlain: isPlain(target) });
      // Half go at once, since a map is slow to give up its first entry again and again.
      if (this.#departures.size < 2 * MOST_DEPARTURES) return;
      this.#hasForgotten = true;
      for (const key of [...this.#departures.keys()].slice(0, MOST_DEPARTURES)) this.#departures.delete(key);
    };
    this.observer = {
      queueAdded: added,
      exchangeAdded: added,
      queueRemoved: removed,
      exchangeRemoved: removed,
      vhostStopped({ queues, exchanges }, how) {
        if (how === 'delete') return;
        for (const target of [...queues.values(), ...exchanges.values()])
          if (!target.durable) removed(target, 'restart');
      },
    };
  }

  originOf(target: Queue | Exchange): Hint[] {
    const origin = this.#origins.get(target);
    return origin ? [origin] : [];
  }

  departureOf(vhost: QueueHost, kind: DestinationKind, name: string): Departure | undefined {
    return this.#departures.get(keyOf(vhost, kind, name));
  }

  /** Why there is nothing of this name, and what may have been meant. It names no vhost that the user cannot enter. */
  whyMissing(vhost: Vhost, kind: DestinationKind, name: string, user: User | undefined, isPublish: boolean): Hint[] {
    const departure = this.departureOf(vhost, kind, name);
    if (departure) return [{ code: DEPARTURE_HINTS[departure.cause], facts: { deletedAt: departure.at } }];
    const hints = didYouMean(name, tableOf(vhost, kind).keys());
    if (name !== '' && tableOf(vhost, kind === 'queue' ? 'exchange' : 'queue').has(name)) {
      const code = kind === 'exchange' ? 'is-a-queue' : isPublish ? 'is-an-exchange' : 'needs-a-queue';
      if (isPublish || kind === 'queue') hints.unshift({ code, facts: { name } });
    }
    const elsewhere = [...vhost.broker.vhosts.values()].find(
      (other) => other.name !== vhost.name && tableOf(other, kind).has(name) && user && mayEnter(user, other.name),
    );
    if (elsewhere) hints.push({ code: 'in-other-vhost', facts: { vhost: elsewhere.name } });
    return hints.length > 0 || this.#hasForgotten ? hints : [{ code: 'never-existed', facts: {} }];
  }
}
