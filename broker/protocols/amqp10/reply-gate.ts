/** The client needs a moment to act on `accepted` before the reply comes. */
const HEAD_START_MS = 1;
/** An outcome may be withheld for good, by a fault. */
const LONGEST_WAIT_MS = 1000;

/**
 * Keeps a reply from overtaking the `accepted` of its request. RabbitMQ's quorum queues deliver only what is on disk,
 * and its Go client relies on that: it drops a reply that comes first. Warren delivers while it syncs, so instead the
 * requester's own deliveries wait for that sync.
 */
export class ReplyGate {
  isClosed = false;
  readonly #onChange: () => void;
  #awaited = Infinity;
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** The publish with this number is a request, and waits for the disk. */
  closeFor(number: number): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.#awaited = number;
    this.#openIn(LONGEST_WAIT_MS);
    this.#onChange();
  }

  answeredBefore(number: number): void {
    if (number <= this.#awaited) return;
    this.#awaited = Infinity;
    this.#openIn(HEAD_START_MS);
  }

  #openIn(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.isClosed = false;
      this.#onChange();
    }, delayMs).unref();
  }
}
