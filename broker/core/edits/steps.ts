import type { Change, ChangeBinding, ChangeDefinition } from '../../contract/index.ts';
import type { DestinationKind } from '../../contract/topology.ts';
import { fieldToJson, type Table, tableFromJson } from '../../fields/index.ts';
import { checkNotDefaultExchange, cleanName, notFound } from '../access/names.ts';
import { checkAccess } from '../access/permissions.ts';
import type { Requester } from '../queue/client-refs.ts';
import type { QueueDefinition } from '../queue/queue.ts';
import {
  type BindingDeclaration,
  checkBindingAccess,
  checkBindingRule,
  checkExchangeDeclaration,
  checkMayCreateExchange,
  checkMayDeleteExchange,
} from '../topology/exchange-operations.ts';
import {
  checkMayCreateQueue,
  checkOwner,
  checkQueueDeclaration,
  purgeableQueue,
} from '../topology/queue-operations.ts';
import { bindingKey, declarationOf, type Definition, type Existing, settingsKey, type VhostDraft } from './draft.ts';
import { continueLineage, lineageOf } from './lineage.ts';

type Step<Verb extends Change['do']> = Extract<Change, { do: Verb }>;
type Declaring = Step<'create' | 'declare' | 'amend' | 'redeclare'>;
type Binding = Step<'bind' | 'rebind'>;
export type TopologyChange = Declaring | Binding | Step<'delete' | 'keep' | 'unbind' | 'purge' | 'prune'>;

/** A value that still reads as it did in `old` keeps its field, and so the width of an integer too. */
function tableOf(given: ChangeDefinition['arguments'], old?: Table): Table {
  const table = new Map(tableFromJson(given));
  for (const [name, field] of old ?? []) {
    if (table.has(name) && JSON.stringify(fieldToJson(field)) === JSON.stringify(given[name])) table.set(name, field);
  }
  return table;
}

function bindingOf(binding: ChangeBinding, old?: Table): BindingDeclaration {
  return {
    source: cleanName(binding.source),
    destinationKind: binding.destinationKind,
    destination: cleanName(binding.destination),
    key: binding.routingKey,
    arguments: tableOf(binding.arguments, old),
  };
}

/** No client can declare the broker's own exchanges, or a queue that the broker named or a connection owns. */
export function isDeclarable(item: Definition): boolean {
  return item.name !== '' && !item.name.startsWith('amq.') && !('owner' in item && item.owner);
}

/** Takes the steps of an edit on a draft, and refuses each as the broker would refuse it to this user. */
export class EditSteps {
  readonly #draft: VhostDraft;
  readonly #requester: Requester;
  /** The bindings that the edit names are keyed by `bindingKey`. */
  readonly #wanted = new Map<string, BindingDeclaration>();

  constructor(draft: VhostDraft, requester: Requester) {
    this.#draft = draft;
    this.#requester = requester;
  }

  take(change: TopologyChange): void {
    const draft = this.#draft;
    switch (change.do) {
      case 'delete':
        this.#ask(draft.surviving(change.kind, change.name), change.was);
        return this.#delete(change.kind, change.name);
      case 'keep':
        return this.#keep(change.kind, change.name);
      case 'bind':
      case 'rebind':
        return this.#bind(change);
      case 'unbind':
        return this.#unbindAsked(bindingOf(change.binding), change.was);
      case 'purge':
        draft.purged.add(purgeableQueue(draft.vhost, this.#requester, change.name));
        return;
      case 'prune':
        return this.#prune();
      default:
        return this.#declare(change);
    }
  }

  /** Checks what is made against the vhost as it ends up, since a later step may have changed an end or made room. */
  finish(): void {
    const draft = this.#draft;
    const { vhost } = draft;
    draft.autoDelete();
    const counts = { queue: vhost.queues.size, exchange: vhost.exchanges.size };
    for (const { kind } of draft.removed.keys()) counts[kind]--;
    for (const definition of draft.added.values()) {
      if (definition.kind === 'queue') checkMayCreateQueue(vhost, this.#requester, definition, counts.queue++);
      else checkMayCreateExchange(vhost, this.#requester, definition, counts.exchange++);
      // This throws if a policy's pattern is too slow on the name.
      vhost.policies.find(definition);
    }
    for (const declaration of draft.bound.values()) {
      const source = this.#needed('exchange', declaration.source);
      checkBindingAccess(vhost, this.#requester, declaration, source.type);
      const destination = this.#needed(declaration.destinationKind, declaration.destination);
      if (source.kind === 'exchange') checkBindingRule(source, declaration.key, declaration.arguments, destination);
    }
  }

  #declare({ do: verb, definition: given, was, restores }: Declaring): void {
    const draft = this.#draft;
    const [kind, name] = [given.kind, cleanName(given.name)];
    const old = verb === 'redeclare' ? this.#needed(kind, name) : draft.find(kind, name);
    if (old && verb === 'create') return void draft.clashes.push({ kind, name });
    const definition = this.#definitionOf({ ...given, name }, old?.arguments);
    if (old && verb !== 'redeclare' && settingsKey(old) === settingsKey(definition)) {
      // The edit that is undone declared it again without changing it.
      if (was !== undefined && was === lineageOf(old)) draft.restored.set(old, restores);
      return this.#keep(kind, name);
    }
    if (old && verb === 'declare') return void draft.clashes.push({ kind, name });
    this.#checkMayDelete(kind, name);
    this.#ask(draft.surviving(kind, name), was);
    continueLineage(definition, restores);
    draft.replace(definition);
  }

  #definitionOf(given: ChangeDefinition, old: Table | undefined): Definition {
    const { vhost } = this.#draft;
    // Line breaks alone make an empty name, for which a queue would be given one of the broker's choosing.
    if (given.name === '') throw notFound({ ...given, vhost });
    const declaration = { ...given, arguments: tableOf(given.arguments, old) };
    if (declaration.kind === 'exchange') {
      checkExchangeDeclaration(vhost, declaration, undefined);
      return declaration;
    }
    const definition = checkQueueDeclaration(vhost, { ...declaration, exclusive: false }, undefined);
    return { kind: 'queue', ...(definition as QueueDefinition) };
  }

  #keep(kind: DestinationKind, name: string): void {
    const item = this.#draft.surviving(kind, name);
    if (item) this.#draft.kept.add(item);
  }

  #ask(item: Existing | undefined, was: string | undefined): void {
    const { asked, remade } = this.#draft;
    if (item) (was === undefined || was === lineageOf(item) ? asked : remade).add(item);
  }

  #delete(kind: DestinationKind, name: string): void {
    this.#checkMayDelete(kind, name);
    this.#draft.remove(kind, name, 'deleted');
  }

  #checkMayDelete(kind: DestinationKind, name: string): void {
    const { vhost } = this.#draft;
    if (kind === 'exchange') return checkMayDeleteExchange(vhost, this.#requester, name);
    checkAccess(this.#requester, 'configure', { kind, name, vhost });
    this.#checkOwner(kind, name);
  }

  #checkOwner(kind: DestinationKind, name: string): void {
    const item = this.#draft.surviving(kind, name);
    if (item?.kind === 'queue') checkOwner(this.#requester, item);
  }

  #bind({ do: verb, binding, inPlaceOf, restores }: Binding): void {
    const draft = this.#draft;
    const replaced = inPlaceOf && bindingOf(inPlaceOf);
    const declaration = bindingOf(binding, replaced && draft.existing(replaced)?.arguments);
    const { source, destinationKind, destination } = declaration;
    if (verb === 'rebind') {
      const end = draft.find(destinationKind, destination);
      if (!end || ('owner' in end && end.owner) || !draft.find('exchange', source)) {
        draft.skippedBindings++;
        return;
      }
    }
    checkNotDefaultExchange(source);
    this.#checkEnds(declaration);
    this.#checkOwner(destinationKind, destination);
    if (replaced && bindingKey(replaced) !== bindingKey(declaration)) this.#unbindAsked(replaced);
    this.#wanted.set(bindingKey(declaration), declaration);
    continueLineage(declaration, restores);
    draft.bind(declaration);
  }

  #unbindAsked(declaration: BindingDeclaration, was?: string): void {
    this.#ask(this.#draft.existing(declaration), was);
    this.#unbind(declaration);
  }

  #unbind(declaration: BindingDeclaration): void {
    const draft = this.#draft;
    checkBindingAccess(draft.vhost, this.#requester, declaration, draft.find('exchange', declaration.source)?.type);
    this.#checkOwner(declaration.destinationKind, declaration.destination);
    draft.unbind(declaration);
  }

  #prune(): void {
    const draft = this.#draft;
    const { queues, exchanges } = draft.vhost;
    for (const item of [...queues.values(), ...exchanges.values()]) {
      if (isDeclarable(item) && !draft.kept.has(item) && !draft.removed.has(item)) this.#delete(item.kind, item.name);
    }
    for (const declaration of this.#wanted.values()) this.#checkEnds(declaration);
    const surviving = [...exchanges.values()]
      .flatMap(({ bindings }) => [...bindings.values()])
      .filter((binding) => !draft.unbound.has(binding));
    for (const declaration of [...surviving.map(declarationOf), ...draft.bound.values()]) {
      const end = this.#needed(declaration.destinationKind, declaration.destination);
      const isOwnedElsewhere = end.kind === 'queue' && !isDeclarable(end);
      if (!isOwnedElsewhere && !this.#wanted.has(bindingKey(declaration))) this.#unbind(declaration);
    }
  }

  #checkEnds({ source, destinationKind, destination }: BindingDeclaration): void {
    this.#needed('exchange', source);
    this.#needed(destinationKind, destination);
  }

  #needed(kind: DestinationKind, name: string): Definition {
    const item = this.#draft.find(kind, name);
    if (!item) throw notFound({ kind, name, vhost: this.#draft.vhost });
    return item;
  }
}
