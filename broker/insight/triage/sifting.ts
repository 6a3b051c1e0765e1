import { randomBytes } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { ApiError } from '../../contract/index.ts';
import {
  checkAccess,
  type Entry,
  FifoQueue,
  type Message,
  owningVhost,
  readableQueue,
  type User,
  type Vhost,
} from '../../core/index.ts';
import type { Sieve } from '../../core/queue/backlog.ts';
import { queuesAt } from '../../core/triage/failure.ts';
import type { Letters } from '../../core/triage/looking.ts';

const SLICE_MS = 8;

/** An epoch ties a letter to one life of one queue, so that a stale one can never name another message. */
const kept = new WeakMap<FifoQueue, { epoch: string; inTurn: LimitFunction }>();

/** One user's look through one queue. Those at the same queue take turns. */
export class Sifting implements Letters {
  readonly vhost: Vhost;
  readonly user: User;
  readonly source: FifoQueue;
  readonly epoch: string;
  readonly queuesAt: Letters['queuesAt'];
  readonly #inTurn: LimitFunction;

  constructor(vhost: Vhost, user: User, name: string) {
    const source = readableQueue(vhost, { user }, name);
    if (!(source instanceof FifoQueue))
      throw new ApiError(400, `'${name}' is a stream, from which nothing can be taken`);
    const own = kept.get(source) ?? { epoch: randomBytes(6).toString('hex'), inTurn: pLimit(1) };
    kept.set(source, own);
    this.vhost = owningVhost(source);
    this.queuesAt = queuesAt(vhost);
    this.user = user;
    this.source = source;
    this.epoch = own.epoch;
    this.#inTurn = own.inTurn;
  }

  get queue(): string {
    return this.source.name;
  }

  outgoing(entry: Entry): Message {
    return this.source.outgoing(entry);
  }

  /** Shows the ready messages to the sieve a slice at a time. A failure is thrown once the queue is in order again. */
  run(sieve: Sieve, betweenSlices?: () => Promise<void> | void): Promise<void> {
    return this.#inTurn(async () => {
      const { vhost, user, source } = this;
      const failures: unknown[] = [];
      const check = async (): Promise<void> => {
        await betweenSlices?.();
        checkAccess({ user }, 'read', source);
      };
      const guarded: Sieve = {
        isDone: () => failures.length > 0 || sieve.isDone(),
        takes(entry) {
          try {
            return sieve.takes(entry);
          } catch (error) {
            failures.push(error);
            return false;
          }
        },
      };
      await check();
      let sliceEnd = performance.now() + SLICE_MS;
      for (const steps = source.sift(guarded); !steps.next().done;) {
        if (performance.now() < sliceEnd) continue;
        await nextTurn();
        if (failures.length === 0) await check().catch((error: unknown) => failures.push(error));
        sliceEnd = performance.now() + SLICE_MS;
      }
      if (failures.length > 0) throw failures[0];
      vhost.checkRunning();
    });
  }
}
