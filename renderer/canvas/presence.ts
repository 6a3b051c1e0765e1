import { protocolTitle, type ClientView, type ConsumerView, type VhostState } from '#broker/contract';
import type { ActorStatus } from '#tutorials/contract';
import type { Actors } from './actors.svelte.ts';
import { parseNodeId, clientOf } from './graph/node-id.ts';

/** All that is known of the program behind a producer's or a consumer's node. */
export interface Presence {
  status: ActorStatus | undefined;
  client: ClientView | undefined;
  consumer: ConsumerView | undefined;
  /** This says why the program is not at work, if it is not. */
  trouble: Exclude<ActorStatus['state'], 'running'> | 'closed' | undefined;
}

/** Only the present status of a built-in client is known, so `actors` is left out for a state of the past. */
export function presenceOf(id: string, state: VhostState, actors: Actors | undefined): Presence {
  const { kind, name } = parseNodeId(id);
  const status = kind === 'sender' || kind === 'worker' ? actors?.find(name) : undefined;
  const client = state.clients.get(clientOf(state, id) ?? '');
  let consumer = kind === 'consumer' ? state.consumers.get(name) : undefined;
  if (kind === 'worker') consumer = [...state.consumers.values()].find((candidate) => candidate.client === client?.id);
  let trouble: Presence['trouble'];
  if (status) trouble = status.state === 'running' ? undefined : status.state;
  else if (client?.closedAt !== null) trouble = 'closed';
  else if (client.blocked) trouble = 'blocked';
  return { status, client, consumer, trouble };
}

/** Names a client's protocol for the tag on its node. Most speak AMQP 0-9-1, which goes unsaid. */
export function protocolMark(client: ClientView | undefined): string {
  const protocol = client?.protocol;
  if (!protocol || protocol === 'AMQP 0-9-1') return '';
  return protocol.startsWith('AMQP') ? protocolTitle(protocol) : protocol.replace(/ [\d.-]+$/, '');
}
