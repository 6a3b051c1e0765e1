import type { QueueSettings } from '../queue-settings.ts';

/** The unit of retention, as in RabbitMQ: the oldest segment goes whole, and the newest always stays. */
interface Segment {
  entries: number;
  /** A batch is one entry and many messages. */
  messages: number;
  bytes: number;
  /** It is read from the vhost's clock, so that a pause ages nothing. */
  lastTime: number;
  endOffset: number;
}

/** Counts a stream's messages by segment, and tells which segments are beyond its retention. */
export class Segments {
  /** So many more messages than entries are in them. */
  batched = 0;
  readonly #segments: Segment[] = [];
  #bytes = 0;

  /** The last entry that was added began a segment. */
  get hasRolled(): boolean {
    return this.#segments.at(-1)?.entries === 1;
  }

  add({ segmentBytes }: QueueSettings, messages: number, bytes: number, time: number, endOffset: number): void {
    let segment = this.#segments.at(-1);
    if (!segment || segment.bytes >= segmentBytes)
      this.#segments.push((segment = { entries: 0, messages: 0, bytes: 0, lastTime: time, endOffset }));
    segment.entries++;
    segment.messages += messages;
    segment.bytes += bytes;
    segment.lastTime = time;
    segment.endOffset = endOffset;
    this.batched += messages - 1;
    this.#bytes += bytes;
  }

  beyond({ maxBytes, maxAgeMs }: QueueSettings, now: number): Segment[] {
    let [beyond, bytes] = [0, this.#bytes];
    for (; beyond < this.#segments.length - 1; beyond++) {
      const oldest = this.#segments[beyond] as Segment;
      if (bytes <= maxBytes && oldest.lastTime + maxAgeMs > now) break;
      bytes -= oldest.bytes;
    }
    return this.#segments.slice(0, beyond);
  }

  /** Removes and returns those that are beyond. */
  drop(settings: QueueSettings, now: number): Segment[] {
    const dropped = this.#segments.splice(0, this.beyond(settings, now).length);
    for (const { bytes, messages, entries } of dropped) {
      this.#bytes -= bytes;
      this.batched -= messages - entries;
    }
    return dropped;
  }

  /** The oldest grows too old then, unless it is the only one. */
  nextExpiry({ maxAgeMs }: QueueSettings): number | undefined {
    return this.#segments.length > 1 ? (this.#segments[0] as Segment).lastTime + maxAgeMs : undefined;
  }
}
