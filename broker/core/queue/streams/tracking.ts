import type { QueueHost } from '../host.ts';

/** A stream remembers this many names of each kind. One more takes the place of the one that was used longest ago. */
export const MOST_TRACKED_NAMES = 10_000;

export type TrackingKind = 'offset' | 'sequence';

interface Owner {
  readonly vhost: QueueHost;
  readonly name: string;
  readonly deleted: boolean;
}

interface Sequence {
  publishingId: bigint;
  /** The message with that id has this offset, or it is `Infinity` once the id is saved among the definitions. */
  offset: number;
}

/**
 * What a stream remembers for clients by name: the offsets that consumers stored, and the highest id of each named
 * publisher. An id is recovered from its message, and is saved among the definitions only when retention takes that.
 */
export class Tracking {
  readonly offsets = new Map<string, bigint>();
  readonly sequences = new Map<string, Sequence>();
  readonly #stream: Owner;
  /** These offsets wait for the log to be synced, so that none on disk points past a message that a crash loses. */
  #unsaved = new Map<string, bigint>();
  #saving: Map<string, bigint> | undefined;
  #newestPublisher: string | undefined;

  constructor(stream: Owner) {
    this.#stream = stream;
  }

  restore(kind: TrackingKind, reference: string, value: bigint): void {
    if (kind === 'offset') this.offsets.set(reference, value);
    else this.sequences.set(reference, { publishingId: value, offset: Infinity });
  }

  storeOffset(reference: string, offset: bigint): void {
    this.#makeRoom('offset', this.offsets, reference);
    this.offsets.set(reference, offset);
    this.#unsaved.set(reference, offset);
    if (!this.#saving) this.#saveAfterSync();
  }

  /** Calls back once the offsets stored so far would survive a crash, or at once if the disk is failing. */
  whenSaved(done: () => void): void {
    const { broker, messages } = this.#stream.vhost;
    const afterDefinitions = (): void => broker.store.definitions.synced(done);
    if (broker.store.failing) done();
    else if (this.#unsaved.size > 0) messages.synced(() => messages.synced(afterDefinitions));
    else if (this.#saving) messages.synced(afterDefinitions);
    else afterDefinitions();
  }

  noteSequence(reference: string, publishingId: bigint, offset: number): void {
    const known = this.sequences.get(reference);
    // Recovery may meet a message that retention was taking, and whose successor's id is saved.
    if (known && known.publishingId > publishingId) return;
    if (known && reference === this.#newestPublisher) {
      known.publishingId = publishingId;
      known.offset = offset;
      return;
    }
    this.#makeRoom('sequence', this.sequences, reference);
    this.sequences.set((this.#newestPublisher = reference), { publishingId, offset });
  }

  /** Retention is about to take the messages before this offset. */
  keepSequencesBefore(offset: number): void {
    for (const [reference, sequence] of this.sequences) {
      if (sequence.offset >= offset) continue;
      this.#put('sequence', reference, sequence.publishingId);
      sequence.offset = Infinity;
    }
  }

  deleteAll(): void {
    for (const reference of this.offsets.keys()) this.#put('offset', reference, undefined);
    for (const reference of this.sequences.keys()) this.#put('sequence', reference, undefined);
  }

  #saveAfterSync(): void {
    const { vhost } = this.#stream;
    const saving = (this.#saving = this.#unsaved);
    this.#unsaved = new Map();
    vhost.unfinished.add(this.#finish);
    vhost.messages.synced(() => {
      if (!vhost.running) return;
      this.#save(saving);
      this.#saving = undefined;
      vhost.unfinished.delete(this.#finish);
      if (this.#unsaved.size > 0) this.#saveAfterSync();
    });
  }

  readonly #finish = (isClean: boolean): void => {
    if (isClean) this.#save(new Map([...(this.#saving ?? []), ...this.#unsaved]));
  };

  #save(offsets: Map<string, bigint>): void {
    if (this.#stream.deleted) return;
    for (const [reference, offset] of offsets) if (this.offsets.has(reference)) this.#put('offset', reference, offset);
  }

  /** Removes the name, so that setting it makes it the newest, or else the oldest name if there are too many. */
  #makeRoom(kind: TrackingKind, names: Map<string, unknown>, reference: string): void {
    if (names.delete(reference) || names.size < MOST_TRACKED_NAMES) return;
    const [oldest = ''] = names.keys();
    names.delete(oldest);
    this.#put(kind, oldest, undefined);
  }

  #put(kind: TrackingKind, reference: string, value: bigint | undefined): void {
    this.#stream.vhost.definitions.track(this.#stream.name, kind, reference, value);
  }
}
