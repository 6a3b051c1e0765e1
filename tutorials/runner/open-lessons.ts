import { ApiError, apiPath } from '#broker/contract';
import type { Place, User } from '../playground/place.ts';
import type { Scenes } from '../playground/scenes.ts';
import { learnerOf, vhostOf } from './learner.ts';
import { entries, findEntry } from './library.ts';
import { OpenLesson } from './open-lesson.ts';
import { Progress, type ProgressFile } from './progress.ts';

/** A lesson waits this long for a learner who has gone off to other pages, and then its actors are removed. */
const IDLE_MS = 30 * 60_000;

/** Holds the open lessons by their vhosts, of which each learner has one for each lesson. */
export class OpenLessons {
  readonly #open = new Map<string, { lesson: OpenLesson; user: string; idle: NodeJS.Timeout }>();
  readonly #scenes: Scenes;
  readonly #progress: ProgressFile;
  readonly #onError: (error: unknown) => void;

  constructor(scenes: Scenes, progress: ProgressFile, onError: (error: unknown) => void) {
    this.#scenes = scenes;
    this.#progress = progress;
    this.#onError = onError;
  }

  progressOf(user: Pick<User, 'name'>): Progress {
    return new Progress(this.#progress, learnerOf(this.#scenes.control, user));
  }

  /** Finds the lesson that is open in a vhost. */
  at({ vhost }: Place): OpenLesson | undefined {
    return this.#open.get(vhost)?.lesson;
  }

  vhostOf(id: string, user: Pick<User, 'name'>): string {
    return vhostOf(findEntry(id).id, learnerOf(this.#scenes.control, user));
  }

  get(id: string, user: User): OpenLesson {
    const open = this.#open.get(this.vhostOf(id, user));
    if (!open) throw new ApiError(409, `lesson '${id}' is not open`);
    open.idle.refresh();
    return open.lesson;
  }

  /** Opens the lesson if need be. Of two logins that share it, the later takes it over, since its actors log in as one. */
  begin(id: string, user: User): OpenLesson {
    const vhost = this.vhostOf(id, user);
    if (this.#open.get(vhost)?.user === user.name) return this.get(id, user);
    this.#forget(vhost)?.halt();
    const lesson = new OpenLesson(
      id,
      findEntry(id).lesson,
      { user, vhost },
      this.#scenes,
      this.progressOf(user),
      this.#onError,
    );
    const idle = setTimeout(() => void this.#forget(vhost)?.close().catch(this.#onError), IDLE_MS).unref();
    this.#open.set(vhost, { lesson, user: user.name, idle });
    return lesson;
  }

  /** Lists the lesson vhosts that a user has, or would have, to themselves. */
  ownVhostsOf(name: string): string[] {
    const isShared = learnerOf(this.#scenes.control, { name }) === null;
    return isShared ? [] : entries.map(({ id }) => this.vhostOf(id, { name }));
  }

  /** Removes a deleted user's progress and lesson vhosts, so that nobody inherits them with the name. */
  async removeUser(name: string): Promise<void> {
    const { control } = this.#scenes;
    const vhosts = this.ownVhostsOf(name);
    if (vhosts.length === 0) return;
    const closing = vhosts.flatMap((vhost) => this.#forget(vhost)?.close() ?? []);
    this.progressOf({ name }).clear();
    await Promise.all(closing);
    for (const vhost of vhosts.filter((each) => control.hasVhost(each)))
      await control.request(control.hostLogin, `/api/${apiPath('vhosts', vhost)}`, { method: 'DELETE' });
  }

  stop(): void {
    for (const vhost of this.#open.keys()) this.#forget(vhost)?.halt();
  }

  #forget(vhost: string): OpenLesson | undefined {
    const open = this.#open.get(vhost);
    this.#open.delete(vhost);
    clearTimeout(open?.idle);
    return open?.lesson;
  }
}
