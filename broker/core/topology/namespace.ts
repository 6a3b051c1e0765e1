import type { DeathReason } from '../message/death-headers.ts';
import type { Message } from '../message/message.ts';
import type { Requester } from '../queue/client-refs.ts';
import type { Obstacle, QueueHooks, QueueHost, RemovalCause } from '../queue/host.ts';
import type { Queue } from '../queue/queue.ts';
import type { Binding, Exchange } from './exchange.ts';
import type { Route, Sender } from './routes/route.ts';
import type { Log, Settings } from './settings.ts';

/** A dead message as it is published, and where it would go. */
export interface RoutedDeadLetter {
  message: Message;
  reason: DeathReason;
  /** It has now died so many times in this queue for this reason. */
  count: number;
  /** There is none when the exchange is missing. */
  route: Route | undefined;
  /** A queue was taken off the route, because the message has died there with no rejection since. */
  isCycle: boolean;
}

/** These are called for every message that they concern, traced or not, so they must be cheap. */
interface RoutingHooks {
  /** A delayed exchange lets a message go. */
  released(exchange: Exchange, message: Message, route: Route): void;
  /** The copies are about to be enqueued. */
  deadLettered(queue: Queue, letter: RoutedDeadLetter): void;
  /** It follows `died`, or a `deadLettered` that reached only some queues. With no obstacle it waits behind others. */
  deadLetterRetained(queue: Queue, message: Message, obstacle: Obstacle | undefined): void;
  /** It takes the place of `deadLettered` when dead letters multiply faster than they can be published. */
  deadLetterShed(queue: Queue, message: Message): void;
  /** It follows the `died` of a copy that was `refused`, and says who sent it. */
  copyRefused(queue: Queue, message: Message, sender: Sender): void;
}

interface TopologyHooks {
  exchangeAdded(exchange: Exchange, requester: Requester): void;
  exchangeRemoved(exchange: Exchange, cause: RemovalCause, requester: Requester): void;
  bindingAdded(binding: Binding, requester: Requester): void;
  bindingRemoved(binding: Binding): void;
  queueAdded(queue: Queue, requester: Requester): void;
  /** Its consumers and bindings have gone, and it still holds its messages. */
  queueRemoved(queue: Queue, cause: RemovalCause, requester: Requester): void;
  policyApplied(target: Queue | Exchange): void;
}

export type NamespaceObserver = Partial<QueueHooks & RoutingHooks & TopologyHooks>;

/** The parts of a vhost see it as this: its exchanges and queues by name, without its clients or its life cycle. */
export interface Namespace extends QueueHost {
  readonly exchanges: Map<string, Exchange>;
  readonly queues: Map<string, Queue>;
  /** No list shows the queues behind direct reply-to consumers. */
  readonly replyQueues: Map<string, Queue>;
  readonly defaultExchange: Exchange;
  readonly observer: NamespaceObserver;
  readonly broker: QueueHost['broker'] & { readonly settings: Settings; readonly log: Log };
  /** Publishers should wait a moment for the disk, or for dead letters, to catch up. */
  readonly congested: boolean;
  /** It rises with every change that can alter a route or who may use it. */
  version: number;
  lastRouteMark: number;
  checkRunning(): void;
}
