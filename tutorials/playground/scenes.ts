import { type ApiBinding, ApiError, apiPath, type HostStatus, parseJson } from '#broker/contract';
import { SCENE_VERSION, type Control, type OpenScene, type Scene } from '../contract/index.ts';
import { Editor } from './editor.ts';
import { snapshotOf, type Place } from './place.ts';
import { topologyOf, type PlainBinding } from './topology.ts';
import type { ActorRegistry } from './actor-registry.ts';

/** Reads a vhost as a scene, and sets a scene up in one. */
export class Scenes {
  readonly control: Control;
  readonly registry: ActorRegistry;
  readonly editor: Editor;

  constructor(control: Control, registry: ActorRegistry) {
    this.control = control;
    this.registry = registry;
    this.editor = new Editor(control, registry);
  }

  async status({ user }: Place): Promise<HostStatus> {
    return (await (await this.control.request(user.name, '/api/warren/status')).json()) as HostStatus;
  }

  async read(place: Place): Promise<Scene> {
    const snapshot = await snapshotOf(this.control, place);
    const topology = topologyOf(
      snapshot,
      snapshot.omittedBindings ? await this.#allBindings(place) : snapshot.bindings,
    );
    return { version: SCENE_VERSION, ...topology, actors: this.registry.list(place).map(({ actor }) => actor) };
  }

  apply(place: Place, scene: Scene, mode: OpenScene['mode']): Promise<void> {
    return this.editor.force(place, [{ do: 'open-scene', scene, mode }]);
  }

  /** The feed of a very large vhost leaves some out, which a saved scene must not. */
  async #allBindings({ user, vhost }: Place): Promise<PlainBinding[]> {
    const response = await this.control.request(user.name, `/api/${apiPath('bindings', vhost)}`);
    if (!response.ok) throw new ApiError(403, `user '${user.name}' may not list the bindings of vhost '${vhost}'`);
    return (parseJson(await response.text()) as ApiBinding[]).map((binding) => ({
      source: binding.source,
      destination: binding.destination,
      destinationKind: binding.destination_type,
      routingKey: binding.routing_key,
      arguments: binding.arguments as PlainBinding['arguments'],
    }));
  }
}
