import type { Casualty } from '../../contract/index.ts';
import { textOf } from '../../fields/index.ts';
import type { Queue } from '../queue/queue.ts';
import type { BindingDeclaration } from '../topology/exchange-operations.ts';
import type { Binding, Exchange } from '../topology/exchange.ts';
import { declarationOf, VhostDraft } from './draft.ts';

/** These two types route by the key alone. Of any other, every binding may match some message. */
function routesByKey(type: string): boolean {
  return type === 'direct' || type === 'topic';
}

/** Tells whether what is sent to an exchange could reach a queue, in the vhost as a draft leaves it. */
class Reach {
  readonly #draft: VhostDraft;
  readonly #lost: Set<Binding>;
  readonly #made = new Map<string, BindingDeclaration[]>();
  readonly #answers = new Map<string, boolean>();
  /** These exchanges have a queue for any key, so their bindings need not be read again for each key. */
  readonly #feeding = new Set<string>();

  constructor(draft: VhostDraft) {
    this.#draft = draft;
    this.#lost = new Set(draft.lostBindings());
    for (const declaration of draft.bound.values()) {
      if (draft.renewed.has(declaration)) continue;
      const made = this.#made.get(declaration.source) ?? [];
      made.push(declaration);
      this.#made.set(declaration.source, made);
    }
  }

  /** Without a `key`, each message has its own. */
  leadsToQueue(exchange: string, key: string | undefined): boolean {
    const question = JSON.stringify([exchange, key]);
    const answer = this.#answers.get(question) ?? this.#search(exchange, key);
    this.#answers.set(question, answer);
    return answer;
  }

  #search(start: string, key: string | undefined): boolean {
    const draft = this.#draft;
    if (start === '') return key === undefined || draft.find('queue', key) !== undefined;
    const names = new Set([start]);
    for (const name of names) {
      if (this.#feeding.has(name)) return true;
      const definition = draft.find('exchange', name);
      if (!definition) continue;
      const old = draft.vhost.exchanges.get(name);
      const knownKey = routesByKey(definition.type) ? key : undefined;
      const bindings = [
        ...(old ? this.#kept(old, knownKey) : []),
        ...(this.#made.get(name) ?? []).filter(
          (made) => knownKey === undefined || definition.type === 'topic' || made.key === knownKey,
        ),
      ];
      if (bindings.some(({ destinationKind }) => destinationKind === 'queue')) {
        if (!routesByKey(definition.type)) this.#feeding.add(name);
        return true;
      }
      for (const { destination } of bindings) names.add(destination);
      const alternate =
        textOf(definition.arguments.get('alternate-exchange')) ?? old?.policy.definition['alternate-exchange'];
      if (typeof alternate === 'string' && (knownKey === undefined || bindings.length === 0)) names.add(alternate);
    }
    return false;
  }

  #kept(exchange: Exchange, key: string | undefined): BindingDeclaration[] {
    let matched: Binding[] = [];
    if (key !== undefined && routesByKey(exchange.type)) exchange.matcher.match(key, { properties: {} }, matched);
    else matched = [...exchange.bindings.values()];
    return matched.filter((binding) => !this.#lost.has(binding)).map(declarationOf);
  }
}

function fateOf(item: Queue | Exchange): Casualty['fate'] {
  if (item.kind === 'exchange') return 'drops-unroutable';
  return item.settings.atLeastOnce ? 'retains-dead-letters' : 'drops-dead-letters';
}

/** Lists what stays, but whose dead-letter or alternate exchange stops leading to any queue. */
export function deadEndsOf(draft: VhostDraft): Casualty[] {
  if (draft.removed.size === 0 && draft.unbound.size === 0) return [];
  const { vhost } = draft;
  const [before, after] = [new Reach(new VhostDraft(vhost)), new Reach(draft)];
  return [...vhost.queues.values(), ...vhost.exchanges.values()].flatMap((item): Casualty[] => {
    const [exchange, key] =
      item.kind === 'queue'
        ? [item.settings.deadLetterExchange, item.settings.deadLetterRoutingKey]
        : [item.alternateExchange, undefined];
    if (exchange === undefined || item.name === '' || draft.removed.has(item)) return [];
    if (after.leadsToQueue(exchange, key) || !before.leadsToQueue(exchange, key)) return [];
    const outlet = { name: exchange, isDeleted: !draft.find('exchange', exchange) };
    const { kind, name } = item;
    return [{ subject: item, kind, name, fate: fateOf(item), outlet, counts: {}, arrivals: 0, isAsked: false }];
  });
}
