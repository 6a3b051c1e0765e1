import { ApiError } from '#broker/contract';
import { isAdministrator, type Place, type User } from '../playground/place.ts';
import type { Scenes } from '../playground/scenes.ts';
import { findEntry } from './library.ts';
import { OpenLesson } from './open-lesson.ts';
import type { Progress } from './progress.ts';

/** A lesson waits this long for a learner who has gone off to other pages, and then its actors are removed. */
const IDLE_MS = 30 * 60_000;

/** Each lesson has one vhost, and so is open once, whoever is looking. */
export class OpenLessons {
  readonly #open = new Map<string, { lesson: OpenLesson; user: string; idle: NodeJS.Timeout }>();
  readonly #scenes: Scenes;
  readonly #progress: Progress;
  readonly #onError: (error: unknown) => void;

  constructor(scenes: Scenes, progress: Progress, onError: (error: unknown) => void) {
    this.#scenes = scenes;
    this.#progress = progress;
    this.#onError = onError;
  }

  get(id: string, user: User): OpenLesson {
    const open = this.#lookUp(id, user);
    if (!open) throw new ApiError(409, `lesson '${id}' is not open`);
    return open;
  }

  /** Finds the lesson that is open in a vhost. */
  at({ vhost }: Place): OpenLesson | undefined {
    return [...this.#open.values()].find(({ lesson }) => lesson.state.vhost === vhost)?.lesson;
  }

  /** Opens the lesson if need be. Another user takes it over, since its actors log in as whoever opened it. */
  begin(id: string, user: User): OpenLesson {
    const current = this.#lookUp(id, user);
    if (current && this.#open.get(id)?.user === user.name) return current;
    this.#forget(id)?.halt();
    const lesson = new OpenLesson(id, findEntry(id).lesson, user, this.#scenes, this.#progress);
    const idle = setTimeout(() => void this.#forget(id)?.close().catch(this.#onError), IDLE_MS).unref();
    this.#open.set(id, { lesson, user: user.name, idle });
    return lesson;
  }

  stop(): void {
    for (const id of this.#open.keys()) this.#forget(id)?.halt();
  }

  #lookUp(id: string, user: User): OpenLesson | undefined {
    findEntry(id);
    if (!isAdministrator(user))
      throw new ApiError(403, 'a lesson makes a vhost of its own, which only an administrator may do', {
        denial: { needs: 'lesson' },
      });
    const open = this.#open.get(id);
    open?.idle.refresh();
    return open?.lesson;
  }

  #forget(id: string): OpenLesson | undefined {
    const open = this.#open.get(id);
    this.#open.delete(id);
    clearTimeout(open?.idle);
    return open?.lesson;
  }
}
