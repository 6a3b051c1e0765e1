import type { Move, LessonStatus } from '#tutorials/contract';
import { api, HttpError, reasonOf } from '../api/index.ts';
import { longPoll } from '../api/long-poll.ts';

/** The studio's end of one lesson being played. */
export class LessonClient {
  state = $state.raw<LessonStatus>();
  error = $state<string>();
  readonly #id: string;

  constructor(lesson: string) {
    this.#id = lesson;
  }

  /** Opens the lesson, and follows it until the returned function is called. */
  follow(): () => void {
    let isOpen = false;
    return longPoll({
      leastGapMs: 50,
      read: async (signal, mayWait) => {
        if (!isOpen) await this.make({ type: 'open' });
        isOpen = true;
        this.#take(
          await api('GET /warren/lessons/:id/play', {
            id: this.#id,
            query: { after: mayWait ? this.state?.revision : undefined },
            signal,
          }),
        );
      },
      recover: (error) => {
        // The host may have restarted, and then the lesson has to be opened again.
        if (!isOpen) this.error = reasonOf(error);
        isOpen = false;
        return !(error instanceof HttpError && [403, 404].includes(error.status));
      },
    });
  }

  async make(move: Move): Promise<void> {
    this.#take(await api('POST /warren/lessons/:id/play', { id: this.#id, body: move }));
  }

  #take(state: LessonStatus): void {
    if (!this.state || state.revision >= this.state.revision) this.state = state;
    this.error = undefined;
  }
}
