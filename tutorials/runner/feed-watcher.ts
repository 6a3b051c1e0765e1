import { ApiError } from '#broker/contract';
import type { Control } from '../contract/index.ts';
import type { Place } from '../playground/place.ts';
import { type Check, Seen } from './seen.ts';

/** This is long enough for any wait in a lesson on a slow machine. It runs out when the learner has taken a piece away. */
const TIMEOUT_MS = 45_000;

/** Follows the feed of a lesson's vhost. It does so as the host, since a refused login is reported to no ordinary user. */
export class FeedWatcher {
  /** The vhost has been deleted since the step began. */
  isLost = false;
  readonly #control: Control;
  readonly #place: Place;
  readonly #listeners = new Set<() => void>();
  #seen: Seen | undefined;
  #unwatch: (() => void) | undefined;

  constructor(control: Control, place: Place, onChange: () => void) {
    this.#control = control;
    this.#place = place;
    this.#listeners.add(onChange);
  }

  get seen(): Seen {
    if (!this.#seen) throw new ApiError(409, 'the lesson is not set up: reset it');
    return this.#seen;
  }

  /** Forgets what has happened. A new subscription starts with a snapshot, so nothing earlier can arrive after it. */
  afresh(): Promise<void> {
    this.stop();
    this.isLost = false;
    return new Promise((resolve, reject) => {
      let started = false;
      let incarnation = this.#control.incarnationOf(this.#place.vhost);
      this.#unwatch = this.#control.watch(this.#control.hostLogin, this.#place.vhost, (message) => {
        this.isLost ||= message.type === 'unavailable';
        if (message.type === 'unavailable')
          return reject(new ApiError(409, `vhost '${this.#place.vhost}' is gone: reset the lesson`));
        if (message.type === 'batch') this.seen.takeEvents(message.events);
        else {
          const before = incarnation;
          incarnation = this.#control.incarnationOf(this.#place.vhost);
          if (started) this.seen.takeSnapshot(message.snapshot, incarnation !== before);
          else (this.#seen ??= new Seen(message.snapshot)).startFrom(message.snapshot);
        }
        started = true;
        resolve();
        for (const listener of this.#listeners) listener();
      });
    });
  }

  /** Resolves when the check holds, or with `false` when the time runs out. */
  until(check: Check, signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (held: boolean): void => {
        clearTimeout(timer);
        this.#listeners.delete(look);
        signal.removeEventListener('abort', giveUp);
        resolve(held);
      };
      const giveUp = (): void => finish(false);
      const look = (): void => {
        if (check(this.seen) === true) finish(true);
      };
      const timer = setTimeout(giveUp, TIMEOUT_MS);
      signal.addEventListener('abort', giveUp);
      this.#listeners.add(look);
      look();
    });
  }

  /** Has the feed deliver what it holds back. Any new subscription does that, for every subscriber. */
  catchUp(): void {
    this.#control.watch(this.#control.hostLogin, this.#place.vhost, () => undefined)();
  }

  stop(): void {
    this.#unwatch?.();
    this.#unwatch = undefined;
  }
}
