import type { User } from '../access/users.ts';
import type { Consumer } from './consumer.ts';
import type { Entry } from './entry.ts';
import type { Queue } from './queue.ts';

/** Queues and topology need this much of a `Client`. */
export interface ClientRef {
  readonly id: number;
  readonly name: string;
  readonly user: User | undefined;
  readonly clientId?: string;
  readonly exclusiveQueues: Set<Queue>;
  close(reason: string): void;
  cut(): void;
  refresh(): void;
}

/** Queues need this much of the `Session` that they deliver to. */
export interface SessionRef {
  readonly number: number;
  readonly client: ClientRef;
  readonly publisher: { readonly requester: Requester };
  /** This is the queue behind its direct reply-to consumer. */
  readonly replyQueue: Queue | undefined;
  readonly deliveries: {
    /** It is false while the socket is full or a shared limit is reached. The session then wakes the consumer later. */
    accepts(consumer: Consumer): boolean;
    deliver(consumer: Consumer, entry: Entry): void;
    answerGet(queue: Queue, entry: Entry, noAck: boolean): void;
  };
  /** `cancelled` tells it that the broker has ended this consumer, and `activityChanged` that its turn has come or gone. */
  readonly subscriptions: Record<'cancelled' | 'activityChanged', (consumer: Consumer) => void>;
}

/** A requester is whoever asks for something. With no user it is the broker itself, which may do anything. */
export interface Requester {
  readonly user: User | undefined;
  readonly client?: ClientRef;
  readonly session?: SessionRef;
}

export const BROKER_ITSELF: Requester = { user: undefined };
