import { randomUUID } from 'node:crypto';
import { ApiError, type Casualty, type Change, type Draft, type Loss } from '../../contract/index.ts';
import { badRequest, Refusal } from '../../fields/index.ts';
import { mayEnter } from '../access/permissions.ts';
import type { User } from '../access/users.ts';
import type { Broker } from '../broker.ts';
import { clientsIn } from '../session/client.ts';
import type { Vhost } from '../topology/vhost.ts';
import { builtInName } from './built-in.ts';
import { carryOut } from './carry-out.ts';
import { VhostDraft } from './draft.ts';
import { isLone, loneStep, type LoneStep } from './lone-steps.ts';
import { casualty, lossesOf, lossOfVhost } from './losses.ts';
import { reversalOf } from './reversal.ts';
import { EditSteps } from './steps.ts';

/**
 * Works out what an edit would destroy, and checks all of it before anything is touched. It is the one place that
 * knows this: whether the user agrees to the losses is left to the caller.
 */
export class Planner {
  readonly #broker: Broker;
  readonly #ids = new WeakMap<object, string>();

  constructor(broker: Broker) {
    this.#broker = broker;
  }

  /**
   * Throws what the broker would refuse this user. `leaving` are the built-in clients that the caller will disconnect
   * afterwards: their consumers and temporary queues go with the edit itself.
   */
  draft(user: User, name: string, changes: readonly Change[], leaving: ReadonlySet<string>): Draft {
    if (!mayEnter(user, name) && !user.tags.includes('administrator'))
      throw new ApiError(403, `user '${user.name}' has no access to vhost '${name}'`);
    const vhost = this.#broker.vhosts.get(name);
    if (!vhost) throw new ApiError(404, `there is no vhost '${name}'`);
    if (!vhost.running) throw new ApiError(503, `vhost '${name}' is restarting; try again in a moment`);
    try {
      return this.#draft(vhost, user, changes, leaving);
    } catch (cause) {
      if (!(cause instanceof Refusal)) throw cause;
      throw new ApiError(cause.reason === 'NOT_FOUND' ? 400 : 409, `${cause.reason} - ${cause.message}`, { cause });
    }
  }

  /** Lists what goes when every vhost is deleted, and the one named `remade` is made again with its permissions. */
  lossesOfReset(remade: string): Loss[] {
    return Array.from(this.#broker.vhosts.values(), (vhost) => {
      const loss = lossOfVhost(vhost);
      if (vhost.name !== remade) return this.#identified(loss);
      return this.#identified({ ...loss, fate: 'purged', counts: { ...loss.counts, permissions: 0 } });
    });
  }

  /** Lists what goes with a user, whose connections are closed in every vhost. Any of `ownVhosts` goes too. */
  lossesOfUser(caller: User, name: string, ownVhosts: readonly string[]): Loss[] {
    if (!caller.tags.includes('administrator'))
      throw new ApiError(403, `this needs the tag 'administrator', which user '${caller.name}' lacks`);
    const user = this.#broker.users.get(name);
    if (!user) throw new ApiError(404, `there is no user '${name}'`);
    const counts = { permissions: user.permissions.size, connections: 0 };
    for (const topics of user.topicPermissions.values()) counts.permissions += topics.size;
    const casualties = [...this.#broker.vhosts.values()].flatMap((vhost) => {
      const draft = new VhostDraft(vhost);
      const own = clientsIn(vhost).filter((client) => client.user === user);
      counts.connections += own.length;
      if (ownVhosts.includes(vhost.name)) return lossOfVhost(vhost);
      for (const client of own) draft.disconnect(client);
      draft.autoDelete();
      return lossesOf(draft).map((loss) => ({ ...loss, vhost: vhost.name }));
    });
    const own = { ...casualty(user, 'user', name), counts };
    return [own, ...casualties].map((loss) => this.#identified(loss));
  }

  #draft(vhost: Vhost, user: User, changes: readonly Change[], leaving: ReadonlySet<string>): Draft {
    const draft = new VhostDraft(vhost);
    const steps = new EditSteps(draft, { user });
    let lone: LoneStep | undefined;
    for (const client of changes.some(isLone) ? [] : clientsIn(vhost)) {
      if (leaving.has(builtInName(client) ?? '')) draft.disconnect(client);
    }
    for (const change of changes) {
      if (!isLone(change)) steps.take(change);
      else if (changes.length === 1) lone = loneStep(draft, user, change);
      else throw badRequest(`'${change.do}' cannot be part of a larger edit`);
    }
    steps.finish();
    return {
      losses: [...(lone?.losses ?? []), ...lossesOf(draft)].map((loss) => this.#identified(loss)),
      clashes: draft.clashes,
      declared: Array.from(draft.added.values(), ({ kind, name }) => ({ kind, name })),
      interrupted: lone?.client && builtInName(lone.client),
      skippedBindings: draft.skippedBindings,
      reversal: () => reversalOf(draft),
      async carryOut() {
        if (!lone) return carryOut(draft, { user });
        await lone.carryOut();
        await vhost.broker.synced();
      },
    };
  }

  #identified({ subject, ...loss }: Casualty): Loss {
    const id = this.#ids.get(subject) ?? randomUUID();
    this.#ids.set(subject, id);
    return { id, ...loss };
  }
}
