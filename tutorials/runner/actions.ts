import type { Operation } from '../actors/operations.ts';
import type { Actor, Consumer, Endpoint, Producer, SceneBinding, StagedEvent } from '../contract/index.ts';
import type { Topology } from '../playground/topology.ts';

export interface Send {
  do: 'send';
  /** It has the settings of these messages, and their keys in the order of use. */
  producer: Producer;
  /** The first message has this number. */
  first: number;
  count: number;
  /** 0 is as fast as it can. */
  perSecond: number;
}

export interface Settlement {
  how: 'ack' | 'nack' | 'reject';
  requeue: boolean;
}

/** One thing that a lesson's control does, as a dry run records it. */
export type Action =
  | Send
  | { do: 'declare'; topology: Topology }
  | { do: 'unbind'; binding: SceneBinding }
  | { do: 'delete'; kind: 'queue' | 'exchange'; name: string }
  | { do: 'purge'; queue: string }
  | { do: 'start' | 'stop'; actor: Actor }
  | { do: 'change'; actor: Actor; before: Actor }
  | { do: 'settle'; actor: Consumer; settlement: Settlement }
  | { do: 'connect'; endpoint: Endpoint; vhost: string; port: number; tls: boolean; operations: readonly Operation[] }
  | { do: 'stage'; event: StagedEvent; actor?: Actor }
  | { do: 'wait'; durationMs: number };

/** Names the built-in actor that an action is done by, or done to. */
export function actorOf(action: Action): string | undefined {
  if (action.do === 'send') return action.producer.name;
  return 'actor' in action ? action.actor?.name : undefined;
}
