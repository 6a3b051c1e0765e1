import type { FlowIndex, Message } from '../../core/index.ts';

/** So many publishes, each this long after the connection's last ack and after the one before, show a source of their own. */
const UNPROMPTED = { times: 3, gapMs: 100 };
const MOST_OUTPUTS = 100;
const MOST_LINKS = 1000;

interface Output {
  /** It counts the publishes that no delivery can have prompted. */
  unprompted: number;
  unpromptedAt: number;
  followsAcks: boolean;
  /** These are its latest messages with a `held` link. */
  links: number[];
}

/**
 * Learns, for each exchange and key that a consuming connection publishes to, whether holding a message says anything
 * about the cause. A timer's publish, or one for a message that is already acked, looks like work on what is held. Both
 * give themselves away when they come with nothing held, and then the links that were made for them are taken back.
 */
export class Outputs {
  readonly #index: FlowIndex;
  readonly #outputs = new Map<string, Output>();

  constructor(index: FlowIndex) {
    this.#index = index;
  }

  /** `mayBeOwed` says that a message was acked with nothing published for it, so that this may be its result. */
  publishedIdle(message: Message, settledAt: number, mayBeOwed: boolean): void {
    const output = this.#of(message);
    const now = Date.now();
    output.followsAcks ||= mayBeOwed;
    if (now - Math.max(settledAt, output.unpromptedAt) >= UNPROMPTED.gapMs) {
      output.unprompted++;
      output.unpromptedAt = now;
    }
    if (!isTrusted(output)) for (const id of output.links.splice(0)) this.#index.unlink(id);
  }

  /** Says whether the message may be linked to what is held, and if so remembers it. */
  admit(message: Message): boolean {
    const output = this.#of(message);
    if (!isTrusted(output)) return false;
    if (output.links.push(message.traceId) >= 2 * MOST_LINKS) output.links.splice(0, MOST_LINKS);
    return true;
  }

  #of({ exchange, routingKey }: Message): Output {
    const address = `${exchange}\0${routingKey}`;
    const known = this.#outputs.get(address);
    if (known) return known;
    // Keys that hold an id never come again, and must not push out what has been learnt.
    if (this.#outputs.size >= MOST_OUTPUTS) {
      for (const [key, { unprompted, links }] of this.#outputs)
        if (unprompted + links.length < 2) this.#outputs.delete(key);
    }
    const output: Output = { unprompted: 0, unpromptedAt: 0, followsAcks: false, links: [] };
    if (this.#outputs.size >= MOST_OUTPUTS) this.#outputs.clear();
    this.#outputs.set(address, output);
    return output;
  }
}

function isTrusted({ unprompted, followsAcks }: Output): boolean {
  return unprompted < UNPROMPTED.times && !followsAcks;
}
