import { z } from 'zod';
import { policyRequestSchema } from './management/requests.ts';
import { DESTINATION_KINDS } from './topology.ts';
import { nameSchema, tableSchema } from './values.ts';

const name = nameSchema.min(1, 'must not be empty');
const kind = z.enum(DESTINATION_KINDS);

const table = tableSchema.default(() => ({}));

const declared = { name, durable: z.boolean().default(true), autoDelete: z.boolean().default(false), arguments: table };
const definition = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('queue'), ...declared }),
  z.object({
    kind: z.literal('exchange'),
    ...declared,
    type: name.default('direct'),
    internal: z.boolean().default(false),
  }),
]);

const binding = z.object({
  source: nameSchema,
  destination: nameSchema,
  destinationKind: kind.default('queue'),
  routingKey: nameSchema.default(''),
  arguments: table,
});

/** An undo names the lineage of the object that the edit left, since any other is not the edit's own. */
const was = z.string().optional();
/** An undo names the lineage of the object that it brings back, so that earlier edits know it as their own. */
const restores = z.string().optional();

/** Each step of an edit sees the vhost as the steps before it leave it. */
export const changeSchema = z.discriminatedUnion('do', [
  /**
   * If the name is taken, `create` clashes; `declare` clashes and `amend` declares it again only if it is declared
   * otherwise. `redeclare` always declares it again, and needs it to be there. A redeclaration keeps the bindings.
   */
  z.object({ do: z.enum(['create', 'declare', 'amend', 'redeclare']), definition, was, restores }),
  /** `keep` spares an auto-delete object that the edit would otherwise take with it. */
  z.object({ do: z.enum(['delete', 'keep']), kind, name, was }),
  /** `rebind` is passed over where an end has gone, or is a queue that only its owner may bind. */
  z.object({ do: z.enum(['bind', 'rebind']), binding, inPlaceOf: binding.optional(), restores }),
  z.object({ do: z.literal('unbind'), binding, was }),
  z.object({ do: z.literal('purge'), name }),
  /** Deletes every queue, exchange and binding that the steps so far have not named, and that a client could declare. */
  z.object({ do: z.literal('prune') }),
  // Each of the rest is an edit by itself.
  z.object({ do: z.enum(['create-policy', 'change-policy']), name, policy: policyRequestSchema }),
  z.object({ do: z.enum(['delete-policy', 'delete-operator-policy']), name }),
  z.object({ do: z.enum(['close-connection', 'cut-connection']), name: z.string() }),
  z.object({ do: z.literal('cancel-consumer'), id: z.string() }),
  z.object({ do: z.literal('delete-vhost') }),
]);
export type Change = z.output<typeof changeSchema>;
export type ChangeDefinition = z.output<typeof definition>;
export type ChangeBinding = z.output<typeof binding>;
