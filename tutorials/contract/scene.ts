import { z } from 'zod';
import { DESTINATION_KINDS, nameSchema } from '#broker/contract';
import { ACTOR_LIMITS, actorSchema } from './actor.ts';
import { requiredName, tableSchema } from './table.ts';

export const SCENE_VERSION = 1;

export function isLaterVersion(version: unknown): boolean {
  return Number.isInteger(version) && (version as number) > SCENE_VERSION;
}

const exchangeSchema = z.object({
  name: requiredName,
  type: requiredName.default('direct'),
  durable: z.boolean().default(true),
  autoDelete: z.boolean().default(false),
  internal: z.boolean().default(false),
  arguments: tableSchema,
});

const queueSchema = z.object({
  name: requiredName,
  durable: z.boolean().default(true),
  autoDelete: z.boolean().default(false),
  arguments: tableSchema,
});

const bindingSchema = z.object({
  source: requiredName,
  destination: requiredName,
  destinationType: z.enum(DESTINATION_KINDS).default('queue'),
  routingKey: nameSchema.default(''),
  arguments: tableSchema,
});

const coordinate = z.number().min(-1e6).max(1e6);

/** Where a node's top left corner is on the canvas. */
const positionSchema = z.object({
  kind: z.enum(['producer', 'exchange', 'queue', 'consumer']),
  name: z.string(),
  x: coordinate,
  y: coordinate,
});

/** A lesson's start state, a saved playground and the code generator share this format. */
export const sceneSchema = z.object({
  version: z.literal(SCENE_VERSION, {
    error: ({ input }) =>
      isLaterVersion(input)
        ? `is refused: not a scene of format ${SCENE_VERSION}: a newer Warren may have saved it`
        : `must be ${SCENE_VERSION}, as it is in every scene`,
  }),
  exchanges: z.array(exchangeSchema).default([]),
  queues: z.array(queueSchema).default([]),
  bindings: z.array(bindingSchema).default([]),
  actors: z
    .array(actorSchema)
    .max(ACTOR_LIMITS.perVhost)
    .refine(
      (actors) => new Set(actors.map(({ name }) => name)).size === actors.length,
      'has two actors that share a name',
    )
    .default([]),
  /** Only the studio writes and reads these, for a canvas that the user has arranged. */
  positions: z.array(positionSchema).optional(),
});

export type Scene = z.output<typeof sceneSchema>;
export type SceneInput = z.input<typeof sceneSchema>;
export type ScenePosition = z.output<typeof positionSchema>;
export type SceneExchange = Scene['exchanges'][number];
export type SceneQueue = Scene['queues'][number];
export type SceneBinding = Scene['bindings'][number];

/** A scene is added whole or not at all. `replace` also deletes what it lacks or declares otherwise, messages included. */
export const applySceneSchema = z.object({ scene: sceneSchema, replace: z.boolean().default(false) });

export interface ReadyMadeScene {
  id: string;
  title: string;
  summary: string;
  scene: Scene;
}
