import { ApiError, type Change, type Draft, type Loss, type Named } from '#broker/contract';
import type { Actor, ActorChange, ActorStatus, Control, EditChange, Plan, ShownLoss } from '../contract/index.ts';
import { ActorSteps, isConnected } from './actor-steps.ts';
import { Growth, isAgreed } from './consent.ts';
import type { Place } from './place.ts';
import { sceneChanges } from './scene-changes.ts';
import type { ActorRegistry } from './actor-registry.ts';

/** An edit as it would go at this moment. */
interface Prepared {
  plan: Plan;
  draft: Draft;
  actors: ActorSteps;
  /** The actors that the edit does not name. */
  unnamed: ActorStatus[];
}

/** Without `undo`, the edit was refused and nothing has changed. */
interface Outcome {
  plan: Plan;
  undo?: EditChange[];
}

const isActorChange = (change: Change | ActorChange): change is ActorChange => change.do.endsWith('-actor');

function namesOf(items: readonly Named[], kind: Named['kind']): Set<string> {
  return new Set(items.filter((item) => item.kind === kind).map(({ name }) => name));
}

/** Joins the built-in actors to the broker's planner, and makes an edit only if its losses are agreed to. */
export class Editor {
  readonly #control: Control;
  readonly #registry: ActorRegistry;
  readonly #growth = new Growth();
  /** The actors' lineages are kept by vhost and name. */
  readonly #lineages = new Map<string, Map<string, string>>();

  constructor(control: Control, registry: ActorRegistry) {
    this.#control = control;
    this.#registry = registry;
  }

  async plan(place: Place, changes: readonly EditChange[]): Promise<Plan> {
    await this.#catchUp(place);
    return this.#withGrowth(this.#prepare(place, changes).plan);
  }

  planReset(): Plan {
    return this.#planOf(this.#control.lossesOfReset());
  }

  planUserDeletion(caller: string, name: string, ownVhosts: readonly string[]): Plan {
    return this.#planOf(this.#control.lossesOfUser(caller, name, ownVhosts));
  }

  async apply(place: Place, changes: readonly EditChange[], shown: readonly ShownLoss[]): Promise<Outcome> {
    const { plan, undo } = await this.#apply(place, changes, shown);
    return { plan: this.#withGrowth(plan), undo };
  }

  /** Asks for no consent, because a caller such as a lesson in its own vhost wants the losses. */
  async force(place: Place, changes: readonly EditChange[]): Promise<void> {
    const { plan, undo } = await this.#apply(place, changes, undefined);
    if (undo) return;
    const names = plan.clashes.map(({ kind, name }) => `${kind} '${name}'`).join(', ');
    throw new ApiError(409, `nothing was changed, because the scene declares ${names} differently`);
  }

  #planOf(losses: Loss[]): Plan {
    return this.#withGrowth({ losses, clashes: [], renamed: [], skippedBindings: 0 });
  }

  #withGrowth(plan: Plan): Plan {
    return { ...plan, losses: this.#growth.mark(plan.losses, performance.now()) };
  }

  /** Without `shown` every loss is agreed to, and `undo` is left empty, since working it out holds up every client. */
  async #apply(
    place: Place,
    changes: readonly EditChange[],
    shown: readonly ShownLoss[] | undefined,
  ): Promise<Outcome> {
    const { thread } = this.#registry;
    const refOf = ({ actor }: ActorStatus): { vhost: string; name: string } => ({
      vhost: place.vhost,
      name: actor.name,
    });
    const isRefused = ({ plan }: Prepared): boolean =>
      plan.clashes.length > 0 || (shown !== undefined && !isAgreed(plan.losses, shown));
    await this.#catchUp(place);
    let edit = this.#prepare(place, changes);
    const paused = isRefused(edit) ? [] : this.#sendingInVain(place, edit);
    try {
      if (paused.length > 0) {
        await Promise.all(paused.map((status) => thread.call('pause', refOf(status))));
        edit = this.#prepare(place, changes);
      }
      if (isRefused(edit)) return { plan: edit.plan };
      const undo = shown ? [...edit.draft.reversal(), ...edit.actors.undo] : [];
      edit.actors.recordLineages();
      await Promise.all([edit.draft.carryOut(), this.#applyToActors(place, edit)]);
      return { plan: edit.plan, undo };
    } finally {
      await Promise.all(paused.map((status) => thread.call('resume', refOf(status), false)));
    }
  }

  /** The actors' thread reports only every so often, and a plan needs what they hold now. */
  async #catchUp(place: Place): Promise<void> {
    // The registry remembers each vhost it is asked about, so a made-up name must not get that far.
    this.#control.draft(place.user.name, place.vhost, [], new Set());
    if (this.#registry.everyone(place.vhost).some(isConnected)) await this.#registry.thread.call('sync');
  }

  #prepare(place: Place, given: readonly EditChange[]): Prepared {
    const statuses = this.#registry.everyone(place.vhost);
    const [present, own] = [statuses, this.#registry.list(place)].map((list) => list.map(({ actor }) => actor));
    const parts = given.map((change) =>
      change.do === 'open-scene' ? sceneChanges(change, present ?? [], own ?? []) : { changes: [change], renamed: [] },
    );
    const lineages = this.#lineages.get(place.vhost) ?? new Map<string, string>();
    this.#lineages.set(place.vhost, lineages);
    const actors = new ActorSteps(statuses, this.#registry.borrowed(place), lineages);
    const changes: Change[] = [];
    for (const change of parts.flatMap<Change | ActorChange>((part) => part.changes)) {
      if (isActorChange(change)) actors.take(change);
      else changes.push(change);
    }
    if (changes.some((change) => change.do === 'delete-vhost')) {
      for (const { actor } of statuses) actors.take({ do: 'remove-actor', name: actor.name });
    }
    this.#registry.checkChanges(place, actors.wanted);
    for (const actor of actors.wanted.values()) {
      // An auto-delete queue need not go because its consumer connects anew.
      if (actor?.kind === 'consumer' && actor.running && actor.queue !== '')
        changes.push({ do: 'keep', kind: 'queue', name: actor.queue });
    }
    const draftNow = (): Draft => this.#control.draft(place.user.name, place.vhost, changes, actors.leaving);
    let draft = draftNow();
    const leavingBefore = actors.leaving.size;
    this.#interruptConsumers(statuses, draft, actors);
    if (actors.leaving.size > leavingBefore) draft = draftNow();
    const plan = {
      losses: [...draft.losses, ...actors.losses],
      clashes: [...draft.clashes, ...actors.clashes],
      renamed: parts.flatMap((part): Plan['renamed'] => part.renamed),
      skippedBindings: draft.skippedBindings,
    };
    return { plan, draft, actors, unnamed: statuses.filter(({ actor }) => !actors.wanted.has(actor.name)) };
  }

  /** A consumer whose queue is declared again leaves and comes back. One whose queue is deleted is cancelled. */
  #interruptConsumers(statuses: readonly ActorStatus[], { losses, interrupted }: Draft, actors: ActorSteps): void {
    const fates = new Map(losses.filter(({ kind }) => kind === 'queue').map(({ name, fate }) => [name, fate]));
    for (const status of statuses.filter(isConnected)) {
      const { actor } = status;
      const fate = actor.kind === 'consumer' && !actor.subscribe && fates.get(actor.queue);
      if (fate === 'redeclared') actors.leaving.add(actor.name);
      if (fate === 'redeclared' || fate === 'deleted' || actor.name === interrupted) actors.interrupt(status);
    }
  }

  /** The producers that the edit removes or turns elsewhere, and that would fail first on the exchange that it deletes. */
  #sendingInVain({ vhost }: Place, { plan, actors }: Prepared): ActorStatus[] {
    const gone = namesOf(
      plan.losses.filter(({ fate }) => fate === 'deleted' || fate === 'auto-delete'),
      'exchange',
    );
    return this.#registry
      .everyone(vhost)
      .filter(
        ({ actor, state }) =>
          state === 'running' && actor.kind === 'producer' && actors.wanted.has(actor.name) && gone.has(actor.exchange),
      );
  }

  async #applyToActors(place: Place, { draft, actors, unnamed }: Prepared): Promise<void> {
    const registry = this.#registry;
    const [queues, exchanges] = [namesOf(draft.declared, 'queue'), namesOf(draft.declared, 'exchange')];
    const usesDeclared = (actor: Actor): boolean =>
      actor.kind === 'producer'
        ? exchanges.has(actor.exchange)
        : actor.subscribe
          ? exchanges.has(actor.subscribe.exchange)
          : queues.has(actor.queue);
    const settle = async (actor: Actor): Promise<void> => {
      const { name } = actor;
      const isCutOff = actors.leaving.has(name);
      if (actors.wanted.has(name)) await registry.put(place, actor);
      if (actors.reconnects(name) || !actor.running || !(isCutOff || usesDeclared(actor))) return;
      await registry.thread.call('resume', { vhost: place.vhost, name }, isCutOff);
    };
    const staying = [...actors.wanted.values(), ...unnamed.map(({ actor }) => actor)].flatMap((actor) => actor ?? []);
    await registry.remove(
      place,
      [...actors.wanted].filter(([, actor]) => !actor).map(([name]) => name),
    );
    // Consumers first and in order, so that they take their turns in that order and miss nothing.
    for (const actor of staying) if (actor.kind === 'consumer') await settle(actor);
    await Promise.all(staying.filter(({ kind }) => kind === 'producer').map(settle));
  }
}
