const QUORUM_DEFAULT_PRIORITY = 4;

/** What a queue should hold, and in which order. It keeps plain lists, and knows nothing of pages or logs. */
export class ModelQueue {
  /** Of copies: `{ message, arrival, returnedAt }`. */
  ready = [];
  unacked = new Set();
  /** Dead letters that wait for a route, oldest first. */
  retained = [];
  #clock = 0;

  constructor(name, args = {}, deadQueue = undefined) {
    Object.assign(this, { name, args, deadQueue, type: args['x-queue-type'] ?? 'classic' });
  }

  stores({ persistent }) {
    return persistent || this.type !== 'classic';
  }

  add(message) {
    this.ready.push({ message, arrival: ++this.#clock, returnedAt: Infinity });
    // A message that has only a moment to live is dead by the time of the next comparison.
    const room = this.args['x-message-ttl'] < 1000 ? 0 : (this.args['x-max-length'] ?? Infinity);
    if (this.ready.length > room) this.deadQueue.add(this.ready.shift().message);
  }

  /** Removes and returns the next copies to be delivered. */
  shift(count) {
    this.ready.sort(
      (a, b) => a.returnedAt - b.returnedAt || this.#priorityOf(b) - this.#priorityOf(a) || a.arrival - b.arrival,
    );
    return this.ready.splice(0, count);
  }

  /** A classic queue puts it back in its place, a quorum queue ahead of all that have not been out. */
  requeue(copy) {
    this.ready.push({ ...copy, returnedAt: this.type === 'quorum' ? ++this.#clock : Infinity });
  }

  purge() {
    this.ready = [];
    this.retained = [];
  }

  restart() {
    const stored = [...this.ready, ...this.unacked].filter(({ message }) => this.stores(message));
    this.ready = stored.map((copy) => ({ ...copy, returnedAt: Infinity }));
    this.unacked.clear();
  }

  #priorityOf({ message: { priority } }) {
    if (this.type === 'quorum') return priority ?? QUORUM_DEFAULT_PRIORITY;
    return Math.min(priority ?? 0, this.args['x-max-priority'] ?? 0);
  }
}
