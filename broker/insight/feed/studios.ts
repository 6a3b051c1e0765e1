import type { WebSocket } from 'ws';
import type { Broker, User } from '../../core/index.ts';
import type { Feeds } from './feeds.ts';

/** A studio with this much still unsent gets no more batches, and a snapshot once it has caught up. */
const MOST_BUFFERED_BYTES = 2 * 2 ** 20;
/** Reloading the page or choosing another vhost closes one socket and opens the next. */
const RESUME_AFTER_MS = 2000;

/** Serves feeds over WebSockets, and ends every pause when the last studio has gone. */
export class Studios {
  readonly #broker: Broker;
  readonly #feeds: Feeds;
  #open = 0;
  #resumption: NodeJS.Timeout | undefined;

  constructor(broker: Broker, feeds: Feeds) {
    this.#broker = broker;
    this.#feeds = feeds;
  }

  serve(socket: WebSocket, user: User, vhost: string, { studio }: { studio: boolean }): void {
    const unsubscribe = this.#feeds.subscribe(vhost, {
      user,
      send: (message) => socket.send(JSON.stringify(message)),
      isBehind: () => socket.bufferedAmount > MOST_BUFFERED_BYTES,
      wantsPrelude: studio,
    });
    socket.once('close', unsubscribe);
    if (!studio) return;
    this.#open++;
    clearTimeout(this.#resumption);
    socket.once('close', () => {
      if (--this.#open === 0) this.#resumption = setTimeout(() => this.#resumeAll(), RESUME_AFTER_MS).unref();
    });
  }

  #resumeAll(): void {
    for (const vhost of this.#broker.vhosts.values()) vhost.resume();
  }
}
