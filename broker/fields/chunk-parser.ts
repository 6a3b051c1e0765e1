/**
 * Keeps the chunks of a stream for a parser that reads frames in place. Only a frame that straddles two chunks is
 * copied, once.
 */
export abstract class ChunkParser {
  /** These are not used up, and the oldest is first. */
  #chunks: Buffer[] = [];
  #position = 0;
  #buffered = 0;
  #needed = 1;

  push(chunk: Buffer): void {
    if (chunk.length === 0) return;
    this.#chunks.push(chunk);
    this.#buffered += chunk.length;
  }

  run(): boolean {
    for (let bytes = this.#chunks[0]; bytes && this.#buffered >= this.#needed; bytes = this.#chunks[0]) {
      if (bytes.length - this.#position < this.#needed) this.#join();
      else if (!this.runChunk(bytes, this.#position)) return false;
    }
    return true;
  }

  leaveChunk(): void {
    const last = this.#chunks.pop();
    if (!last) return;
    const only = this.#chunks.length === 0;
    this.#chunks.push(Buffer.from(only ? last.subarray(this.#position) : last));
    if (only) this.#position = 0;
  }

  /** Handles the whole frames from `start` on, and ends with `stopAt`. Returns false if one was put off. */
  protected abstract runChunk(bytes: Buffer, start: number): boolean;

  /** The next frame begins at `position`, and is not worth another look until `needed` bytes of it have come. */
  protected stopAt(bytes: Buffer, position: number, needed: number): void {
    this.#buffered -= position - this.#position;
    this.#position = position < bytes.length ? position : 0;
    this.#needed = needed;
    if (position === bytes.length) this.#chunks.shift();
  }

  /** Makes the bytes that the next frame needs into a chunk of their own. */
  #join(): void {
    const joined = Buffer.allocUnsafe(this.#needed);
    const rest: Buffer[] = [joined];
    let filled = 0;
    for (const chunk of this.#chunks) {
      const from = filled === 0 ? this.#position : 0;
      const copied = filled < joined.length ? chunk.copy(joined, filled, from) : 0;
      filled += copied;
      if (from + copied < chunk.length) rest.push(chunk.subarray(from + copied));
    }
    this.#chunks = rest;
    this.#position = 0;
  }
}
