import { z } from 'zod';
import { changeSchema, type Loss, type Named } from '#broker/contract';
import { actorSchema } from './actor.ts';
import { sceneSchema } from './scene.ts';
import { requiredName } from './table.ts';

/** A change that undoes an edit says how the edit left the actor. One that differs now is not the edit's own. */
const was = z.string().optional();
/** Such a change also names the lineage of the actor that it brings back. */
const restores = z.string().optional();

const actorChangeSchema = z.discriminatedUnion('do', [
  /**
   * `add-actor` clashes if the name is taken. `change-actor` leaves one that is there running or stopped as it is,
   * and tries a failed one again. `put-actor` takes all that it is given.
   */
  z.object({ do: z.enum(['add-actor', 'change-actor', 'put-actor']), actor: actorSchema, was, restores }),
  z.object({ do: z.enum(['remove-actor', 'stop-actor']), name: requiredName, was }),
]);

/**
 * `add` and `beside` clash with a queue or an exchange that is declared otherwise. `add` does with such an actor too,
 * where `beside` gives the scene's another name. `amend` changes them all, and `replace` also deletes the rest.
 */
const openSceneSchema = z.object({
  do: z.literal('open-scene'),
  scene: sceneSchema,
  mode: z.enum(['add', 'beside', 'amend', 'replace']),
});

const editChangeSchema = z.discriminatedUnion('do', [changeSchema, actorChangeSchema, openSceneSchema]);

const shownSchema = z.object({
  id: z.string(),
  kind: z.string(),
  name: z.string(),
  fate: z.string(),
  counts: z.record(z.string(), z.number()),
  isGrowing: z.boolean().optional(),
});

/** The user has agreed to the losses in `shown`, and to those that the changes name themselves. */
export const editSchema = z.object({ changes: z.array(editChangeSchema), shown: z.array(shownSchema).default([]) });

/** A reset deletes every vhost and makes the default one again. Without `shown`, it goes ahead whatever it loses. */
export const resetSchema = z.object({ progress: z.boolean().default(false), shown: z.array(shownSchema).optional() });

export const userDeletionSchema = z.object({ shown: z.array(shownSchema).default([]) });

export type ActorChange = z.output<typeof actorChangeSchema>;
export type OpenScene = z.output<typeof openSceneSchema>;
export type EditChange = z.output<typeof editChangeSchema>;
export type EditChangeInput = z.input<typeof editChangeSchema>;
export type ShownLoss = z.output<typeof shownSchema>;

export interface Plan {
  losses: Loss[];
  /** What has a name that the edit wants for something else. With any, it is refused. */
  clashes: Named[];
  /** The actors of a scene that get another name. */
  renamed: { from: string; to: string }[];
  /** Bindings that an undo cannot bring back. */
  skippedBindings: number;
}

export interface AppliedEdit {
  plan: Plan;
  /** The changes that take it back, but for its messages. Empty if it changed no definition. */
  undo: EditChange[];
}
