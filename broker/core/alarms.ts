import { getHeapStatistics } from 'node:v8';
import type { Garbage } from './message/garbage.ts';
import { ENTRY_BYTES } from './queue/paging/sorted-entries.ts';
import type { AlarmKind, BrokerNode } from './topology/vhost.ts';

type Watched = BrokerNode & { readonly garbage: Garbage };

/** A flood can fill memory or a disk well within a second, so this much traffic also triggers a check. */
const CHECK_EVERY_BYTES = 16 * 2 ** 20;
/** Running out of heap ends the process, whatever the configured limit. */
const HEAP_SHARE = 0.7;
/** In another program's heap, the broker is to blame for that only if its messages take this much of it. */
const OWN_HEAP_SHARE = 0.1;
const COLLECT_EVERY_MS = 3000;

/** Watches memory and disk. While an alarm is up, publishers are blocked and consumers drain. */
export class Alarms {
  active: AlarmKind[] = [];
  memoryUsedBytes = 0;
  diskFreeBytes = Infinity;
  readonly #broker: Watched;
  #uncheckedBytes = 0;
  #nextCollectionAt = 0;

  constructor(broker: Watched) {
    this.#broker = broker;
  }

  /** Input fills memory and disk; output fills memory too, with messages that come back from disk to wait for an ack. */
  noteTraffic(bytes: number): void {
    this.#uncheckedBytes += bytes;
    if (this.#uncheckedBytes < CHECK_EVERY_BYTES) return;
    this.#uncheckedBytes = 0;
    setImmediate(() => void this.check());
  }

  async check(): Promise<void> {
    const { store, settings, log } = this.#broker;
    this.#set('memory', this.#shortOfMemory() && this.#stillShortWithoutGarbage());
    try {
      this.diskFreeBytes = await store.freeBytes();
    } catch (error) {
      if (this.diskFreeBytes !== Infinity) log.warn({ err: error }, 'The free disk space cannot be read');
      this.diskFreeBytes = Infinity;
    }
    this.#broker.pager.diskRoomBytes = this.diskFreeBytes - settings.diskFreeLimitBytes;
    this.#set('disk', store.failing || this.diskFreeBytes < settings.diskFreeLimitBytes);
  }

  #shortOfMemory(): boolean {
    const heap = getHeapStatistics();
    this.memoryUsedBytes = heap.used_heap_size + heap.external_memory;
    const { memoryLimitBytes, sharesProcess } = this.#broker.settings;
    const heapIsFull = heap.used_heap_size > HEAP_SHARE * heap.heap_size_limit;
    if (this.memoryUsedBytes <= memoryLimitBytes && !heapIsFull) return false;
    if (!sharesProcess) return true;
    const { bytes, heapBytes } = this.#heldForMessages();
    this.memoryUsedBytes = Math.min(this.memoryUsedBytes, bytes + heapBytes);
    return this.memoryUsedBytes > memoryLimitBytes || (heapIsFull && heapBytes > OWN_HEAP_SHARE * heap.heap_size_limit);
  }

  /** V8 cannot say whose memory is whose, so this adds up the messages that are in it. */
  #heldForMessages(): { bytes: number; heapBytes: number } {
    const { pager, vhosts } = this.#broker;
    const held = { bytes: pager.residentBytes + pager.looseBytes, heapBytes: 0 };
    for (const { queues } of vhosts.values()) {
      for (const { unacked, unackedBytes } of queues.values()) {
        held.bytes += unackedBytes;
        held.heapBytes += unacked * ENTRY_BYTES;
      }
    }
    return held;
  }

  /** A blocked broker allocates too little to trigger a collection, so garbage alone would keep the alarm up. */
  #stillShortWithoutGarbage(): boolean {
    if (performance.now() < this.#nextCollectionAt) return true;
    this.#broker.garbage.collectAll();
    this.#nextCollectionAt = performance.now() + COLLECT_EVERY_MS;
    const stillShort = this.#shortOfMemory();
    if (stillShort) void this.#broker.pager.shed();
    return stillShort;
  }

  #set(kind: AlarmKind, raised: boolean): void {
    if (this.active.includes(kind) === raised) return;
    this.active = raised ? [...this.active, kind] : this.active.filter((other) => other !== kind);
    const { log, vhosts } = this.#broker;
    if (raised) log.warn({ alarm: kind }, `Low on ${kind}: publishers are blocked until it clears`);
    else log.info({ alarm: kind }, `The ${kind} alarm has cleared`);
    for (const vhost of vhosts.values()) vhost.controlsChanged();
  }
}
