import type { RunEnd } from '../../contract/index.ts';

/** One start of the program, as the judge knows it. */
export interface Run {
  readonly number: number;
  readonly username: string;
  readonly url: string;
  /**
   * A `killed` run is dead to the broker at once, however long its driver takes to end it. An `exited` one may still
   * have frames on their way. Nothing more can come from one that is `over`.
   */
  state: 'running' | 'killed' | 'exited' | 'over';
  /** When it came to that state, on the trial's clock. */
  sinceMs: number;
  /** Another run takes its place once it is over. */
  restarts: boolean;
  hasConnected: boolean;
  /** The queues that it has subscribed to or polled. */
  readonly reads: Set<string>;
  /** How it ended, if it did so by itself. */
  end: RunEnd | undefined;
}
