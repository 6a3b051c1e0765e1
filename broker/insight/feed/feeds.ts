import type { EventBody, Snapshot } from '../../contract/index.ts';
import type { User } from '../../core/index.ts';
import { Feed, type FeedSources, type Subscriber } from './feed.ts';
import { Recorders } from './recorder.ts';

export class Feeds {
  readonly recorders = new Recorders();
  readonly #byVhost = new Map<string, Feed>();
  readonly #sources: FeedSources;

  constructor(sources: Omit<FeedSources, 'nextSeq' | 'recorders'>) {
    let seq = 0;
    this.#sources = { ...sources, recorders: this.recorders, nextSeq: () => ++seq };
  }

  /** It is undefined while its events would go nowhere, so that they are not even made. */
  of(vhost: { name: string } | undefined): Feed | undefined {
    const feed = vhost && this.#byVhost.get(vhost.name);
    return feed?.mirror || feed?.isUnused === false ? feed : undefined;
  }

  /** It is undefined while the events of messages would be dropped, as they are in heavy traffic. */
  followingMessages(vhost: { name: string }): Feed | undefined {
    const feed = this.#byVhost.get(vhost.name);
    return feed?.followsMessages ? feed : undefined;
  }

  /** Starts the feed of a vhost that has just started, before a client that reconnects at once can do anything. */
  open(vhost: string): void {
    this.#feedOf(vhost).flush();
  }

  /** Lets go of the feed of a vhost that does not exist, unless someone waits for it. */
  release(vhost: string): void {
    const feed = this.#byVhost.get(vhost);
    if (!feed?.isUnused || this.#sources.scopes.named(vhost)) return;
    feed.stop();
    this.#byVhost.delete(vhost);
  }

  /** A null vhost stands for all of them. The event is made only if someone listens. */
  announce(vhost: string | null, event: () => EventBody): void {
    for (const [name, feed] of this.#byVhost)
      if (!feed.isUnused && (vhost === null || vhost === name)) feed.emit(event());
  }

  /** Returns the way to unsubscribe. */
  subscribe(vhost: string, subscriber: Subscriber): () => void {
    const feed = this.#feedOf(vhost);
    feed.add(subscriber);
    return () => {
      feed.remove(subscriber);
      this.release(vhost);
    };
  }

  /** It is undefined while the vhost is missing or restarting. */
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

  #feedOf(vhost: string): Feed {
    const feed = this.#byVhost.get(vhost) ?? new Feed(vhost, this.#sources);
    this.#byVhost.set(vhost, feed);
    return feed;
  }
}
