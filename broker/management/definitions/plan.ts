import { isDeepStrictEqual } from 'node:util';
import {
  ApiError,
  DEFINITION_KINDS,
  type DefinitionKind,
  type ImportReport,
  type LeftOut,
} from '../../contract/index.ts';
import {
  type Addition,
  type BindingDeclaration,
  type Broker,
  defaultVhostOptions,
  type ExchangeDefinition,
  type GlobalParameter,
  type PolicyOfKind,
  type QueueDefinition,
  type UserChange,
  type Vhost,
  type VhostOptions,
} from '../../core/index.ts';

/** It describes a vhost as it will be: what is there, if it exists, and what the file adds. */
export class VhostPlan {
  readonly name: string;
  readonly existing: Vhost | undefined;
  changes: Partial<VhostOptions> = {};
  /** Whether the file has it among its vhosts, rather than only puts things into it. */
  isListed = false;
  readonly policies: PolicyOfKind[] = [];
  readonly exchanges = new Map<string, ExchangeDefinition>();
  readonly queues = new Map<string, QueueDefinition>();
  readonly bindings = new Map<string, BindingDeclaration>();
  /** Warren lacks the types of these, so their bindings are left out with them. */
  readonly unsupportedExchanges = new Set<string>();

  readonly #current: Pick<VhostOptions, 'defaultQueueType' | 'limits'>;

  constructor(broker: Broker, name: string) {
    this.name = name;
    this.existing = broker.vhosts.get(name);
    this.#current = this.existing?.options ?? defaultVhostOptions(broker.settings, name);
  }

  get options(): Pick<VhostOptions, 'defaultQueueType' | 'limits'> {
    return { ...this.#current, ...this.changes };
  }
}

type UserPlan = UserChange & Required<Pick<UserChange, 'permissions' | 'topicPermissions'>>;

/** What an import would do. Making one changes nothing. */
export class Plan {
  readonly broker: Broker;
  /** Everything goes into this vhost, whatever the file says. */
  readonly into: string | undefined;
  readonly vhosts = new Map<string, VhostPlan>();
  readonly users = new Map<string, UserPlan>();
  readonly globalParameters: GlobalParameter[] = [];
  readonly report: ImportReport;
  readonly #replaced = new Set<string>();

  constructor(broker: Broker, into: string | undefined) {
    this.broker = broker;
    this.into = into;
    const counts = Object.fromEntries(
      DEFINITION_KINDS.map((kind) => [kind, { created: 0, replaced: 0, unchanged: 0 }]),
    );
    this.report = {
      counts: counts as ImportReport['counts'],
      replacedUsers: [],
      endsOwnLogin: false,
      trimmed: [],
      leftOut: [],
    };
  }

  addVhost(name: string): VhostPlan {
    const vhost = this.vhosts.get(name) ?? new VhostPlan(this.broker, name);
    this.vhosts.set(name, vhost);
    return vhost;
  }

  addUser(name: string): UserPlan {
    const user = this.users.get(name) ?? { permissions: [], topicPermissions: [] };
    this.users.set(name, user);
    return user;
  }

  vhostOf(item: { vhost?: string | undefined }): VhostPlan {
    const name = this.into ?? item.vhost;
    if (name === undefined)
      throw new ApiError(400, 'it names no vhost. This file is of a single vhost: choose the one to import it into');
    if (!this.vhosts.has(name) && !this.broker.vhosts.has(name))
      throw new ApiError(400, `vhost '${name}' is neither in the file nor on the broker`);
    return this.addVhost(name);
  }

  /** Counts one item, and says whether it changes anything. */
  count(kind: DefinitionKind, exists: boolean, isSame: boolean): boolean {
    this.report.counts[kind][exists ? (isSame ? 'unchanged' : 'replaced') : 'created']++;
    return !exists || !isSame;
  }

  /** Of two items with one key the later counts, even if it is as things are. */
  replaces(kind: DefinitionKind, key: string[], current: unknown, wanted: unknown): boolean {
    const identity = JSON.stringify([kind, ...key]);
    if (this.count(kind, current !== undefined, isDeepStrictEqual(current, wanted))) this.#replaced.add(identity);
    return this.#replaced.has(identity);
  }

  leaveOut(item: LeftOut): void {
    this.report.leftOut.push(item);
  }

  *additions(): Generator<Addition> {
    for (const { name: vhost, changes, policies, exchanges, queues, bindings } of this.vhosts.values()) {
      yield { kind: 'vhost', vhost, options: changes, policies };
      for (const exchange of exchanges.values()) yield { kind: 'exchange', vhost, ...exchange };
      for (const queue of queues.values()) yield { kind: 'queue', vhost, ...queue };
      for (const binding of bindings.values()) yield { kind: 'binding', vhost, ...binding };
    }
    for (const [name, change] of this.users) yield { kind: 'user', name, ...change };
    for (const parameter of this.globalParameters) yield { kind: 'global-parameter', parameter };
  }
}
