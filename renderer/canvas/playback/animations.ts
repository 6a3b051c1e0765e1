import type { MessageEvent, Route, VhostState } from '#broker/contract';
import type { Catalogue } from '../../i18n/index.ts';
import { destinationId, nodeId } from '../graph/node-id.ts';

/** A message on its way between two nodes. `from` is null when it came by HTTP. */
export interface Leg {
  type: 'leg';
  message: number;
  from: string | null;
  to: string;
  /** It runs against the link, from `to` to `from`. */
  isBack: boolean;
  start: number;
  end: number;
  /** It stays drawn at its end until then, when the node takes it over. */
  until: number;
}

export type Outcome = 'acked' | 'consumed' | keyof Catalogue['live']['marks'];

/** What became of a message at a node. */
export interface Mark {
  type: 'mark';
  message: number;
  node: string;
  outcome: Outcome;
  /** The message goes on from here, so only the words are drawn. */
  goesOn: boolean;
  start: number;
  until: number;
}

/** An exchange showing which of its bindings matched. */
export interface Highlight {
  type: 'highlight';
  exchange: string;
  matched: readonly string[];
  start: number;
  until: number;
}

export type Cue = Leg | Mark | Highlight;

/** How one event is shown. Times count from its own start. */
export interface EventAnimation {
  cues: Cue[];
  /** The counts change as the message reaches a queue, or at once as it leaves one. */
  changeAt: number;
  /** From then on the message is free for its next event. */
  restAt: number;
  /** Events of one lane set off one after another, so that a burst is seen as several messages. */
  lane: string;
  /** The animation takes up the copies in these queues, besides the one that the event names. */
  reaches: readonly string[];
}

const SHORT_LEG_MS = 420;
const LONG_LEG_MS = 620;
/** The usual trip goes from a producer, through one exchange, to a queue. */
export const USUAL_TRIP_MS = SHORT_LEG_MS + LONG_LEG_MS;
const DWELL_MS = 160;
const MARK_MS = 1300;
const ACK_MS = 600;
const HIGHLIGHT_MS = 1300;

class AnimationBuilder {
  readonly cues: Cue[] = [];
  readonly #message: number;
  readonly #state: VhostState;

  constructor(message: number, state: VhostState) {
    this.#message = message;
    this.#state = state;
  }

  leg(from: string | null, to: string, start: number, duration: number, isBack = false): number {
    const end = start + duration;
    this.cues.push({ type: 'leg', message: this.#message, from, to, isBack, start, end, until: end });
    return end;
  }

  mark(node: string, outcome: Outcome, start: number, goesOn = false): void {
    const until = start + (outcome === 'acked' || outcome === 'consumed' ? ACK_MS : MARK_MS);
    this.cues.push({ type: 'mark', message: this.#message, node, outcome, goesOn, start, until });
  }

  /** Follows a route from its first exchange, and gives the time at which its last copy arrives. */
  route({ hops, queues, outcome }: Route, start: number, isCycle = false): number {
    const arrivals = new Map<string, number>();
    const unreached = new Set(queues);
    let last = { node: '', at: start };
    let end = start;
    for (const hop of hops) {
      const node = nodeId('exchange', hop.exchange);
      const at =
        hop.from === null
          ? start
          : this.leg(nodeId('exchange', hop.from), node, arrivals.get(hop.from) ?? start, LONG_LEG_MS);
      arrivals.set(hop.exchange, at);
      last = { node, at };
      end = Math.max(end, at);
      if (outcome !== 'delayed' || hop.matched.length > 0) {
        this.cues.push({
          type: 'highlight',
          exchange: hop.exchange,
          matched: hop.matched,
          start: at,
          until: at + HIGHLIGHT_MS,
        });
      }
      for (const id of hop.matched) {
        const binding = this.#state.bindings.get(id);
        if (binding?.destinationKind !== 'queue' || !unreached.delete(binding.destination)) continue;
        end = Math.max(end, this.leg(node, destinationId(binding), at, LONG_LEG_MS));
      }
    }
    // A binding may have gone by the time its message is drawn.
    for (const queue of unreached)
      end = Math.max(end, this.leg(last.node, nodeId('queue', queue), last.at, LONG_LEG_MS));
    if (outcome !== 'routed') this.mark(last.node, isCycle ? 'cycle' : outcome, last.at, outcome === 'returned');
    return end;
  }

  finish(lane: string, changeAt: number, restAt: number, reaches: readonly string[] = []): EventAnimation {
    return { cues: this.cues, lane, changeAt, restAt, reaches };
  }
}

/** `diesOn` says that a later event dead-letters or retains the same copy, which therefore must not be seen to fall. */
export function animationOf(event: MessageEvent, state: VhostState, diesOn: boolean): EventAnimation | undefined {
  const builder = new AnimationBuilder(event.message, state);
  if (event.type === 'confirmed') return undefined;
  if (event.type === 'published') {
    const { client, exchange } = event.summary;
    const [from, to] = [client === null ? null : nodeId('client', client), nodeId('exchange', exchange)];
    const end = builder.route(event.route, builder.leg(from, to, 0, SHORT_LEG_MS));
    if (event.route.outcome === 'returned') builder.leg(from, to, end, LONG_LEG_MS, true);
    return builder.finish(from ?? to, end, end, event.route.queues);
  }
  if (event.type === 'released') {
    const end = builder.route(event.route, 0);
    return builder.finish(nodeId('exchange', event.exchange), end, end, event.route.queues);
  }

  const queue = nodeId('queue', event.queue);
  switch (event.type) {
    case 'delivered': {
      const consumer = nodeId('consumer', event.consumer);
      const end = builder.leg(queue, consumer, 0, LONG_LEG_MS);
      if (event.autoAck) builder.mark(consumer, 'consumed', end);
      return builder.finish(consumer, 0, end + DWELL_MS);
    }
    case 'acked':
      builder.mark(nodeId('consumer', event.consumer), 'acked', 0);
      return builder.finish(`${event.consumer} settles`, 0, 0);
    case 'rejected':
    case 'requeued': {
      const consumer = nodeId('consumer', event.consumer);
      const goesOn = diesOn || event.type === 'requeued';
      builder.mark(consumer, event.type, 0, goesOn);
      const end = goesOn ? builder.leg(queue, consumer, 0, LONG_LEG_MS, true) : 0;
      return event.type === 'requeued'
        ? builder.finish(`${event.consumer} settles`, end, end + DWELL_MS)
        : builder.finish(`${event.consumer} settles`, 0, end);
    }
    case 'expired':
    case 'discarded':
      builder.mark(queue, event.type === 'expired' ? 'expired' : event.reason, 0, diesOn);
      return builder.finish(`${queue} loses`, 0, 0);
    case 'retained':
      builder.mark(queue, 'retained', 0, true);
      return builder.finish(`${queue} dead-letters`, 0, 0);
    case 'dead-lettered': {
      const arrival = builder.leg(queue, nodeId('exchange', event.exchange), 0, LONG_LEG_MS * 1.3);
      const end = builder.route(event.route, arrival, event.isCycle);
      return builder.finish(`${queue} dead-letters`, end, end, event.route.queues);
    }
    case 'moved': {
      const end = builder.leg(queue, nodeId('queue', event.to), 0, LONG_LEG_MS);
      return builder.finish(`${queue} moves`, end, end, [event.to]);
    }
  }
}
