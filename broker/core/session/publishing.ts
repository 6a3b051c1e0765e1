import { Refusal } from '../../fields/index.ts';
import { isReplyAddress } from '../access/names.ts';
import { withDeliveryHeaders } from '../message/delivery-headers.ts';
import type { Message } from '../message/message.ts';
import { LOST, REFUSED, ROUTED, STORED } from '../message/outcome.ts';
import type { RetainedLimits } from '../topology/retained-messages.ts';
import type { Route } from '../topology/routes/route.ts';
import { LONG_WORK } from '../scheduling/slices.ts';
import { Confirms } from './confirms.ts';
import { refusing } from './request.ts';
import type { Session } from './session.ts';
import { Transaction } from './transaction.ts';

/** A session may have so many named transactions open at once. */
const MAX_NAMED = 1000;

const wrongMode = (text: string): Refusal => new Refusal('PRECONDITION_FAILED', text, { rule: 'channel-mode' });

/** Routes a session's whole message or holds it for a commit, and returns or confirms it. */
export class Publishing {
  confirms: Confirms | undefined;
  transaction: Transaction | undefined;
  /** The last publish that was refused was refused by this queue, unless a fault or a probe did it. */
  refusedBy: string | undefined;
  readonly #session: Session;
  #named: Map<string, Transaction> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  get mode(): 'plain' | 'confirm' | 'tx' {
    return this.transaction ? 'tx' : this.confirms ? 'confirm' : 'plain';
  }

  get transactions(): Transaction[] {
    return this.#named ? [...this.#named.values()] : this.transaction ? [this.transaction] : [];
  }

  get uncommitted(): Transaction['size'] {
    const total = { publishes: 0, acks: 0 };
    for (const { size } of this.transactions) {
      total.publishes += size.publishes;
      total.acks += size.acks;
    }
    return total;
  }

  /**
   * Before this, ask the client's `admitsPublish`, and give the address to the session's `publisher`. A publish that
   * does not want its confirm gets none, and takes no number. Returns `ROUTED`, `STORED` and `REFUSED` as bits.
   */
  publish(raw: Message, mandatory: boolean, wantsConfirm = true): number {
    const { publisher, vhost, client } = this.#session;
    const { transaction } = this;
    const confirms = wantsConfirm ? this.confirms : undefined;
    try {
      const message = publisher.admit(raw);
      const route = publisher.route(message);
      client.stream.input.spend(route.reusable ? route.queues.length + route.hops.length : LONG_WORK);
      if (transaction) {
        transaction.publish(message, route, mandatory);
        return 0;
      }
      if (confirms && vhost.faults.nackNext > 0) return this.#refuseForFault(confirms);
      const outcome = this.#send(message, route, mandatory, wantsConfirm);
      if (outcome & REFUSED) this.refusedBy = route.refusedBy?.name;
      if (outcome !== LOST) confirms?.record(outcome, message.traceId);
      return outcome;
    } catch (error) {
      throw refusing({ action: 'publish' }, error);
    }
  }

  /** Publishes what the caller has checked, along a route that it has found. Returns the same bits as `publish`. */
  publishAlong(route: Route, message: Message): number {
    const { confirms } = this;
    if (confirms && this.#session.vhost.faults.nackNext > 0) return this.#refuseForFault(confirms);
    const outcome = this.#send(message, route, false);
    if (outcome !== LOST) confirms?.record(outcome, message.traceId);
    return outcome;
  }

  /** Publishes a message that also becomes its key's retained one. Its confirm waits for that to be on disk. */
  publishRetained(raw: Message, mandatory: boolean, wantsConfirm: boolean, limits: RetainedLimits): number {
    const { publisher, vhost } = this.#session;
    try {
      const message = publisher.admit(raw);
      const route = publisher.route(message);
      this.#session.client.stream.input.spend(LONG_WORK);
      vhost.retainedMessages.keep(message, limits);
      const outcome = this.#send(message, route, mandatory, wantsConfirm);
      if (wantsConfirm && outcome !== LOST) this.confirms?.record(outcome | STORED, message.traceId);
      return outcome;
    } catch (error) {
      throw refusing({ action: 'publish' }, error);
    }
  }

  /** From now on every publish is confirmed or refused, through the sink. */
  enableConfirms(): void {
    const session = this.#session;
    session.carryOut({ action: 'confirm' }, () => {
      if (this.transaction) throw wrongMode('cannot switch from tx to confirm mode');
      this.confirms ??= new Confirms(session, session.client.unsealed);
    });
  }

  /** From now on publishes and settlements wait for a commit. */
  begin(): void {
    this.#session.carryOut({ action: 'begin' }, () => {
      if (this.confirms) throw wrongMode('cannot switch from confirm to tx mode');
      this.transaction ??= this.#newTransaction();
    });
  }

  /** Opens one of several transactions, which holds only what is done `within` it. One of the same name is undone. */
  beginNamed(name: string): void {
    this.endNamed(name);
    this.#session.carryOut({ action: 'begin' }, () => {
      const named = (this.#named ??= new Map());
      if (named.size === MAX_NAMED) {
        const text = `a connection may have at most ${MAX_NAMED} open transactions; commit or abort each one`;
        throw new Refusal('PRECONDITION_FAILED', text, { rule: 'transaction-size' });
      }
      named.set(name, this.#newTransaction());
    });
  }

  /** The work's publishes, settlements and commit are those of the named transaction. */
  within<Result>(name: string, work: () => Result): Result {
    this.transaction = this.#named?.get(name);
    try {
      return work();
    } finally {
      this.transaction = undefined;
    }
  }

  /** Undoes whatever the named transaction has not committed, and forgets it. */
  endNamed(name: string): void {
    this.#session.deliveries.unacked.restore(this.#named?.get(name)?.rollback() ?? []);
    this.#named?.delete(name);
  }

  /** Holds the session until all that it has published is on disk, and the confirms that were due have gone. */
  awaitStored(): void {
    this.confirms?.seal();
    this.#session.vhost.messages.synced(this.#session.hold(() => undefined));
  }

  /** A commit that a queue refuses in part goes to the sink's `failed`. */
  commit(done: () => void): void {
    const session = this.#session;
    const answer = (): void => (session.client.probe?.hasLost ? undefined : done());
    session.carryOut({ action: 'commit' }, () =>
      this.#begun().commit(session.hold(answer), (error) => session.sink.failed(error)),
    );
  }

  rollback(): void {
    const { unacked } = this.#session.deliveries;
    this.#session.carryOut({ action: 'rollback' }, () => unacked.restore(this.#begun().rollback()));
  }

  #newTransaction(): Transaction {
    const { vhost, deliveries } = this.#session;
    return new Transaction(vhost, {
      send: (message, route, mandatory) => this.#send(message, route, mandatory),
      conclude: (entries, disposition) => deliveries.conclude(entries, disposition),
    });
  }

  #begun(): Transaction {
    if (!this.transaction) throw wrongMode('channel is not transactional');
    return this.transaction;
  }

  #refuseForFault(confirms: Confirms): number {
    const { vhost } = this.#session;
    vhost.faults.nackNext--;
    vhost.observer.controlsChanged?.(vhost);
    this.refusedBy = undefined;
    confirms.record(REFUSED, 0);
    return REFUSED;
  }

  #send(message: Message, route: Route, asked: boolean, wantsConfirm = true): number {
    const session = this.#session;
    const fate = session.client.probe?.publishing(message, route, wantsConfirm ? this.mode : 'plain') ?? 'accept';
    if (fate !== 'accept') return fate === 'lose' ? LOST : REFUSED;
    // RabbitMQ holds a reply routed by its address alone, so one whose caller has gone is never returned.
    const mandatory = asked && !(route.exchange.name === '' && isReplyAddress(route.routingKey));
    const outcome = session.publisher.send(message, route, mandatory);
    if (mandatory && !(outcome & ROUTED) && !session.closed) session.sink.returned(withDeliveryHeaders(message));
    return outcome;
  }
}
