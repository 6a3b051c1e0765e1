import {
  applyEvents,
  Past,
  socketProtocols,
  stateOf,
  type FeedEvent,
  type FeedMessage,
  type VhostState,
} from '#broker/contract';

export interface FeedListener {
  reset(state: VhostState): void;
  receive(events: readonly FeedEvent[]): void;
}

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 2000;
/** Many minutes at human rates, and seconds in a flood. */
const MOST_EVENTS = 12_000;

/** One vhost as the broker says it is now. It reconnects by itself, and starts again from each snapshot. */
export class Feed {
  state = $state.raw<VhostState>();
  status = $state<'connecting' | 'live' | 'missing' | 'forbidden'>('connecting');
  /** Changed in place: read `state` too, to follow it. */
  history: Past | undefined;
  #listeners: FeedListener[] = [];

  /** Follows the socket at `path` until the returned function is called. */
  open(path: string, token: string): () => void {
    let socket: WebSocket;
    let timer: number | undefined;
    let retryMs = FIRST_RETRY_MS;

    const connect = (): void => {
      socket = new WebSocket(location.origin.replace(/^http/, 'ws') + path, socketProtocols(token));
      socket.onmessage = ({ data }: MessageEvent<string>): void => {
        retryMs = FIRST_RETRY_MS;
        this.#receive(JSON.parse(data) as FeedMessage);
      };
      socket.onclose = (): void => {
        this.status = 'connecting';
        timer = window.setTimeout(connect, retryMs);
        retryMs = Math.min(LONGEST_RETRY_MS, retryMs * 2);
      };
    };

    connect();
    return () => {
      clearTimeout(timer);
      socket.onmessage = socket.onclose = null;
      socket.close();
      this.state = this.history = undefined;
      this.status = 'connecting';
    };
  }

  listen(listener: FeedListener): () => void {
    this.#listeners = [...this.#listeners, listener];
    if (this.state) listener.reset(this.state);
    return () => (this.#listeners = this.#listeners.filter((other) => other !== listener));
  }

  #receive(message: FeedMessage): void {
    if (message.type === 'unavailable') {
      this.status = message.reason;
      this.state = this.history = undefined;
    } else if (message.type === 'snapshot') {
      const state = stateOf(message.snapshot);
      const { prelude } = message;
      this.history = new Past(prelude ? stateOf(prelude.base) : state, MOST_EVENTS);
      this.history.record(prelude?.events ?? []);
      this.state = state;
      this.status = 'live';
      for (const listener of this.#listeners) listener.reset(state);
    } else if (this.state) {
      this.history?.record(message.events);
      this.state = applyEvents(this.state, message.events);
      for (const listener of this.#listeners) listener.receive(message.events);
    }
  }
}

/** The feed of `session.vhost`, which the shell keeps open on every page. */
export const feed = new Feed();
