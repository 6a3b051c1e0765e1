import { LARGE_MESSAGE_BYTES } from '../../message/buffer-pool.ts';
import type { Entry } from '../entry.ts';
import { LOG_CHUNK_BYTES } from './backing.ts';
import type { Paging } from './pager.ts';

/** A waiting message's bytes lie in its queue's page, in a block that queues share, or only in the log. */
export type Place = 'page' | 'block' | 'log';

/** A list that has less than this of a chunk would read too much of others' messages with its own. */
const DENSE_BYTES = LOG_CHUNK_BYTES / 4;
/** The log adds about this much to a message. */
const RECORD_BYTES = 48;
/** A shorter message takes too little disk in each queue to be worth a read of its own. */
const SHORTEST_SHARED_BYTES = 512;

/**
 * Chooses the place for each message of one list. A large one is never copied into a page. Once memory is full,
 * nor are small ones that the log holds close together, or that go to many queues, or any stored ones while the disk
 * has little room for a second copy.
 */
export class Placement {
  readonly #paging: Paging;
  /** These track how much the list has of the log's current chunk, and of the one before. */
  #chunk = 0;
  #bytesOfChunk = 0;
  #bytesOfLastChunk = 0;

  constructor(paging: Paging) {
    this.#paging = paging;
  }

  /** `ahead` is how many messages wait in the list. */
  choose({ message, storeId }: Entry, ahead: number): Place {
    const { pager } = this.#paging.broker;
    const size = message.packedSize;
    if (size >= LARGE_MESSAGE_BYTES) return storeId !== 0 && pager.isFull(size) ? 'log' : 'block';
    // These come first, so that V8 has seen them before memory is full, and need not compile a whole publish again then.
    const mayBeShared = size >= SHORTEST_SHARED_BYTES;
    const isStored = storeId !== 0;
    // The reader of a short list would load the log's newest chunk again for every message that is added to it.
    if (ahead * size < LOG_CHUNK_BYTES || !pager.isFull()) return 'page';
    const shared = mayBeShared && pager.isWidelyCopied(message);
    if (!isStored) return shared ? 'block' : 'page';
    return shared || pager.diskIsScarce || this.#isDense(storeId, size) ? 'log' : 'page';
  }

  #isDense(storeId: number, size: number): boolean {
    const chunk = this.#paging.messages.chunkOf(storeId);
    if (chunk !== this.#chunk) {
      this.#chunk = chunk;
      this.#bytesOfLastChunk = this.#bytesOfChunk;
      this.#bytesOfChunk = 0;
    }
    this.#bytesOfChunk += size + RECORD_BYTES;
    return Math.max(this.#bytesOfChunk, this.#bytesOfLastChunk) >= DENSE_BYTES;
  }
}
