import { ApiError } from '#broker/contract';
import { isAdministrator, type User } from '../playground/place.ts';
import type { Scenes } from '../playground/scenes.ts';
import { findEntry } from './library.ts';
import { Play } from './open-lesson.ts';
import type { Progress } from './progress.ts';

/** A lesson waits this long for a learner who has gone off to other pages, and then its actors go home. */
const IDLE_MS = 30 * 60_000;

/** The lessons being played. Each has one vhost, and so one play, whoever is looking. */
export class Plays {
  readonly #open = new Map<string, { play: Play; user: string; idle: NodeJS.Timeout }>();
  readonly #scenes: Scenes;
  readonly #progress: Progress;
  readonly #onError: (error: unknown) => void;

  constructor(scenes: Scenes, progress: Progress, onError: (error: unknown) => void) {
    this.#scenes = scenes;
    this.#progress = progress;
    this.#onError = onError;
  }

  get(id: string, user: User): Play {
    const open = this.#lookUp(id, user);
    if (!open) throw new ApiError(409, `lesson '${id}' is not open`);
    return open;
  }

  /** The lesson's play, begun if need be. Another user takes it over, since its actors log in as whoever opened it. */
  begin(id: string, user: User): Play {
    const current = this.#lookUp(id, user);
    if (current && this.#open.get(id)?.user === user.name) return current;
    this.#forget(id)?.halt();
    const play = new Play(id, findEntry(id).lesson, user, this.#scenes, this.#progress);
    const idle = setTimeout(() => void this.#forget(id)?.close().catch(this.#onError), IDLE_MS).unref();
    this.#open.set(id, { play, user: user.name, idle });
    return play;
  }

  stop(): void {
    for (const id of this.#open.keys()) this.#forget(id)?.halt();
  }

  #lookUp(id: string, user: User): Play | undefined {
    findEntry(id);
    if (!isAdministrator(user))
      throw new ApiError(403, 'a lesson makes a vhost of its own, which only an administrator may do', {
        denial: { needs: 'lesson' },
      });
    const open = this.#open.get(id);
    open?.idle.refresh();
    return open?.play;
  }

  #forget(id: string): Play | undefined {
    const open = this.#open.get(id);
    this.#open.delete(id);
    clearTimeout(open?.idle);
    return open?.play;
  }
}
