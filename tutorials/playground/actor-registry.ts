import { ApiError } from '#broker/contract';
import type { StatusChange } from '../actors/pool.ts';
import { ActorThread } from '../actors/thread.ts';
import {
  ACTOR_LIMITS,
  noCounts,
  type Actor,
  type ActorCommand,
  type ActorStatus,
  type Control,
} from '../contract/index.ts';
import { isAdministrator, type Place } from './place.ts';
import { Revision } from './revision.ts';
import type { ActorStore } from './actor-store.ts';

interface Member {
  owner: string;
  status: ActorStatus | undefined;
  /** It is from before the host started, and the actors' thread has not yet heard of it. */
  isDormant?: boolean;
}

/** It comes back stopped, so that nothing is sent or consumed that the user did not ask for. */
function dormant(owner: string, actor: Actor): Member {
  const status = { actor: { ...actor, running: false }, counts: noCounts(), held: [], unfinished: 0, recent: [] };
  return { owner, status: { ...status, state: 'stopped' }, isDormant: true };
}

interface VhostActors {
  members: Map<string, Member>;
  revision: Revision;
}

/**
 * The built-in actors of every vhost, and whose each is. An actor logs in as the user who last started or changed it,
 * so only that user or an administrator may see it or tell it what to do.
 */
export class ActorRegistry {
  readonly thread: ActorThread;
  readonly #control: Control;
  readonly #store: ActorStore;
  readonly #onError: (error: unknown) => void;
  readonly #vhosts = new Map<string, VhostActors>();

  constructor(control: Control, store: ActorStore, workerPath: string, onError: (error: unknown) => void) {
    this.#control = control;
    this.#store = store;
    this.#onError = onError;
    this.thread = new ActorThread(workerPath, {
      onChanges: (changes) => this.#record(changes),
      onDeath: (error) => {
        onError(error);
        this.#failAll(`the actors' thread stopped: ${error.message}`);
      },
    });
  }

  knows(vhost: string): boolean {
    return this.#vhosts.has(vhost);
  }

  revision(vhost: string): Revision {
    return this.#actorsOf(vhost).revision;
  }

  list({ user, vhost }: Place): ActorStatus[] {
    const members = [...this.#actorsOf(vhost).members.values()];
    return members.flatMap(({ owner, status }) =>
      status && (owner === user.name || isAdministrator(user)) ? status : [],
    );
  }

  /** Lists every user's actors, since an edit of a queue concerns them all. */
  everyone(vhost: string): ActorStatus[] {
    return [...this.#actorsOf(vhost).members.values()].flatMap(({ status }) => status ?? []);
  }

  /** Names the actors that log in as another user. */
  borrowed({ user, vhost }: Place): Set<string> {
    const members = [...this.#actorsOf(vhost).members];
    return new Set(members.filter(([, { owner }]) => owner !== user.name).map(([name]) => name));
  }

  /** Throws unless the user may put each of these, and remove those that have no settings. */
  checkChanges(place: Place, wanted: ReadonlyMap<string, Actor | undefined>): void {
    const { members } = this.#actorsOf(place.vhost);
    let count = members.size;
    for (const [name, actor] of wanted) {
      this.#checkOwner(place, name);
      count += Number(actor !== undefined) - Number(members.has(name));
    }
    if (count > ACTOR_LIMITS.perVhost) {
      throw new ApiError(409, `a vhost has at most ${ACTOR_LIMITS.perVhost} built-in producers and consumers`);
    }
  }

  async put(place: Place, actor: Actor): Promise<void> {
    const { members } = this.#actorsOf(place.vhost);
    this.checkChanges(place, new Map([[actor.name, actor]]));
    members.set(actor.name, { owner: place.user.name, status: members.get(actor.name)?.status });
    this.#store.put(place.vhost, place.user.name, actor);
    await this.thread.call('put', place.vhost, actor, this.#control.endpoint(place.user.name));
  }

  async command(place: Place, name: string, command: ActorCommand): Promise<void> {
    const { members } = this.#actorsOf(place.vhost);
    const member = members.get(name);
    if (!member?.status) throw new ApiError(404, `there is no producer or consumer named '${name}'`);
    this.#checkOwner(place, name);
    const ref = { vhost: place.vhost, name };
    if (command.type === 'remove') {
      members.delete(name);
      this.#store.remove(({ vhost, actor }) => vhost === place.vhost && actor.name === name);
      return this.thread.call('remove', ref);
    }
    if (member.isDormant) await this.put(place, member.status.actor);
    if (command.type === 'start') {
      // After the worker has died, only the host remembers the actor.
      if (member.status.state === 'failed') return this.put(place, { ...member.status.actor, running: true });
      member.owner = place.user.name;
    }
    await this.thread.call('command', ref, command, this.#control.endpoint(place.user.name));
  }

  async remove(place: Place, names: string[]): Promise<void> {
    await Promise.all(names.map((name) => this.command(place, name, { type: 'remove' })));
  }

  /** Removes every actor of every vhost. */
  async removeAll(): Promise<void> {
    this.#store.remove(() => true);
    await Promise.all([...this.#vhosts.keys()].map((vhost) => this.#removeVhost(vhost)));
    await this.#store.saved();
  }

  async stop(): Promise<void> {
    for (const { revision } of this.#vhosts.values()) revision.bump();
    await Promise.all([this.thread.stop(), this.#store.saved()]);
  }

  async #removeVhost(vhost: string): Promise<void> {
    const { members } = this.#actorsOf(vhost);
    const names = [...members.keys()];
    members.clear();
    this.#store.remove((entry) => entry.vhost === vhost);
    await Promise.all(names.map((name) => this.thread.call('remove', { vhost, name })));
  }

  #checkOwner({ user, vhost }: Place, name: string): void {
    const owner = this.#actorsOf(vhost).members.get(name)?.owner ?? user.name;
    if (owner !== user.name && !isAdministrator(user)) throw new ApiError(403, `'${name}' belongs to another user`);
  }

  #actorsOf(vhost: string): VhostActors {
    const actors = this.#vhosts.get(vhost) ?? {
      members: new Map(this.#store.of(vhost).map(({ owner, actor }) => [actor.name, dormant(owner, actor)])),
      revision: new Revision(),
    };
    this.#vhosts.set(vhost, actors);
    return actors;
  }

  #record(changes: StatusChange[]): void {
    for (const { vhost, name, status } of changes) {
      const { members, revision } = this.#actorsOf(vhost);
      const member = members.get(name);
      // An actor fails when its vhost is deleted, and then there is nothing for it to come back to.
      if (member && status?.state === 'failed' && !this.#control.hasVhost(vhost))
        this.#removeVhost(vhost).catch(this.#onError);
      if (member) member.status = status;
      revision.bump();
    }
  }

  #failAll(error: string): void {
    for (const { members, revision } of this.#vhosts.values()) {
      for (const member of members.values())
        member.status &&= { ...member.status, state: 'failed', error, held: [], unfinished: 0 };
      revision.bump();
    }
  }
}
