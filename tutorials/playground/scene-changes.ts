import type { Change, ChangeBinding } from '#broker/contract';
import type { Actor, ActorChange, OpenScene, Plan, SceneBinding } from '../contract/index.ts';
import { settingsKey } from './actor-steps.ts';

/** Leaves room for a number after it within the 255 bytes of a name. */
const MOST_STEM_CHARACTERS = 60;

export function changeBindingOf({ destinationType, ...binding }: SceneBinding): ChangeBinding {
  return { ...binding, destinationKind: destinationType };
}

function topologyChanges({ scene, mode }: OpenScene): Change[] {
  const verb = mode === 'amend' || mode === 'replace' ? 'amend' : 'declare';
  return [
    ...scene.exchanges.map((exchange): Change => ({ do: verb, definition: { kind: 'exchange', ...exchange } })),
    ...scene.queues.map((queue): Change => {
      // In a scene no type means classic, whatever the vhost's default is.
      const table = { 'x-queue-type': 'classic', ...queue.arguments };
      return { do: verb, definition: { kind: 'queue', ...queue, arguments: table } };
    }),
    ...scene.bindings.map((binding): Change => ({ do: 'bind', binding: changeBindingOf(binding) })),
    ...(mode === 'replace' ? [{ do: 'prune' } as const] : []),
  ];
}

function freeName(name: string, taken: Set<string>): string {
  const stem = Array.from(name.replace(/-\d+$/, '')).slice(0, MOST_STEM_CHARACTERS).join('');
  let number = 2;
  while (taken.has(`${stem}-${number}`)) number++;
  taken.add(`${stem}-${number}`);
  return `${stem}-${number}`;
}

/** The steps that open a scene. `present` are the vhost's actors, and `own` those that the user may remove. */
export function sceneChanges(
  opening: OpenScene,
  present: readonly Actor[],
  own: readonly Actor[],
): { changes: (Change | ActorChange)[]; renamed: Plan['renamed'] } {
  const { scene, mode } = opening;
  const changes: (Change | ActorChange)[] = topologyChanges(opening);
  const renamed: Plan['renamed'] = [];
  const taken = new Set([...present, ...scene.actors].map(({ name }) => name));
  // No actor has this key, so whichever the scene overwrites or removes is shown as a loss that was not asked for.
  const was = '';
  for (const actor of scene.actors) {
    const namesake = present.find(({ name }) => name === actor.name);
    const isThere = namesake && own.includes(namesake) && settingsKey(namesake) === settingsKey(actor);
    if (mode === 'beside' && namesake) {
      if (isThere) continue;
      const name = freeName(actor.name, taken);
      renamed.push({ from: actor.name, to: name });
      changes.push({ do: 'add-actor', actor: { ...actor, name } });
    } else changes.push({ do: mode === 'add' && !isThere ? 'add-actor' : 'put-actor', actor, was });
  }
  const surplus =
    mode === 'replace' ? own.filter(({ name }) => !scene.actors.some((actor) => actor.name === name)) : [];
  return { changes: [...changes, ...surplus.map(({ name }) => ({ do: 'remove-actor', name, was }) as const)], renamed };
}
