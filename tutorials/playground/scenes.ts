import { ApiError, type HostStatus } from '#broker/contract';
import { SCENE_VERSION, type Actor, type Control, type Scene } from '../contract/index.ts';
import { snapshotOf, type Place } from './place.ts';
import { planTopology, topologyOf, type Plan } from './topology.ts';
import type { Troupe } from './troupe.ts';

/** Whether carrying out the plan would pull this actor's queue or exchange from under it. */
export function isUprooted(actor: Actor, plan: Plan): boolean {
  if (actor.kind === 'producer') return actor.ratePerSecond > 0 && plan.deletedExchanges.has(actor.exchange);
  return actor.subscribe ? plan.deletedExchanges.has(actor.subscribe.exchange) : plan.deletedQueues.has(actor.queue);
}

/** The broker would refuse such a binding too, but only after the deletions. */
function checkBindings({ bindings }: Scene, homes: Scene[]): void {
  const names = (list: 'queues' | 'exchanges'): Set<string> =>
    new Set(homes.flatMap((home) => home[list].map(({ name }) => name)));
  const known = { queue: names('queues'), exchange: names('exchanges') };
  for (const { source, destination, destinationType } of bindings) {
    for (const [kind, name] of [
      ['exchange', source],
      [destinationType, destination],
    ] as const) {
      if (name.startsWith('amq.') || known[kind].has(name)) continue;
      throw new ApiError(
        400,
        `nothing was changed, because a binding needs ${kind} '${name}', which is not in the scene`,
      );
    }
  }
}

/** Reads a vhost as a scene, and sets a scene up in one. */
export class Scenes {
  readonly control: Control;
  readonly troupe: Troupe;

  constructor(control: Control, troupe: Troupe) {
    this.control = control;
    this.troupe = troupe;
  }

  async status({ user }: Place): Promise<HostStatus> {
    return (await (await this.control.request(user.name, '/api/warren/status')).json()) as HostStatus;
  }

  async read(place: Place): Promise<Scene> {
    const topology = topologyOf(await snapshotOf(this.control, place));
    return { version: SCENE_VERSION, ...topology, actors: this.troupe.list(place).map(({ actor }) => actor) };
  }

  /** `add` refuses to touch what is declared otherwise, `amend` declares it anew, and `replace` also deletes the rest. */
  async apply(place: Place, scene: Scene, mode: 'add' | 'amend' | 'replace'): Promise<void> {
    const current = await this.read(place);
    const plan = planTopology(current, scene, mode === 'replace');
    if (mode === 'add' && plan.conflicts.length > 0) {
      throw new ApiError(
        409,
        `nothing was changed, because the scene declares ${plan.conflicts.join(', ')} differently`,
      );
    }
    checkBindings(scene, mode === 'replace' ? [scene] : [scene, current]);
    if (plan.rehearsal.length > 0) await this.troupe.run(place, plan.rehearsal);
    const named = new Set(scene.actors.map(({ name }) => name));
    const others = current.actors.filter(({ name }) => !named.has(name));
    const uprooted = current.actors.filter((actor) => isUprooted(actor, plan));
    await Promise.all(uprooted.map(({ name }) => this.troupe.command(place, name, { type: 'stop' })));
    await this.troupe.run(place, plan.errands);
    if (mode === 'replace')
      await this.troupe.remove(
        place,
        others.map(({ name }) => name),
      );
    await this.cast(place, [
      ...scene.actors,
      ...others.filter((actor) => mode !== 'replace' && uprooted.includes(actor)),
    ]);
  }

  /** Consumers first and in order, so that they take their turns in that order and miss nothing. */
  async cast(place: Place, actors: Actor[]): Promise<void> {
    for (const actor of actors) if (actor.kind === 'consumer') await this.troupe.put(place, actor);
    await Promise.all(actors.filter(({ kind }) => kind === 'producer').map((actor) => this.troupe.put(place, actor)));
  }
}
