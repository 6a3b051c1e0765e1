import { z } from 'zod';

export const mapQuerySchema = z.strictObject({
  format: z.enum(['json', 'mermaid']).default('json'),
  /** It keeps only the service of this name or id, and those that it sends to or hears from. */
  service: z.string().max(1000).optional(),
  /** It keeps only what the flow of this message went through. */
  flow: z.coerce.number().int().positive().optional(),
});
export type MapFocus = Omit<z.infer<typeof mapQuerySchema>, 'format'>;

/** Times are exact below 100 ms, and have two significant digits from there. */
export interface Timing {
  count: number;
  medianMs: number;
  p99Ms: number;
}

export interface MapTimes {
  delivered: number;
  /** These were nacked or rejected, or their channel closed. */
  failed: number;
  /** It lasts from entering the queue to a delivery. */
  wait: Timing | null;
  /** It lasts from a delivery to its ack, nack or reject, so there is none under auto-ack. */
  work: Timing | null;
}

export interface FoldedQueue {
  name: string;
  role: 'retry' | 'dead';
  ready: number;
}

/** A queue's times are those of the one service that lists it. */
export interface MapQueue extends MapTimes {
  /** The generated part of a temporary queue's name is `*` or `{uuid}`, and queues that differ only there are one. */
  name: string;
  ready: number;
  consumers: (MapTimes & { name: string })[];
  folded: FoldedQueue[];
}

export interface MapService {
  id: string;
  /** The other two are dead ends: the queues that nobody consumes, and no queue at all. */
  kind: 'service' | 'unconsumed' | 'unrouted';
  name: string;
  /** These are the names of the connections that were folded into it. */
  clients: string[];
  /** So many of its connections are open. */
  connections: number;
  queues: MapQueue[];
  /** A focus leaves out so many of its queues. */
  otherQueues?: number;
}

export interface MapLink {
  from: string;
  to: string;
  /** With `dead`, one service's dead letters go to a queue of the other. */
  kind: 'sent' | 'dead';
  /** It counts the traced copies that entered `queues`, whoever then took them. */
  messages: number;
  queues: string[];
  /** These are the first few routing keys. */
  keys: string[];
}

/** Why something may be missing: traffic was only counted, old traffic was dropped, the user may not read it, or the map is full. */
export type MapGap = 'untraced' | 'forgotten' | 'hidden' | 'crowded';

export interface ServiceMap {
  services: MapService[];
  links: MapLink[];
  incomplete?: MapGap[];
}

const KEYS_IN_LABEL = 2;

/** Says what a link carries. A message with no key is known by its queue. */
export function linkLabel({ keys, queues }: MapLink): string[] {
  const named = keys.filter((key) => key !== '');
  const names = named.length > 0 ? named : queues;
  return [...names.slice(0, KEYS_IN_LABEL), ...(names.length > KEYS_IN_LABEL ? ['…'] : [])];
}
