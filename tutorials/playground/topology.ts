import type { BindingView, Snapshot } from '#broker/contract';
import type { Scene, Table } from '../contract/index.ts';

export type Topology = Pick<Scene, 'exchanges' | 'queues' | 'bindings'>;
export type PlainBinding = Omit<BindingView, 'id' | 'counts'>;

/** The broker writes the default queue type into the arguments, where it is no difference from leaving it out. */
function withoutDefaults(table: Table): Table {
  const { 'x-queue-type': type, ...others } = table;
  return type === 'classic' ? others : table;
}

/** Leaves out what nobody can declare: the broker's own exchanges, and queues that it named or a connection owns. */
export function topologyOf(snapshot: Snapshot, all: readonly PlainBinding[]): Topology {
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
  const bindings = all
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
