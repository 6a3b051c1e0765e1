import {
  ApiError,
  DEFINITION_KINDS,
  type DefinitionKind,
  type ImportReport,
  type LeftOut,
} from '../../contract/index.ts';
import type {
  BindingDeclaration,
  Broker,
  ExchangeDefinition,
  QueueDefinition,
  Vhost,
  VhostOptions,
} from '../../core/index.ts';

/** One vhost as it will be: what is there, if it exists, and what the file adds. */
export class VhostPlan {
  readonly name: string;
  readonly existing: Vhost | undefined;
  changes: Partial<VhostOptions> = {};
  readonly exchanges = new Map<string, ExchangeDefinition>();
  readonly queues = new Map<string, QueueDefinition>();
  readonly bindings = new Map<string, BindingDeclaration>();
  /** Exchanges of a type that Warren lacks. Their bindings are left out with them. */
  readonly unsupportedExchanges = new Set<string>();

  constructor(name: string, existing: Vhost | undefined) {
    this.name = name;
    this.existing = existing;
  }

  get options(): Pick<VhostOptions, 'defaultQueueType' | 'limits'> {
    return { defaultQueueType: 'classic', limits: {}, ...this.existing?.options, ...this.changes };
  }
}

/** What an import would do. Making one changes nothing. */
export class Plan {
  readonly broker: Broker;
  /** The one vhost that everything goes into, whatever the file says. */
  readonly into: string | undefined;
  readonly vhosts = new Map<string, VhostPlan>();
  readonly userNames = new Set<string>();
  /** Changes to users and policies. They have been checked and cannot be undone, so they come last. */
  readonly finalSteps: (() => void)[] = [];
  readonly report: ImportReport;

  constructor(broker: Broker, into: string | undefined) {
    this.broker = broker;
    this.into = into;
    const counts = Object.fromEntries(
      DEFINITION_KINDS.map((kind) => [kind, { created: 0, replaced: 0, unchanged: 0 }]),
    );
    this.report = { counts: counts as ImportReport['counts'], replacedUsers: [], leftOut: [] };
  }

  addVhost(name: string): VhostPlan {
    const vhost = this.vhosts.get(name) ?? new VhostPlan(name, this.broker.vhosts.get(name));
    this.vhosts.set(name, vhost);
    return vhost;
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

  leaveOut(item: LeftOut): void {
    this.report.leftOut.push(item);
  }
}
