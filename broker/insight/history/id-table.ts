const FEWEST_CELLS = 16;
/** It takes two megabytes at this size, which holds a full history. */
const MOST_CELLS = 2 ** 18;

/**
 * Maps rising ids to numbers above 0. The latest lie side by side in a ring, where a `Map` of that size would miss the
 * processor's cache at each use. Only those that outlast a turn of the ring go into one.
 */
export class IdTable {
  size = 0;
  #cells = new Float64Array(FEWEST_CELLS);
  /** The ring has the ids from this one to `#last`. */
  #first = 1;
  #last = 0;
  readonly #older = new Map<number, number>();

  /** Returns 0 for an id that it does not have. */
  get(id: number): number {
    if (id < this.#first) return this.#older.get(id) ?? 0;
    return id <= this.#last && Number.isInteger(id) ? (this.#cells[this.#cellOf(id)] as number) : 0;
  }

  /** The id must be above all that it has. */
  add(id: number, value: number): void {
    while (this.#inRing > 0 && id - this.#first >= this.#cells.length) {
      if (this.#cells.length < Math.min(MOST_CELLS, 2 * this.#inRing)) this.#double();
      else this.#retireFirst();
    }
    if (this.#inRing === 0) this.#first = id;
    this.#cells[this.#cellOf(id)] = value;
    this.#last = id;
    this.size++;
  }

  delete(id: number): void {
    if (this.get(id) === 0) return;
    if (id < this.#first) this.#older.delete(id);
    else this.#cells[this.#cellOf(id)] = 0;
    this.size--;
    if (this.#cells.length <= FEWEST_CELLS * (1 + this.#inRing)) return;
    while (this.#inRing > 0) this.#retireFirst();
    this.#cells = new Float64Array(FEWEST_CELLS);
  }

  /** The lowest comes first. Ids may be deleted meanwhile. */
  *keys(): Generator<number> {
    yield* this.#older.keys();
    for (let id = this.#first; id <= this.#last; id++) if (this.get(id) !== 0) yield id;
  }

  get #inRing(): number {
    return this.size - this.#older.size;
  }

  #cellOf(id: number): number {
    return id & (this.#cells.length - 1);
  }

  #double(): void {
    const cells = this.#cells;
    this.#cells = new Float64Array(2 * cells.length);
    for (let id = this.#first; id <= this.#last; id++)
      this.#cells[this.#cellOf(id)] = cells[id & (cells.length - 1)] as number;
  }

  #retireFirst(): void {
    const value = this.get(this.#first);
    if (value !== 0) this.#older.set(this.#first, value);
    this.#cells[this.#cellOf(this.#first++)] = 0;
  }
}
