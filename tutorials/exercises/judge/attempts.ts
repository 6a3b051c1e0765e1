import { ApiError, type OpenProbedVhost } from '#broker/contract';
import type { AttemptOptions } from '../../contract/index.ts';
import { findExam } from '../catalog.ts';
import { Attempt } from './attempt.ts';

/** Enough for a test suite that takes every exam at once, and for a class. */
const MOST_RUNNING_OF_ONE_USER = 32;
const MOST_RUNNING = 256;
/** A judged attempt keeps its vhost for a look in the studio: this long, or until its owner's next attempt. */
const KEEP_MS = 15 * 60_000;
/** Its verdict stays a little longer, for a driver that has yet to fetch it. */
const KEEP_VERDICT_MS = 60_000;

/** Every attempt of a host. Each belongs to the user who began it. */
export class Attempts {
  readonly #open: OpenProbedVhost;
  readonly #onError: (error: unknown) => void;
  readonly #all = new Map<string, Attempt>();
  readonly #withVhost = new Set<Attempt>();

  constructor(open: OpenProbedVhost, onError: (error: unknown) => void) {
    this.#open = open;
    this.#onError = onError;
  }

  begin(owner: string, examId: string, options: AttemptOptions): Attempt {
    const entry = findExam(examId);
    const all = [...this.#withVhost];
    const running = all.filter(({ isJudged }) => !isJudged);
    if (
      running.length >= MOST_RUNNING ||
      running.filter((each) => each.owner === owner).length >= MOST_RUNNING_OF_ONE_USER
    )
      throw new ApiError(409, 'too many exams are under way: wait for one to end');
    for (const earlier of all)
      if (earlier.owner === owner && earlier.isJudged) this.remove(earlier).catch(this.#onError);

    const open = this.#open.bind(undefined, owner, `exam-${examId}-`);
    const attempt = new Attempt(owner, entry, options, open, this.#onError);
    this.#all.set(attempt.id, attempt);
    this.#withVhost.add(attempt);
    attempt.judged
      .then(() => setTimeout(() => void this.remove(attempt).catch(this.#onError), KEEP_MS).unref())
      .catch(this.#onError);
    return attempt;
  }

  find(owner: string, id: string): Attempt {
    const attempt = this.#all.get(id);
    if (attempt?.owner !== owner) throw new ApiError(404, `there is no attempt '${id}'`);
    return attempt;
  }

  async remove(attempt: Attempt): Promise<void> {
    if (!this.#withVhost.delete(attempt)) return;
    setTimeout(() => this.#all.delete(attempt.id), KEEP_VERDICT_MS).unref();
    await attempt.remove();
  }

  async stop(): Promise<void> {
    await Promise.all(Array.from(this.#withVhost, (attempt) => this.remove(attempt)));
  }
}
