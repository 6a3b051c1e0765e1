import type {
  Fate,
  JourneyStep,
  MessageDetail,
  MessageRow,
  MessageStory,
  MessageSummary,
  Route,
} from '../../contract/index.ts';
import { KEPT_BODY_BYTES } from '../../contract/topology.ts';
import {
  contentOf,
  explainRoute,
  type Message,
  type RouteRecord,
  type Vhost,
  extraKeys,
  withDeliveryHeaders,
} from '../../core/index.ts';

/** A journey keeps this many of its first steps and as many of its latest, and more if it began with many copies. */
const STEPS_AT_EACH_END = 24;
const MOST_ROUTES = 8;
const MOST_COPIES_LISTED = 100;

/** What calls for attention comes first. */
const FATE_ORDER: Fate[] = [
  'dropped',
  'rejected',
  'expired',
  'discarded',
  'retained',
  'dead-lettered',
  'held',
  'waiting',
  'delayed',
  'returned',
  'acked',
  'consumed',
];

export interface Copy {
  record: MessageRecord;
  queue: string;
  fate: Fate;
  /** Dead-lettering changes `fate` afterwards, and not this. */
  death: 'rejected' | 'expired' | 'discarded' | undefined;
  isDeadLetter: boolean;
  /** Who holds it unacked. */
  consumer: string | null;
  /** The queue had taken this many messages before it. A stream's retention is followed by that. */
  ordinal: number;
}

/** A record keeps no part of the broker alive. */
export class MessageRecord {
  readonly summary: MessageSummary;
  readonly at: number;
  /** It is in memory of its own, with the body cut at `KEPT_BODY_BYTES`. */
  readonly message: Message;
  readonly routes: RouteRecord[] = [];
  /** A message that goes round and round keeps only the first few copies that ended. */
  readonly copies = new Set<Copy>();
  outcome: Route['outcome'] = 'routed';
  readonly delayedIn: string[] = [];
  exchangeFate: 'dropped' | 'returned' | 'discarded' | undefined;
  /** Dead-lettering rewrites a message's headers, so the latest dead letter is kept too, without its body. */
  deadLetter: Message | undefined;
  readonly #journey: JourneyStep[] = [];
  #omittedSteps = 0;

  constructor(summary: MessageSummary, message: Message, at: number) {
    this.summary = summary;
    this.at = at;
    this.message = message.abridged(KEPT_BODY_BYTES);
  }

  get fate(): Fate {
    const fates = new Set<Fate | undefined>([this.exchangeFate, this.delayedIn.length > 0 ? 'delayed' : undefined]);
    // A dead-lettered copy lives on in the copies that were made of it, so theirs is the fate that counts.
    for (const { fate, isDeadLetter } of this.copies) {
      if (fate !== 'dead-lettered') fates.add(fate === 'waiting' && isDeadLetter ? 'dead-lettered' : fate);
    }
    return FATE_ORDER.find((fate) => fates.has(fate)) ?? 'dropped';
  }

  leaveDelay(exchange: string): void {
    const place = this.delayedIn.indexOf(exchange);
    if (place >= 0) this.delayedIn.splice(place, 1);
  }

  addStep(step: JourneyStep): void {
    const atEachEnd = STEPS_AT_EACH_END + Math.min(MOST_COPIES_LISTED, this.routes[0]?.queues.length ?? 0);
    if (this.#journey.push(step) <= 2 * atEachEnd) return;
    this.#journey.splice(atEachEnd, 1);
    this.#omittedSteps++;
  }

  addRoute(route: RouteRecord): void {
    if (this.routes.push(route) <= MOST_ROUTES) return;
    this.routes.splice(MOST_ROUTES - 1, 1);
    if (this.copies.size < MOST_ROUTES) return;
    const finished = [...this.copies].findLast(({ fate }) => fate === 'dead-lettered');
    if (finished) this.copies.delete(finished);
  }

  row(): MessageRow {
    const copies = [...this.copies].slice(0, MOST_COPIES_LISTED).map(({ queue, fate }) => ({ queue, fate }));
    return { ...this.summary, at: this.at, fate: this.fate, copies };
  }

  /** Only those who see everything in the vhost are shown `BCC`, which a consumer never is. */
  content(showsBcc: boolean, message = this.message): ReturnType<typeof contentOf> {
    const { properties, body } = showsBcc ? message : withDeliveryHeaders(message);
    return contentOf(properties, body, this.summary.size);
  }

  story(showsBcc: boolean): MessageStory {
    return {
      ...this.row(),
      ...this.content(showsBcc),
      journey: this.#journey,
      omittedSteps: this.#omittedSteps,
    };
  }

  detail(vhost: Vhost, showsBcc: boolean): MessageDetail {
    const hidden = showsBcc ? [] : extraKeys(this.message, ['BCC']);
    const explanations = this.routes.map((route) => {
      const [key, ...others] = route.keys;
      return explainRoute({ ...route, keys: [key, ...others.filter((other) => !hidden.includes(other))] }, vhost);
    });
    const dead = this.deadLetter && this.content(showsBcc, this.deadLetter);
    const deadLetter = dead && { properties: dead.properties, headers: dead.headers };
    return { ...this.story(showsBcc), explanations, deadLetter };
  }
}
