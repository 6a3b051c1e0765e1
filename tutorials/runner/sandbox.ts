import { isDeepStrictEqual } from 'node:util';
import { ApiError, apiPath, type Change, type Finding } from '#broker/contract';
import type { Scene, SceneQueue } from '../contract/index.ts';
import { isAdministrator, snapshotOf, type Place } from '../playground/place.ts';
import type { Scenes } from '../playground/scenes.ts';

type PolicyKind = 'policies' | 'operator-policies';

interface Policy {
  name: string;
}

/** Holds what a learner has built in a step, while they are in another. */
export interface Work {
  scene: Scene;
  policies: [kind: PolicyKind, policy: Policy][];
}

function partsOf({ exchanges, queues, bindings, actors }: Scene): string[] {
  const settings = actors.map((actor) => ({ ...actor, running: undefined }));
  return [...exchanges, ...queues, ...bindings, ...settings].map((part) => JSON.stringify(part)).sort();
}

/** Sets up and clears a lesson's vhost. Nothing here reaches another vhost. */
export class Sandbox {
  readonly scenes: Scenes;
  readonly place: Place;
  /** Actors that have made way for the learner's program. They stay in the scene, disconnected. */
  readonly aside = new Set<string>();
  /** The learner's program declares this queue in its own way, which every step then follows. */
  adopted: SceneQueue | undefined;

  constructor(scenes: Scenes, place: Place) {
    this.scenes = scenes;
    this.place = place;
  }

  /** Calls the HTTP API about this vhost: `api('PUT', 'warren/pause')` is `PUT /api/warren/pause/VHOST`. */
  api(method: string, resource: string, body?: object, ...rest: string[]): Promise<Response> {
    return this.#request(this.place.user.name, method, `${resource}/${apiPath(this.place.vhost, ...rest)}`, body);
  }

  /** Makes the vhost or changes its settings, for which the learner needs no tag. Nobody else is given a permission. */
  async configure(settings: object): Promise<void> {
    await this.#request(
      this.scenes.control.hostLogin,
      'PUT',
      `vhosts/${apiPath(this.place.vhost)}?grant=false`,
      settings,
    );
  }

  /** Is as `api`, with the host's rights, for what only an administrator may do to this vhost. */
  #administer(method: string, resource: string, body?: object, ...rest: string[]): Promise<Response> {
    return this.#request(
      this.scenes.control.hostLogin,
      method,
      `${resource}/${apiPath(this.place.vhost, ...rest)}`,
      body,
    );
  }

  async #request(user: string, method: string, path: string, body?: object): Promise<Response> {
    const init = { method, headers: { 'content-type': 'application/json' }, body: body && JSON.stringify(body) };
    const response = await this.scenes.control.request(user, `/api/${path}`, init);
    if (!response.ok) throw new ApiError(409, `${method} /api/${path} was refused: ${await response.text()}`);
    return response;
  }

  /** An operator's policies and limits are not lifted for a learner who could not lift them. */
  get #policyKinds(): readonly PolicyKind[] {
    return isAdministrator(this.place.user) ? ['policies', 'operator-policies'] : ['policies'];
  }

  /** Makes the vhost if need be, and undoes whatever a step or the learner may have switched on. */
  async open(): Promise<void> {
    // The lessons count on classic queues, whatever the configuration file makes the default.
    await this.configure({ tracing: false, description: 'A Warren lesson', default_queue_type: 'classic' });
    // The sample programs log in as the user that the Connect page names, who may not be the one at the studio.
    // The launcher's own login is in no list, and needs no permission.
    const { scenes, place } = this;
    const logins = [place.user.name, (await scenes.status(place)).endpoint.username];
    const users = (await (await scenes.control.request(scenes.control.hostLogin, '/api/users')).json()) as {
      name: string;
    }[];
    for (const { name } of users.filter((user) => logins.includes(user.name))) {
      await this.#administer('PUT', 'permissions', { configure: '.*', write: '.*', read: '.*' }, name);
    }
    await this.api('DELETE', 'warren/faults');
    await this.api('DELETE', 'warren/pause');
    await this.liftRules();
  }

  /** Removes the policies and limits that a step does not count on, be they the learner's or a configuration file's. */
  async liftRules(): Promise<void> {
    for (const kind of this.#policyKinds) {
      for (const { name } of await this.#list<Policy>(kind)) await this.#administer('DELETE', kind, undefined, name);
    }
    if (!isAdministrator(this.place.user)) return;
    for (const { value } of await this.#list<{ value: object }>('vhost-limits')) {
      for (const limit of Object.keys(value)) await this.api('DELETE', 'vhost-limits', undefined, limit);
    }
  }

  async #list<Row>(resource: string): Promise<Row[]> {
    return (await (await this.#administer('GET', resource)).json()) as Row[];
  }

  /** Makes room for the learner's program: an actor that has stepped aside never runs, and its queue is as it wants. */
  adapted(scene: Scene): Scene {
    const actors = scene.actors.map((actor) => (this.aside.has(actor.name) ? { ...actor, running: false } : actor));
    const queues = scene.queues.map((queue) => (queue.name === this.adopted?.name ? this.adopted : queue));
    return { ...scene, queues, actors };
  }

  /**
   * Brings the vhost to this scene, with every queue empty. With `amend`, what the scene lacks is left there too.
   * What is already right is left alone, so the picture holds still and the learner's own programs stay connected.
   */
  async arrange(scene: Scene, mode: 'replace' | 'amend' = 'replace'): Promise<void> {
    const { control, registry, editor } = this.scenes;
    const { place } = this;
    await registry.thread.call('closeOneOff', place.vhost);
    const statuses = registry.list(place);
    // The broker's counts of a client end only with its connection. All connect anew, so that they keep their order.
    // One of another protocol may keep its subscriptions in a queue that is about to be deleted.
    const isUsed = statuses.some(
      ({ actor, counts, state }) => counts.sent + counts.received > 0 || state === 'frozen' || actor.speaks,
    );
    const wanted = new Set(scene.actors.map(({ name }) => name));
    await Promise.all(
      statuses.map(async ({ actor }) => {
        if (!wanted.has(actor.name)) return registry.remove(place, [actor.name]);
        if (isUsed) await registry.command(place, actor.name, { type: 'stop' });
        await registry.thread.call('reset', { vhost: place.vhost, name: actor.name });
      }),
    );
    control.clearRetained(place.vhost);
    await editor.force(place, [
      ...(await this.#emptying(mode)),
      { do: 'open-scene', scene: this.adapted(scene), mode },
    ]);
    control.clearPicture(place.vhost);
    if (mode === 'replace') await this.#dismissFindings();
  }

  /** Steps reuse their queues' names, so an earlier step's warning would hang on a queue that has no such fault. */
  async #dismissFindings(): Promise<void> {
    const { control } = this.scenes;
    const { vhost } = this.place;
    const listed = await this.#request(control.hostLogin, 'GET', `warren/findings?vhost=${apiPath(vhost)}`);
    for (const { id } of ((await listed.json()) as Finding[]).filter((finding) => finding.vhost === vhost)) {
      // The coach may have withdrawn it meanwhile, which is as good.
      await control.request(control.hostLogin, `/api/warren/findings/${apiPath(id)}`, { method: 'DELETE' });
    }
  }

  /** Returns what the learner has built, or undefined if it is still the scene that the step began with. */
  async saveWork(start: Scene): Promise<Work | undefined> {
    const scene = await this.scenes.read(this.place);
    const policies: Work['policies'] = [];
    for (const kind of this.#policyKinds)
      for (const policy of await this.#list<Policy>(kind)) policies.push([kind, policy]);
    if (policies.length === 0 && isDeepStrictEqual(partsOf(scene), partsOf(this.adapted(start)))) return undefined;
    const runs = (name: string): boolean => start.actors.find((actor) => actor.name === name)?.running ?? true;
    return {
      scene: { ...scene, actors: scene.actors.map((actor) => ({ ...actor, running: runs(actor.name) })) },
      policies,
    };
  }

  async restoreWork({ scene, policies }: Work): Promise<void> {
    await this.arrange(scene);
    for (const [kind, policy] of policies) await this.#administer('PUT', kind, policy, policy.name);
  }

  /** Runs a task with every built-in producer, because a step's first messages must be there whoever sends the rest. */
  async withEveryProducer(task: () => Promise<unknown> | undefined): Promise<void> {
    const { registry } = this.scenes;
    const recalled = registry
      .list(this.place)
      .filter(({ actor }) => actor.kind === 'producer' && this.aside.delete(actor.name));
    try {
      await task();
    } finally {
      for (const { actor } of recalled) this.aside.add(actor.name);
      for (const { actor } of recalled) await registry.command(this.place, actor.name, { type: 'stop' });
    }
  }

  /**
   * A delayed exchange or a stream cannot be purged, only deleted, and the scene then declares it again. Within a step
   * a stream is kept, because deleting it would cancel the learner's own consumers.
   */
  async #emptying(mode: 'replace' | 'amend'): Promise<Change[]> {
    const { queues, exchanges } = await snapshotOf(this.scenes.control, this.place);
    const full = queues.filter(({ counts, exclusive, type }) => counts.ready > 0 && !exclusive && type !== 'stream');
    const streams = queues.filter(({ counts, type }) => mode === 'replace' && type === 'stream' && counts.ready > 0);
    const delaying = exchanges.filter(({ counts }) => counts.delayed > 0);
    return [
      ...full.map(({ name }): Change => ({ do: 'purge', name })),
      ...streams.map(({ name }): Change => ({ do: 'delete', kind: 'queue', name })),
      ...delaying.map(({ name }): Change => ({ do: 'delete', kind: 'exchange', name })),
    ];
  }

  async close(): Promise<void> {
    const { registry } = this.scenes;
    await registry.thread.call('closeOneOff', this.place.vhost);
    const names = registry.list(this.place).map(({ actor }) => actor.name);
    await registry.remove(this.place, names);
  }
}
