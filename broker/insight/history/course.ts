import type { Fate } from '../../contract/index.ts';
import type { Step, StepEvent, Way } from './step.ts';

const MOST_ROUTES = 8;
/** One message may be in ten thousand queues, so more copies than this are found through a map. */
const FEW_COPIES = 16;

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
  queue: string;
  fate: Fate;
  /** Dead-lettering changes `fate` afterwards, and not this. */
  death: 'rejected' | 'expired' | 'discarded' | undefined;
  isDeadLetter: boolean;
  /** Who holds it unacked. */
  consumer: string | null;
  /** It is ready, unacked or retained. */
  isInQueue: boolean;
}

/** A route that a message took, and the place of the dead letter that it was by then, or 0. */
export interface Leg {
  way: Way;
  letter: number;
}

/** Where a message's copies are, worked out from its steps one at a time. */
export class Course {
  /** A message that goes round and round keeps only the first few copies that ended. */
  readonly copies: Copy[] = [];
  readonly legs: Leg[] = [];
  readonly delayedIn: string[] = [];
  /** It is the place of the latest dead letter's headers, or 0. */
  letter = 0;
  #exchangeFate: 'dropped' | 'returned' | 'discarded' | undefined;
  #byQueue: Map<string, Copy[]> | undefined;

  get fate(): Fate {
    const has = (wanted: Fate): boolean =>
      wanted === this.#exchangeFate ||
      (wanted === 'delayed' && this.delayedIn.length > 0) ||
      // A dead-lettered copy lives on in the copies that were made of it, so theirs is the fate that counts.
      this.copies.some(
        ({ fate, isDeadLetter }) =>
          fate !== 'dead-lettered' && wanted === (fate === 'waiting' && isDeadLetter ? 'dead-lettered' : fate),
      );
    return FATE_ORDER.find(has) ?? 'dropped';
  }

  /** These are the copies that a queue still has. */
  copiesIn(queue: string): Copy[] {
    return this.#near(queue).filter((copy) => copy.isInQueue && copy.queue === queue);
  }

  take({ event, way, isInStream, isFollowed }: Step, detail: number): void {
    switch (event.type) {
      case 'confirmed':
        return;
      case 'published':
        return this.#follow(way, false);
      case 'released':
        this.#leaveDelay(event.exchange);
        return this.#follow(way, false);
      case 'delivered': {
        const copy = this.#find(event.queue, null);
        if (!copy || event.autoAck || isInStream) return leave(copy, event.autoAck ? 'consumed' : 'held', isInStream);
        copy.fate = 'held';
        copy.consumer = event.consumer;
        return;
      }
      case 'acked':
        return leave(this.#find(event.queue, isInStream ? null : event.consumer), 'acked', isInStream);
      case 'rejected':
        return die(this.#find(event.queue, isInStream ? null : event.consumer), 'rejected', isInStream);
      case 'requeued':
        return leave(this.#find(event.queue, isInStream ? null : event.consumer), 'waiting', true);
      case 'expired':
        return die(this.#find(event.queue, null), 'expired', isInStream);
      case 'discarded':
        return this.#discard(event, isInStream);
      case 'dead-lettered': {
        // It is found before the route is followed, which may lead back to this queue.
        const dead = this.#findDead(event.queue);
        this.letter = detail;
        if (isFollowed) this.#follow(way, true);
        return leave(dead, !way || way.view.outcome === 'dropped' ? 'dropped' : 'dead-lettered');
      }
      case 'retained': {
        const dead = this.#findDead(event.queue);
        if (dead) Object.assign(dead, { fate: 'retained', isInQueue: true });
        return;
      }
      case 'moved': {
        // The copy in the new queue takes the place of the old.
        const copy = this.#find(event.queue, null);
        if (!copy) return;
        this.#remove(copy);
        this.#add(event.to, false);
      }
    }
  }

  #discard(event: StepEvent & { type: 'discarded' }, isInStream: boolean): void {
    if ('exchange' in event) {
      this.#leaveDelay(event.exchange);
      this.#exchangeFate = 'discarded';
      return;
    }
    const { queue, reason } = event;
    if (reason === 'multiplied') return leave(this.#findDead(queue), 'dropped');
    if (reason === 'maxlen' || reason === 'refused' || reason === 'delivery_limit')
      return die(this.#find(queue, null), 'discarded', isInStream);
    const copies = this.copiesIn(queue);
    const copy = copies.find(({ consumer }) => consumer === null) ?? copies[0];
    // Only a stream still holds a copy that has been acked, and that one has done its work.
    leave(copy, copy?.fate === 'acked' || copy?.fate === 'consumed' ? copy.fate : 'discarded');
  }

  #follow(way: Way | undefined, isDeadLetter: boolean): void {
    if (!way) return;
    const { copies, legs } = this;
    if (legs.push({ way, letter: this.letter }) > MOST_ROUTES) {
      legs.splice(MOST_ROUTES - 1, 1);
      const finished =
        copies.length < MOST_ROUTES ? undefined : copies.findLast(({ fate }) => fate === 'dead-lettered');
      if (finished) this.#remove(finished);
    }
    const { queues, outcome } = way.view;
    for (const queue of queues) this.#add(queue, isDeadLetter);
    for (const exchange of way.delayedIn) this.delayedIn.push(exchange);
    if (outcome === 'dropped' || outcome === 'returned') this.#exchangeFate = outcome;
  }

  #add(queue: string, isDeadLetter: boolean): void {
    const copy: Copy = { queue, fate: 'waiting', death: undefined, isDeadLetter, consumer: null, isInQueue: true };
    this.copies.push(copy);
    if (this.#byQueue) file(this.#byQueue, copy);
  }

  #remove(copy: Copy): void {
    for (const list of [this.copies, this.#byQueue?.get(copy.queue)]) list?.splice(list.lastIndexOf(copy), 1);
  }

  #leaveDelay(exchange: string): void {
    const place = this.delayedIn.indexOf(exchange);
    if (place >= 0) this.delayedIn.splice(place, 1);
  }

  /** A queue's copies are among these. */
  #near(queue: string): Copy[] {
    if (this.copies.length <= FEW_COPIES) return this.copies;
    if (!this.#byQueue) {
      this.#byQueue = new Map();
      for (const copy of this.copies) file(this.#byQueue, copy);
    }
    return this.#byQueue.get(queue) ?? [];
  }

  /** A null consumer asks for the copy that is ready. */
  #find(queue: string, consumer: string | null): Copy | undefined {
    for (const copy of this.#near(queue))
      if (copy.isInQueue && copy.queue === queue && copy.consumer === consumer && !copy.death) return copy;
    return undefined;
  }

  #findDead(queue: string): Copy | undefined {
    return this.#near(queue).findLast((copy) => copy.queue === queue && copy.death);
  }
}

function file(byQueue: Map<string, Copy[]>, copy: Copy): void {
  const others = byQueue.get(copy.queue);
  if (others) others.push(copy);
  else byQueue.set(copy.queue, [copy]);
}

function leave(copy: Copy | undefined, fate: Fate, staysInQueue = false): void {
  if (!copy) return;
  copy.fate = fate;
  copy.consumer = null;
  copy.isInQueue = staysInQueue;
}

function die(copy: Copy | undefined, death: NonNullable<Copy['death']>, isInStream: boolean): void {
  leave(copy, death, isInStream);
  if (copy && !isInStream) copy.death = death;
}
