import type { HostStatus } from '#broker/contract';
import { SCENE_VERSION, type Control, type OpenScene, type Scene } from '../contract/index.ts';
import { Editor } from './editor.ts';
import { snapshotOf, type Place } from './place.ts';
import { topologyOf } from './topology.ts';
import type { Troupe } from './troupe.ts';

/** Reads a vhost as a scene, and sets a scene up in one. */
export class Scenes {
  readonly control: Control;
  readonly troupe: Troupe;
  readonly editor: Editor;

  constructor(control: Control, troupe: Troupe) {
    this.control = control;
    this.troupe = troupe;
    this.editor = new Editor(control, troupe);
  }

  async status({ user }: Place): Promise<HostStatus> {
    return (await (await this.control.request(user.name, '/api/warren/status')).json()) as HostStatus;
  }

  async read(place: Place): Promise<Scene> {
    const topology = topologyOf(await snapshotOf(this.control, place));
    return { version: SCENE_VERSION, ...topology, actors: this.troupe.list(place).map(({ actor }) => actor) };
  }

  apply(place: Place, scene: Scene, mode: OpenScene['mode']): Promise<void> {
    return this.editor.force(place, [{ do: 'open-scene', scene, mode }]);
  }
}
