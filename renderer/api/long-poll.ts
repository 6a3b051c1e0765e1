const RETRY_MS = 1500;

interface LongPoll {
  /** Busy state changes all the time, so one answer is followed by the next request no sooner than this. */
  leastGapMs: number;
  /** `mayWait` says whether the host may keep the request until something changes. */
  read(signal: AbortSignal, mayWait: boolean): Promise<void>;
  /** Hears of each failure, and says whether to try again. */
  recover(error: unknown): boolean;
}

async function repeat(poll: LongPoll, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    let gapMs = RETRY_MS;
    try {
      // A browser allows six requests to a host across all its tabs, so a hidden one keeps none waiting.
      await poll.read(signal, !document.hidden);
      if (!document.hidden) gapMs = poll.leastGapMs;
    } catch (error) {
      if (!poll.recover(error)) return;
    }
    await new Promise((resolve) => setTimeout(resolve, gapMs));
  }
}

/** Reads again and again until the returned function is called. */
export function longPoll(poll: LongPoll): () => void {
  const stop = new AbortController();
  void repeat(poll, stop.signal);
  return () => stop.abort();
}
