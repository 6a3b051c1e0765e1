import type { ClientView, MessageEvent, MessageSummary, VhostState } from '#broker/contract';

/** Says when an event happened in the step, and what the vhost then looked like. */
export interface Moment {
  /** Rises with each event and each restart, and so orders them across messages. */
  position: number;
  /** Its clients, consumers, queues and bindings are those of that moment. Its counts may be older. */
  state: VhostState;
}

export type MessageEventType = MessageEvent['type'];
export type EventOf<Type extends MessageEventType = MessageEventType> = MessageEvent & Moment & { type: Type };
export type Delivery = EventOf<'delivered'>;

/** A message in a requeue loop has any number of events, and no goal asks for more than these. */
const MOST_EVENTS = 400;

/** Returns undefined for Get in Manage, which is no client. */
export function receiverOf({ state, consumer }: Delivery): ClientView | undefined {
  return state.clients.get(state.consumers.get(consumer)?.client ?? '');
}

/** Holds one message and all that the broker has reported of it. */
export class Trail {
  readonly published: EventOf<'published'>;
  readonly events: EventOf[];
  /** A client published this message while it worked on that delivery. */
  cause: { trail: Trail; delivery: Delivery } | undefined;
  /** Clients published these while they worked on this message: its replies, results and copies. */
  readonly effects: Trail[] = [];
  /** It was published before the step began, and was still in a queue then. */
  isEarlier = false;

  constructor(published: EventOf<'published'>) {
    this.published = published;
    this.events = [published];
  }

  get id(): number {
    return this.published.message;
  }

  get summary(): MessageSummary {
    return this.published.summary;
  }

  /** Returns the start of the body, which is empty if that is not text. */
  get body(): string {
    return this.summary.preview ?? '';
  }

  /** Returns undefined if the HTTP API or the broker itself published it. */
  get sender(): ClientView | undefined {
    return this.published.state.clients.get(this.summary.client ?? '');
  }

  /** Lists what went to clients, and so leaves out Get in Manage. */
  get deliveries(): Delivery[] {
    return this.eventsOf('delivered').filter(receiverOf);
  }

  add(event: EventOf): void {
    if (this.events.push(event) > MOST_EVENTS) this.events.splice(MOST_EVENTS / 2, 1);
  }

  eventsOf<Type extends MessageEventType>(type: Type): EventOf<Type>[] {
    return this.events.filter((event): event is EventOf<Type> => event.type === type);
  }

  /** Finds the ack, reject or requeue that ended a delivery. Under auto-ack that is the delivery itself. */
  endOf(delivery: Delivery): EventOf | undefined {
    if (delivery.autoAck) return delivery;
    return this.events.find(
      (event) =>
        event.position > delivery.position &&
        event.type !== 'delivered' &&
        'consumer' in event &&
        event.consumer === delivery.consumer,
    );
  }

  /** Lists the deliveries that ended in an ack, or needed none. */
  get completions(): Delivery[] {
    return this.deliveries.filter((delivery) => delivery.autoAck || this.endOf(delivery)?.type === 'acked');
  }
}
