import type { Change, ChangeBinding, ChangeDefinition } from '../../contract/index.ts';
import { tableToJson } from '../../fields/index.ts';
import type { BindingDeclaration } from '../topology/exchange-operations.ts';
import type { Binding } from '../topology/exchange.ts';
import { builtInName } from './built-in.ts';
import { declarationOf, type Definition, type VhostDraft } from './draft.ts';
import { lineageOf } from './lineage.ts';
import { isDeclarable } from './steps.ts';

function definitionOf(item: Definition): ChangeDefinition {
  const { name, durable, autoDelete } = item;
  const shared = { name, durable, autoDelete, arguments: tableToJson(item.arguments) };
  return item.kind === 'queue'
    ? { kind: 'queue', ...shared }
    : { kind: 'exchange', ...shared, type: item.type, internal: item.internal };
}

function bindingOf({ key, arguments: args, ...ends }: BindingDeclaration): ChangeBinding {
  return { ...ends, routingKey: key, arguments: tableToJson(args) };
}

/** A built-in client binds its temporary queue itself. */
function isBuiltInClients({ destination }: Binding): boolean {
  const owner = destination.kind === 'queue' ? destination.owner : undefined;
  return owner !== undefined && builtInName(owner) !== undefined;
}

/** Returns the changes that take back just what the draft does, and leave alone whatever else is done meanwhile. */
export function reversalOf(draft: VhostDraft): Change[] {
  const { queues, exchanges } = draft.vhost;
  const changes: Change[] = [];
  for (const declaration of draft.bound.values()) {
    if (draft.renewed.has(declaration)) continue;
    changes.push({ do: 'unbind', binding: bindingOf(declaration), was: lineageOf(declaration) });
    // An auto-delete exchange that had no binding before is to be there with none again.
    const source = exchanges.get(declaration.source);
    if (source?.autoDelete) changes.push({ do: 'keep', kind: 'exchange', name: source.name });
  }
  for (const definition of draft.added.values()) {
    const { kind, name } = definition;
    const isNew = !(kind === 'queue' ? queues : exchanges).has(name);
    if (isNew) changes.push({ do: 'delete', kind, name, was: lineageOf(definition) });
  }
  for (const item of [...draft.removed.keys()].filter(isDeclarable)) {
    const [definition, successor] = [definitionOf(item), draft.find(item.kind, item.name)];
    const restores = lineageOf(item);
    changes.push(
      successor
        ? { do: 'amend', definition, was: lineageOf(successor), restores }
        : { do: 'declare', definition, restores },
    );
  }
  for (const binding of draft.lostBindings()) {
    if (!isBuiltInClients(binding))
      changes.push({ do: 'rebind', binding: bindingOf(declarationOf(binding)), restores: lineageOf(binding) });
  }
  return changes;
}
