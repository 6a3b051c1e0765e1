import { ByteReader, ByteWriter, Refusal } from '../../fields/index.ts';
import { Message } from '../message/message.ts';
import type { DefinitionStore } from './store.ts';

export interface RetainedLimits {
  messages: number;
  bytes: number;
}

/** The message is packed, and in base64. */
interface Stored {
  packed: string;
}

const sizeOf = (stored: Stored | undefined): number => (stored ? Buffer.byteLength(stored.packed, 'base64') : 0);

/**
 * The last retained message of each routing key in a vhost, for MQTT subscribers that come later. They are kept among
 * the definitions, so the sync that a confirm waits for covers them.
 */
export class RetainedMessages {
  readonly #store: DefinitionStore;
  readonly #section: string;
  /** It is counted at the first change, so that a vhost which has none pays nothing. */
  #usage: RetainedLimits | undefined;

  constructor(store: DefinitionStore, vhost: string) {
    this.#store = store;
    this.#section = `retained:${vhost}`;
  }

  get(routingKey: string): Message | undefined {
    const stored = this.#stored(routingKey);
    return stored && Message.unpack(new ByteReader(Buffer.from(stored.packed, 'base64')));
  }

  keys(most: number): string[] {
    return this.#store.keys(this.#section, most);
  }

  /** Replaces the message of its key, or throws if there is no room. One with an empty body only removes it. */
  keep(message: Message, limits: RetainedLimits): void {
    const key = message.routingKey;
    if (message.bodySize === 0) return this.delete(key);
    const old = this.#stored(key);
    const { messages, bytes } = this.#counted();
    const usage = { messages: messages + (old ? 0 : 1), bytes: bytes - sizeOf(old) + message.packedSize };
    for (const what of ['messages', 'bytes'] as const) {
      if (usage[what] <= limits[what]) continue;
      const argument = `mqtt.retained_message_store.${what === 'bytes' ? 'max_size_bytes' : 'max_messages'}`;
      const text = `the limit on a vhost's retained ${what} is ${limits[what]}`;
      throw new Refusal('RESOURCE_ERROR', text, { rule: 'retained-limit', argument, value: limits[what] });
    }
    const writer = new ByteWriter(message.packedSize);
    message.pack(writer);
    this.#store.put(this.#section, key, { packed: writer.view().toString('base64') } satisfies Stored);
    this.#usage = usage;
  }

  delete(routingKey: string): void {
    const old = this.#stored(routingKey);
    if (!old) return;
    const { messages, bytes } = this.#counted();
    this.#usage = { messages: messages - 1, bytes: bytes - sizeOf(old) };
    this.#store.delete(this.#section, routingKey);
  }

  clear(): void {
    if (this.keys(1).length > 0) this.#store.deleteSection(this.#section);
    this.#usage = undefined;
  }

  #stored(routingKey: string): Stored | undefined {
    return this.#store.value(this.#section, routingKey) as Stored | undefined;
  }

  #counted(): RetainedLimits {
    if (this.#usage) return this.#usage;
    const all = this.#store.values(this.#section) as Stored[];
    return (this.#usage = { messages: all.length, bytes: all.reduce((sum, stored) => sum + sizeOf(stored), 0) });
  }
}
