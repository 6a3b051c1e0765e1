import type { Move, PlayState } from '#tutorials/contract';
import { api, HttpError, path, reasonOf } from '../api/index.ts';

const RETRY_MS = 1500;
/** Under a flood the state changes all the time, and nobody reads figures faster than this. */
const LEAST_GAP_MS = 50;

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** The studio's end of one lesson being played. */
export class LessonClient {
  state = $state.raw<PlayState>();
  error = $state<string>();
  readonly #url: string;

  constructor(lesson: string) {
    this.#url = path`/api/warren/lessons/${lesson}/play`;
  }

  /** Opens the lesson, and follows it until the returned function is called. */
  follow(): () => void {
    const stop = new AbortController();
    void this.#poll(stop.signal);
    return () => stop.abort();
  }

  async make(move: Move): Promise<void> {
    this.#take(await api.post<PlayState>(this.#url, move));
  }

  #take(state: PlayState): void {
    if (!this.state || state.revision >= this.state.revision) this.state = state;
    this.error = undefined;
  }

  async #poll(signal: AbortSignal): Promise<void> {
    let isOpen = false;
    while (!signal.aborted) {
      try {
        if (!isOpen) await this.make({ type: 'open' });
        isOpen = true;
        // A browser allows six requests to a host across all its tabs, so a hidden one keeps none waiting.
        const after = document.hidden ? undefined : this.state?.revision;
        this.#take(await api.get<PlayState>(this.#url, { after }, signal));
        await pause(document.hidden ? RETRY_MS : LEAST_GAP_MS);
      } catch (error) {
        // The host may have restarted, and then the lesson has to be opened again.
        if (!isOpen) this.error = reasonOf(error);
        if (error instanceof HttpError && [403, 404].includes(error.status)) return;
        isOpen = false;
        await pause(RETRY_MS);
      }
    }
  }
}
