import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Snapshot } from '#broker/contract';
import type { Errand } from '../actors/errands.ts';
import type { Scene, SceneBinding, SceneExchange, SceneQueue, Table } from '../contract/index.ts';

export type Topology = Pick<Scene, 'exchanges' | 'queues' | 'bindings'>;

/** The broker writes the default queue type into the arguments, where it is no difference from leaving it out. */
function withoutDefaults(table: Table): Table {
  const { 'x-queue-type': type, ...others } = table;
  return type === 'classic' ? others : table;
}

/** Leaves out what nobody can declare: the broker's own exchanges, and queues that it named or a connection owns. */
export function topologyOf(snapshot: Snapshot): Topology {
  const exchanges = snapshot.exchanges
    .filter(({ name }) => name !== '' && !name.startsWith('amq.'))
    .map(({ name, type, durable, autoDelete, internal, arguments: table }) => ({
      name,
      type,
      durable,
      autoDelete,
      internal,
      arguments: table,
    }));
  const queues = snapshot.queues
    .filter(({ name, exclusive }) => !exclusive && !name.startsWith('amq.'))
    .map(({ name, durable, autoDelete, arguments: table }) => ({
      name,
      durable,
      autoDelete,
      arguments: withoutDefaults(table),
    }));
  const queueNames = new Set(queues.map(({ name }) => name));
  const bindings = snapshot.bindings
    .filter(
      ({ source, destination, destinationKind }) =>
        source !== '' && (destinationKind === 'exchange' || queueNames.has(destination)),
    )
    .map(({ source, destination, destinationKind, routingKey, arguments: table }) => ({
      source,
      destination,
      destinationType: destinationKind,
      routingKey,
      arguments: table,
    }));
  return { exchanges, queues, bindings };
}

interface Comparison<T> {
  missing: T[];
  /** There already, but declared otherwise. */
  different: T[];
  surplus: T[];
}

function compare<T extends SceneExchange | SceneQueue>(current: T[], wanted: T[]): Comparison<T> {
  const byName = new Map(current.map((item) => [item.name, item]));
  const wantedNames = new Set(wanted.map(({ name }) => name));
  const plain = (item: T): T => ({ ...item, arguments: { ...withoutDefaults(item.arguments) } });
  const differs = (item: T, existing = byName.get(item.name)): boolean =>
    existing !== undefined && !isDeepStrictEqual(plain(existing), plain(item));
  return {
    missing: wanted.filter(({ name }) => !byName.has(name)),
    different: wanted.filter((item) => differs(item)),
    surplus: current.filter(({ name }) => !wantedNames.has(name)),
  };
}

function bindingKey({ source, destination, destinationType, routingKey, arguments: table }: SceneBinding): string {
  return JSON.stringify([source, destinationType, destination, routingKey, Object.entries(table).sort()]);
}

export interface Plan {
  errands: Errand[];
  /** Declares and deletes each conflicting thing under another name, to learn first whether the broker accepts it. */
  rehearsal: Errand[];
  /** What would be deleted to be declared again. */
  conflicts: string[];
  deletedQueues: Set<string>;
  deletedExchanges: Set<string>;
}

/**
 * The way from one topology to another. New things come first, so that the broker refuses a bad declaration before
 * anything is deleted. With `prune`, whatever `wanted` lacks goes.
 */
export function planTopology(current: Topology, wanted: Topology, prune: boolean): Plan {
  const exchanges = compare(current.exchanges, wanted.exchanges);
  const queues = compare(current.queues, wanted.queues);
  const doomed = ({ different, surplus }: Comparison<{ name: string }>): Set<string> =>
    new Set([...different, ...(prune ? surplus : [])].map(({ name }) => name));
  const deletedQueues = doomed(queues);
  const deletedExchanges = doomed(exchanges);
  const survives = ({ source, destination, destinationType }: SceneBinding): boolean =>
    !deletedExchanges.has(source) && !(destinationType === 'queue' ? deletedQueues : deletedExchanges).has(destination);
  const surviving = current.bindings.filter(survives);
  const survivingKeys = new Set(surviving.map(bindingKey));
  const wantedKeys = new Set(wanted.bindings.map(bindingKey));
  const declare = (part: 'missing' | 'different'): Errand[] => [
    ...exchanges[part].map((exchange): Errand => ({ do: 'declare-exchange', exchange })),
    ...queues[part].map((queue): Errand => ({ do: 'declare-queue', queue })),
  ];
  const errands: Errand[] = [
    ...declare('missing'),
    ...[...deletedQueues].map((name): Errand => ({ do: 'delete-queue', name })),
    ...[...deletedExchanges].map((name): Errand => ({ do: 'delete-exchange', name })),
    ...declare('different'),
    ...wanted.bindings
      .filter((binding) => !survivingKeys.has(bindingKey(binding)))
      .map((binding): Errand => ({ do: 'bind', binding })),
    ...surviving
      .filter((binding) => prune && !wantedKeys.has(bindingKey(binding)))
      .map((binding): Errand => ({ do: 'unbind', binding })),
  ];
  const conflicts = [
    ...exchanges.different.map(({ name }) => `exchange '${name}'`),
    ...queues.different.map(({ name }) => `queue '${name}'`),
  ];
  const trial = (name: string): string => `${name.slice(0, 60)}.trial-${randomUUID()}`;
  const rehearsal = [
    ...exchanges.different.flatMap((exchange): Errand[] => {
      const name = trial(exchange.name);
      return [
        { do: 'declare-exchange', exchange: { ...exchange, name } },
        { do: 'delete-exchange', name },
      ];
    }),
    ...queues.different.flatMap((queue): Errand[] => {
      const name = trial(queue.name);
      return [
        { do: 'declare-queue', queue: { ...queue, name } },
        { do: 'delete-queue', name },
      ];
    }),
  ];
  return { errands, rehearsal, conflicts, deletedQueues, deletedExchanges };
}
