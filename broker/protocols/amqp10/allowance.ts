/** After this many transfers a client is taken to be a bulk publisher, whom more room spares waiting. */
const BULK_TRANSFERS = 4096;
const MOST = 16_384;

/** How many more transfers a client may send: a session's window, or a link's credit. It is renewed when half is used. */
export class Allowance {
  size: number;
  left: number;
  #used = 0;

  constructor(size: number) {
    this.size = this.left = size;
  }

  get isLow(): boolean {
    return 2 * this.left <= this.size;
  }

  renew(): void {
    this.#used += this.size - this.left;
    if (this.#used >= BULK_TRANSFERS) this.size = Math.min(2 * this.size, MOST);
    this.left = this.size;
  }
}
