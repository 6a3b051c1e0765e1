import { HttpError, reasonOf } from './http.ts';

export interface Resource<T> {
  /** The latest answer is kept while a newer one loads or fails, unless the user may no longer see it. */
  readonly value: T | undefined;
  readonly error: string | undefined;
  readonly refresh: () => void;
}

/**
 * Loads a value for as long as the calling component lives. It loads again when state that `load` reads
 * (before its first await) changes, and every `everyMs` while the page is visible. Late answers are ignored.
 */
export function resource<T>(load: () => Promise<T>, everyMs?: number): Resource<T> {
  let value = $state.raw<T>();
  let error = $state<string>();
  let round = $state({});

  function refresh(): void {
    round = {};
  }

  $effect(() => {
    const ownRound = round;
    let isCurrent = true;
    let timer: number | undefined;

    function refreshWhenVisible(): void {
      if (document.hidden) timer = window.setTimeout(refreshWhenVisible, everyMs);
      else if (round === ownRound) refresh();
    }

    async function run(): Promise<void> {
      try {
        const answer = await load();
        if (isCurrent) [value, error] = [answer, undefined];
      } catch (failure) {
        const isDenied = failure instanceof HttpError && [401, 403].includes(failure.status);
        if (isCurrent) [value, error] = [isDenied ? undefined : value, reasonOf(failure)];
      }
      if (isCurrent && everyMs !== undefined) timer = window.setTimeout(refreshWhenVisible, everyMs);
    }

    void run();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  });

  return {
    get value(): T | undefined {
      return value;
    },
    get error(): string | undefined {
      return error;
    },
    refresh,
  };
}
