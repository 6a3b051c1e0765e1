import { Refusal } from '../../fields/index.ts';
import { REPLY_TO } from '../access/names.ts';
import type { Message } from '../message/message.ts';
import { REFUSED, STORED } from '../message/outcome.ts';
import { Entry } from '../queue/entry.ts';
import { PageList } from '../queue/paging/page-list.ts';
import type { Disposition, Queue } from '../queue/queue.ts';
import { afterSettling } from '../queue/settlements.ts';
import { renewRoute, type Route } from '../topology/routes/route.ts';
import type { Vhost } from '../topology/vhost.ts';

/** Its messages are paged out like a backlog, but their routes stay in memory, so it is bounded. */
const MAX_PUBLISHES = 250_000;
const MAX_BYTES = 256 * 2 ** 20;
const LARGE_SHARE = 1 / 16;
/** A commit gives way after this much `Message.weight`, counted for each copy. */
const WEIGHT_PER_TURN = 10_000;

interface Publish {
  route: Route;
  /** The vhost had this `version` when it was routed. */
  version: number;
  mandatory: boolean;
}

/** A commit does its work through these, as the session would have without a transaction. */
interface Steps {
  send(message: Message, route: Route, mandatory: boolean): number;
  conclude(entries: Entry[], disposition: Disposition): void;
}

/** A direct reply is sent on a best effort, so the caller's going fails no commit. */
const isGone = ({ queues }: Vhost, { name }: Queue): boolean => !queues.has(name) && !name.startsWith(REPLY_TO);

/** Holds what a session in transaction mode has asked for since its last commit or rollback. */
export class Transaction {
  readonly #vhost: Vhost;
  readonly #steps: Steps;
  #publishes: Publish[] = [];
  /** Held in memory, the messages of those publishes could raise an alarm that blocks their own commit. */
  #messages: PageList;
  #settlements: { entries: Entry[]; disposition: Disposition }[] = [];
  /** The commit that is under way concludes these once its publishes are out. */
  #committing: { entries: Entry[] }[] = [];
  #bytes = 0;

  constructor(vhost: Vhost, steps: Steps) {
    this.#vhost = vhost;
    this.#steps = steps;
    this.#messages = new PageList(vhost);
  }

  get size(): { publishes: number; acks: number } {
    return {
      publishes: this.#publishes.length,
      acks: this.#settlements.reduce((sum, { entries }) => sum + entries.length, 0),
    };
  }

  get hasPublishes(): boolean {
    return this.#publishes.length > 0;
  }

  /** Gives the deliveries that the client has settled, and whose queues have yet to hear of it. */
  *settled(): Generator<Entry> {
    for (const { entries } of this.#committing) yield* entries;
    for (const { entries } of this.#settlements) yield* entries;
  }

  get isLarge(): boolean {
    return this.#bytes > MAX_BYTES * LARGE_SHARE || this.#publishes.length > MAX_PUBLISHES * LARGE_SHARE;
  }

  publish(message: Message, route: Route, mandatory: boolean): void {
    if (this.#publishes.length >= MAX_PUBLISHES || this.#bytes > MAX_BYTES) {
      const text = `a transaction may hold at most ${MAX_PUBLISHES} messages and ${MAX_BYTES} bytes; commit more often`;
      throw new Refusal('PRECONDITION_FAILED', text, { rule: 'transaction-size' });
    }
    this.#bytes += message.packedSize;
    this.#publishes.push({ route, version: this.#vhost.version, mandatory });
    this.#messages.push(new Entry(message));
  }

  settle(entries: Entry[], disposition: Disposition): void {
    this.#settlements.push({ entries, disposition });
  }

  /** Calls `done` when all is in its queues and on disk, which for a small transient transaction is at once. */
  commit(done: () => void, fail: (error: unknown) => void): void {
    const vhost = this.#vhost;
    const [publishes, messages, settlements] = [this.#publishes.values(), this.#messages, this.#settlements];
    this.#messages = new PageList(vhost);
    this.rollback();
    this.#committing = settlements;
    let outcome = 0;
    let goneQueue: string | undefined;
    const finish = (isClean: boolean): void => (isClean ? advance(Infinity) : end());
    const end = (): void => {
      vhost.unfinished.delete(finish);
      messages.clear();
      this.#committing = [];
    };
    const advance = (most: number): void => {
      if (!vhost.unfinished.has(finish)) return;
      let weight = 0;
      // An array's iterator goes on from where the last loop left it.
      for (const { route, version, mandatory } of publishes) {
        const message = (messages.shift() as Entry).message.withTtl();
        if (version !== vhost.version) goneQueue ??= route.queues.find((queue) => isGone(vhost, queue))?.name;
        outcome |= this.#steps.send(message, version === vhost.version ? route : renewRoute(route), mandatory);
        weight += message.weight * (1 + route.queues.length);
        if (weight > most) return vhost.whenLogHasRoom(() => advance(most));
      }
      end();
      const touched = settlements.flatMap(({ entries }) => entries);
      if (touched.some(({ storeId }) => storeId !== 0)) outcome |= STORED;
      for (const { entries, disposition } of settlements) this.#steps.conclude(entries, disposition);
      if (outcome & REFUSED || goneQueue !== undefined) {
        fail(new Refusal('PRECONDITION_FAILED', 'partial tx completion', { rule: 'tx-refused', name: goneQueue }));
      }
      if (outcome & STORED) afterSettling(touched, () => vhost.messages.synced(done));
      else done();
    };
    vhost.unfinished.add(finish);
    advance(WEIGHT_PER_TURN);
  }

  /** Returns the deliveries that are unacked again. */
  rollback(): Entry[] {
    const entries = this.#settlements.flatMap((settlement) => settlement.entries);
    this.#publishes = [];
    this.#messages.clear();
    this.#settlements = [];
    this.#bytes = 0;
    return entries;
  }
}
