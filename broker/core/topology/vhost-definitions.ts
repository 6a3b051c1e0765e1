import type { DestinationKind } from '../../contract/topology.ts';
import { decodeTable, EMPTY_TABLE, encodeTable, type Table } from '../../fields/index.ts';
import type { Queue, QueueDefinition } from '../queue/queue.ts';
import type { TrackingKind } from '../queue/streams/tracking.ts';
import type { Binding, Exchange, ExchangeDefinition } from './exchange.ts';
import type { PolicyKind } from './policies/policy-keys.ts';
import type { Policy } from './policies/policy-set.ts';
import type { VhostOptions } from './settings.ts';
import type { DefinitionStore } from './store.ts';

const SECTION_PREFIX = 'vhost:';

/** Arguments are kept as their wire bytes in base64, so that every type comes back as it was. */
type Stored<Definition> = Omit<Definition, 'arguments'> & { arguments: string };

export interface StoredBinding {
  is: 'binding';
  source: string;
  kind: DestinationKind;
  destination: string;
  key: string;
  arguments: string;
}

/** The value is a whole number of 64 bits, in decimal. */
export interface StoredTracking {
  is: 'tracking';
  stream: string;
  kind: TrackingKind;
  reference: string;
  value: string;
}

type DefinitionRecord =
  | { is: 'vhost'; options: VhostOptions }
  /** Release 0.1.0 wrote no `rules`, and chose among policies by others. */
  | { is: PolicyKind; policy: Policy; rules?: 2 }
  | ({ is: 'exchange'; ownerId: number } & Stored<ExchangeDefinition>)
  | ({ is: 'queue' } & Stored<QueueDefinition>)
  | StoredBinding
  | StoredTracking;

export const toText = (table: Table): string => (table.size === 0 ? '' : encodeTable(table).toString('base64'));
export const toTable = (text: string): Table => (text === '' ? EMPTY_TABLE : decodeTable(Buffer.from(text, 'base64')));

function keyOf(item: Queue | Exchange | Binding): string {
  return 'source' in item ? `binding:${JSON.stringify(item.source.name)}${item.identity}` : `${item.kind}:${item.name}`;
}

export function storedVhostNames(store: DefinitionStore): string[] {
  const sections = store.sections().filter((section) => section.startsWith(SECTION_PREFIX));
  return sections.map((section) => section.slice(SECTION_PREFIX.length));
}

/** Keeps the durable definitions of one vhost in their stored form. */
export class VhostDefinitions {
  readonly #store: DefinitionStore;
  readonly #section: string;

  constructor(store: DefinitionStore, vhost: string) {
    this.#store = store;
    this.#section = SECTION_PREFIX + vhost;
  }

  putOptions(options: VhostOptions): void {
    this.#put('vhost', { is: 'vhost', options });
  }

  putPolicy(kind: PolicyKind, policy: Policy): void {
    this.#put(`${kind}:${policy.name}`, { is: kind, policy, rules: 2 });
  }

  deletePolicy(kind: PolicyKind, name: string): void {
    this.#store.delete(this.#section, `${kind}:${name}`);
  }

  put(item: Queue | Exchange | Binding): void {
    if (item.durable) this.#put(keyOf(item), recordOf(item));
  }

  delete(item: Queue | Exchange): void {
    if (item.durable) this.#store.delete(this.#section, keyOf(item));
  }

  deleteBindings(bindings: readonly Binding[]): void {
    this.#store.deleteEach(
      this.#section,
      bindings.filter(({ durable }) => durable),
      keyOf,
    );
  }

  track(stream: string, kind: TrackingKind, reference: string, value: bigint | undefined): void {
    const key = `${kind}:${JSON.stringify(stream)}${reference}`;
    if (value === undefined) this.#store.delete(this.#section, key);
    else this.#put(key, { is: 'tracking', stream, kind, reference, value: String(value) });
  }

  /** Declaring again what is on disk need not wait for other changes, which a full disk may be holding up. */
  isUnsynced(item: Queue | Exchange | Binding): boolean {
    return this.#store.isUnsynced(this.#section, keyOf(item));
  }

  deleteAll(): void {
    this.#store.deleteSection(this.#section);
  }

  records(): DefinitionRecord[] {
    return this.#store.values(this.#section) as DefinitionRecord[];
  }

  #put(key: string, record: DefinitionRecord): void {
    this.#store.put(this.#section, key, record);
  }
}

function recordOf(item: Queue | Exchange | Binding): DefinitionRecord {
  const args = toText(item.arguments);
  if ('source' in item) {
    const { kind, name: destination } = item.destination;
    return { is: 'binding', source: item.source.name, kind, destination, key: item.key, arguments: args };
  }
  const { name, durable, autoDelete } = item;
  const shared = { name, durable, autoDelete, arguments: args };
  if (item.kind === 'queue') return { is: 'queue', ...shared, type: item.type, ownerId: item.ownerId };
  return { is: 'exchange', ...shared, type: item.type, internal: item.internal, ownerId: item.delayLine?.ownerId ?? 0 };
}
