import type { Consumer } from './actor.ts';

interface StompSubscription {
  destination: string;
  headers: Record<string, string>;
}

/** The SUBSCRIBE frames of a consumer that speaks STOMP, which its built-in client sends and its code shows. */
export function stompSubscriptions({ name, queue, subscribe, ack, prefetch, speaks }: Consumer): StompSubscription[] {
  const destinations = subscribe?.routingKeys ?? (queue === '' ? [] : [`/queue/${queue.replaceAll('/', '%2F')}`]);
  const isDurable = speaks?.protocol === 'stomp' && speaks.durable;
  return destinations.map((destination) => ({
    destination,
    headers: {
      ...(isDurable && { id: `${name} ${destination}`, durable: 'true', 'auto-delete': 'false' }),
      ...(ack !== 'auto' && { ack: 'client-individual', 'prefetch-count': String(prefetch) }),
    },
  }));
}
