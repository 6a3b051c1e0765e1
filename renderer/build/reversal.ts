import type { Actor, Scene, ScenePosition } from '#tutorials/contract';
import type { Bench } from '../live/bench.svelte.ts';
import { heldBy, messagesBeyond } from './holdings.ts';
import { redeclare, restore, type Remains } from './restoring.ts';
import { applyScene, namesBeyond, type SceneNames } from './scenes.ts';
import { deleteObject, kindOf, unbind, type BindingSpec, type ObjectKind, type Spec } from './topology.ts';

/** How to take an edit back. It is plain data, so that it outlives the page. */
export type Reversal =
  | { do: 'delete'; kind: ObjectKind; name: string }
  | { do: 'unbind'; binding: BindingSpec }
  | { do: 'restore'; remains: Remains; deleted?: Spec }
  | { do: 'redeclare'; spec: Spec }
  | { do: 'save-actor'; actor: Actor }
  | { do: 'remove-actor'; name: string }
  | { do: 'arrange'; positions: ScenePosition[] }
  | { do: 'open-scene'; scene: Scene; inPlaceOf: SceneNames };

export async function reverse(bench: Bench, reversal: Reversal): Promise<void> {
  const { vhost, actors } = bench;
  switch (reversal.do) {
    case 'delete':
      return deleteObject(vhost, reversal.kind, reversal.name);
    case 'unbind':
      return unbind(vhost, reversal.binding);
    case 'restore':
      return restore(vhost, reversal.remains, reversal.deleted);
    case 'redeclare':
      return redeclare(vhost, reversal.spec);
    case 'save-actor':
      return actors.save(reversal.actor);
    case 'remove-actor':
      return actors.command(reversal.name, { type: 'remove' });
    case 'arrange':
      bench.arrange(reversal.positions);
      return;
    case 'open-scene':
      await applyScene(vhost, reversal.scene, true);
      bench.arrange(reversal.scene.positions ?? []);
  }
}

/** The messages that it would destroy now, and the queues and exchanges that it would delete though the edit did not make them. */
export function costOf({ feed: { state } }: Bench, reversal: Reversal): { messages: number; names: string[] } {
  switch (reversal.do) {
    case 'delete':
      return { messages: heldBy(state, reversal.kind, reversal.name), names: [] };
    case 'redeclare':
      return { messages: heldBy(state, kindOf(reversal.spec), reversal.spec.name), names: [] };
    case 'open-scene':
      return {
        messages: messagesBeyond(state, reversal.scene),
        names: namesBeyond(state, [reversal.scene, reversal.inPlaceOf]),
      };
    default:
      return { messages: 0, names: [] };
  }
}
