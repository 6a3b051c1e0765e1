import type { EventBody, Snapshot } from '../../contract/index.ts';
import type { User } from '../../core/index.ts';
import { Feed, type FeedSources, type Subscriber } from './feed.ts';

/** The feeds that someone listens to. A vhost that nobody watches costs nothing here. */
export class Feeds {
  readonly #byVhost = new Map<string, Feed>();
  readonly #sources: FeedSources;

  constructor(sources: Omit<FeedSources, 'nextSeq'>) {
    let seq = 0;
    this.#sources = { ...sources, nextSeq: () => ++seq };
  }

  of(vhost: { name: string } | undefined): Feed | undefined {
    return vhost && this.#byVhost.get(vhost.name);
  }

  /** To one vhost's feed or, with null, to all. The event is made only if someone listens. */
  announce(vhost: string | null, event: () => EventBody): void {
    for (const [name, feed] of this.#byVhost) if (vhost === null || vhost === name) feed.emit(event());
  }

  /** Returns the way to unsubscribe. */
  subscribe(vhost: string, subscriber: Subscriber): () => void {
    const feed = this.#byVhost.get(vhost) ?? new Feed(vhost, this.#sources);
    this.#byVhost.set(vhost, feed);
    feed.add(subscriber);
    return () => {
      feed.remove(subscriber);
      if (feed.isUnused && this.#byVhost.get(vhost) === feed) this.#byVhost.delete(vhost);
    };
  }

  /** Undefined while the vhost is missing or restarting. */
  snapshot(vhost: string, user: User): Snapshot | undefined {
    let snapshot: Snapshot | undefined;
    this.subscribe(vhost, {
      user,
      send(message) {
        if (message.type === 'snapshot') snapshot = message.snapshot;
      },
    })();
    return snapshot;
  }

  stop(): void {
    for (const feed of this.#byVhost.values()) feed.stop();
    this.#byVhost.clear();
  }
}
