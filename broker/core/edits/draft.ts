import type { Named } from '../../contract/index.ts';
import type { DestinationKind } from '../../contract/topology.ts';
import { tableKey } from '../../fields/index.ts';
import type { Consumer } from '../queue/consumer.ts';
import type { RemovalCause } from '../queue/host.ts';
import type { Queue, QueueDefinition } from '../queue/queue.ts';
import type { Client } from '../session/client.ts';
import type { BindingDeclaration } from '../topology/exchange-operations.ts';
import {
  type Binding,
  bindingIdentity,
  type Exchange,
  type ExchangeDefinition,
  incomingOf,
} from '../topology/exchange.ts';
import type { Vhost } from '../topology/vhost.ts';

export type Definition = ({ kind: 'queue' } & QueueDefinition) | ({ kind: 'exchange' } & ExchangeDefinition);

export type Existing = Queue | Exchange | Binding;

export function declarationOf({ source, destination, key, arguments: args }: Binding): BindingDeclaration {
  const { kind, name } = destination;
  return { source: source.name, destinationKind: kind, destination: name, key, arguments: args };
}

export function bindingKey({ source, destinationKind, destination, key, arguments: args }: BindingDeclaration): string {
  return JSON.stringify([source, destinationKind, destination, key, tableKey(args)]);
}

/** It is equal for two queues, or two exchanges, that are declared alike. */
export function settingsKey(item: Definition): string {
  const args = new Map(item.arguments);
  if (item.kind === 'queue') args.delete('x-queue-type');
  const isInternal = item.kind === 'exchange' && item.internal;
  return JSON.stringify([item.type, item.durable, item.autoDelete, isInternal, tableKey(args)]);
}

const endKey = (kind: DestinationKind, name: string): string => `${kind}:${name}`;

/** A vhost as an edit would leave it, kept as its differences from the vhost. It checks nothing and changes nothing. */
export class VhostDraft {
  readonly vhost: Vhost;
  /** These queues and exchanges go, though another may take the name. */
  readonly removed = new Map<Queue | Exchange, RemovalCause>();
  readonly added = new Map<string, Definition>();
  readonly unbound = new Set<Binding>();
  /** These are keyed by `bindingKey`. A binding that a redeclaration keeps is both unbound and bound. */
  readonly bound = new Map<string, BindingDeclaration>();
  /** This maps each such declaration in `bound` to the binding that exists now. */
  readonly renewed = new Map<BindingDeclaration, Binding>();
  readonly purged = new Set<Queue>();
  /** These consumers end by their own wish or the edit's, and not because their queue goes. */
  readonly leaving = new Set<Consumer>();
  /** The edit wants these to stay, whatever it prunes or auto-deletes. */
  readonly kept = new Set<Queue | Exchange>();
  /** The edit names these as going. */
  readonly asked = new Set<Existing>();
  /** An undo names these as going, though they have been made anew since the edit. */
  readonly remade = new Set<Existing>();
  /** An undo finds these as it wants them, and gives each its lineage back. */
  readonly restored = new Map<object, string | undefined>();
  readonly clashes: Named[] = [];
  skippedBindings = 0;
  /** This lists the keys in `bound` by each of their ends. */
  readonly #boundAt = new Map<string, Set<string>>();

  constructor(vhost: Vhost) {
    this.vhost = vhost;
  }

  /** Returns the object of that name that exists now, unless the edit has removed it. */
  surviving(kind: DestinationKind, name: string): Queue | Exchange | undefined {
    const item = (kind === 'queue' ? this.vhost.queues : this.vhost.exchanges).get(name);
    return item && !this.removed.has(item) ? item : undefined;
  }

  find(kind: DestinationKind, name: string): Definition | undefined {
    return this.added.get(endKey(kind, name)) ?? this.surviving(kind, name);
  }

  /** Returns the binding that exists now, whatever the edit does to it. */
  existing({ source, destinationKind, destination, key, arguments: args }: BindingDeclaration): Binding | undefined {
    const { queues, exchanges } = this.vhost;
    const end = (destinationKind === 'queue' ? queues : exchanges).get(destination);
    return end && exchanges.get(source)?.bindings.get(bindingIdentity(end, key, args));
  }

  /** Lists the bindings that go and are not made again. */
  lostBindings(): Binding[] {
    const renewed = new Set(this.renewed.values());
    return [...this.unbound].filter((binding) => !renewed.has(binding));
  }

  add(definition: Definition): void {
    this.added.set(endKey(definition.kind, definition.name), definition);
  }

  /** Puts another in the place of the one of that name, with the same bindings. */
  replace(definition: Definition): void {
    const old = this.surviving(definition.kind, definition.name);
    this.add(definition);
    if (!old) return;
    const carried = bindingsAt(old).filter((binding) => !this.unbound.has(binding));
    this.#drop(old, 'deleted');
    for (const binding of carried) this.bind(declarationOf(binding));
  }

  remove(kind: DestinationKind, name: string, cause: RemovalCause): void {
    const old = this.surviving(kind, name);
    if (old) this.#drop(old, cause);
    this.added.delete(endKey(kind, name));
    for (const key of this.#boundAt.get(endKey(kind, name)) ?? []) this.#forgetBound(key);
  }

  bind(declaration: BindingDeclaration): void {
    const existing = this.existing(declaration);
    if (existing && !this.unbound.has(existing)) return;
    const key = bindingKey(declaration);
    this.renewed.delete(this.bound.get(key) ?? declaration);
    this.bound.set(key, declaration);
    if (existing) this.renewed.set(declaration, existing);
    for (const end of endsOf(declaration)) this.#boundAt.set(end, (this.#boundAt.get(end) ?? new Set()).add(key));
  }

  unbind(declaration: BindingDeclaration): void {
    const existing = this.existing(declaration);
    if (existing) this.unbound.add(existing);
    this.#forgetBound(bindingKey(declaration));
  }

  /** Its consumers end, and its exclusive queues go. */
  disconnect(client: Client): void {
    for (const { consumers } of client.sessions.values()) {
      for (const consumer of consumers.values()) {
        if (this.vhost.queues.get(consumer.queue.name) === consumer.queue) this.leaving.add(consumer);
      }
    }
    for (const queue of client.exclusiveQueues) this.remove('queue', queue.name, 'owner-closed');
  }

  /** Call it last, to remove the auto-delete queues and exchanges that the other steps have left unused. */
  autoDelete(): void {
    const mayGo = (item: Queue | Exchange): boolean =>
      item.autoDelete && !this.removed.has(item) && !this.kept.has(item);
    for (const queue of new Set(Array.from(this.leaving, (consumer) => consumer.queue))) {
      if (mayGo(queue) && [...queue.consumers].every((consumer) => this.leaving.has(consumer)))
        this.remove('queue', queue.name, 'auto-delete');
    }
    const left = new Map<Exchange, number>();
    const sources = new Set(Array.from(this.bound.values(), ({ source }) => source));
    // A set's iterator also reaches the bindings that each removal adds, and so follows a chain of any length.
    for (const { source } of this.unbound) {
      const count = (left.get(source) ?? source.bindings.size) - 1;
      left.set(source, count);
      if (count === 0 && mayGo(source) && !sources.has(source.name))
        this.remove('exchange', source.name, 'auto-delete');
    }
  }

  #drop(item: Queue | Exchange, cause: RemovalCause): void {
    this.removed.set(item, cause);
    for (const binding of bindingsAt(item)) this.unbound.add(binding);
  }

  #forgetBound(key: string): void {
    const declaration = this.bound.get(key);
    this.bound.delete(key);
    if (!declaration) return;
    this.renewed.delete(declaration);
    for (const end of endsOf(declaration)) this.#boundAt.get(end)?.delete(key);
  }
}

function endsOf({ source, destinationKind, destination }: BindingDeclaration): string[] {
  return [endKey('exchange', source), endKey(destinationKind, destination)];
}

function bindingsAt(item: Queue | Exchange): Binding[] {
  return [...incomingOf(item), ...(item.kind === 'exchange' ? item.bindings.values() : [])];
}
