import type { Crossing, CrossingChange, JourneyStep } from '../../contract/index.ts';
import {
  AMQP10,
  asSession,
  basicChanges,
  type Entry,
  type Message,
  type Queue,
  type SessionRef,
} from '../../core/index.ts';
import { Bucket } from './bucket.ts';
import type { History } from './history.ts';
import type { Step } from './step.ts';

const USUAL = 'AMQP 0-9-1';
/** Listing the changes is a whole second conversion, so a flood gets it for only so many. */
const MOST_LISTS_A_SECOND = 500;
const MOST_CHANGES = 40;
const MOST_CHARACTERS = 100;
/** These are what V8 takes for them, near enough. */
const BYTES = { step: 120, change: 200 };

interface Tally {
  lists: Bucket;
  /** Most steps have no list of their own, and are shared. */
  last?: { plain: Step; step: Step; isListed: boolean };
}

/** A copy keeps nothing of a long original alive, as a slice would. */
function cut(text: string): string {
  return text.length > MOST_CHARACTERS ? Buffer.from(`${text.slice(0, MOST_CHARACTERS)}…`).toString() : text;
}

function listed(protocol: string, all: CrossingChange[]): Crossing {
  // A story is shown to people who may not see the hidden keys.
  const shown = all.filter(({ field, becomes }) => !/\bBCC$/.test(field) && !becomes?.endsWith('.BCC'));
  const changes = shown
    .sort((a, b) => Number(a.becomes !== null) - Number(b.becomes !== null))
    .slice(0, MOST_CHANGES)
    .map(({ field, value, becomes, newValue }) => ({
      field: cut(field),
      value: value && cut(value),
      becomes: becomes && cut(becomes),
      newValue: newValue && cut(newValue),
    }));
  return { protocol, changes, ...(shown.length > MOST_CHANGES && { omittedChanges: shown.length - MOST_CHANGES }) };
}

/** Adds to a publish or a delivery its protocol, and what that changed. Traffic of 0-9-1 alone costs nothing here. */
export class Crossings {
  readonly #tallies = new WeakMap<object, Tally>();

  arrived(history: History, step: Step, sender: SessionRef | undefined, message: Message): Step {
    const session = sender && asSession(sender);
    if (!session || session.client.protocol === USUAL) return step;
    const list = (): CrossingChange[] => session.sink.changesIn?.(message) ?? [];
    return this.#added(history, message.traceId, step, session, session.client.protocol, list);
  }

  left(history: History, step: Step, queue: Queue, entry: Entry): Step {
    const session = entry.session && asSession(entry.session);
    const protocol = session?.client.protocol ?? 'HTTP';
    const { message } = entry;
    if ((!session || protocol === USUAL) && !(message.flags & AMQP10)) return step;
    const list = (): CrossingChange[] => (session ? session.sink.changesOut?.(message) : basicChanges(message)) ?? [];
    return this.#added(history, message.traceId, step, session ?? queue, protocol, list);
  }

  #added(
    history: History,
    id: number,
    plain: Step,
    owner: object,
    protocol: string,
    list: () => CrossingChange[],
  ): Step {
    let tally = this.#tallies.get(owner);
    if (!tally) this.#tallies.set(owner, (tally = { lists: new Bucket(MOST_LISTS_A_SECOND, MOST_LISTS_A_SECOND) }));
    const now = Date.now();
    const changes = tally.lists.take(0, now) ? list() : undefined;
    if (changes?.length) {
      tally.lists.take(Math.ceil(changes.length / MOST_CHANGES), now);
      history.charge(id, BYTES.step + Math.min(changes.length, MOST_CHANGES) * BYTES.change);
      return { ...plain, crossing: listed(protocol, changes) };
    }
    const isListed = changes !== undefined;
    if (tally.last?.plain !== plain || tally.last.isListed !== isListed) {
      history.charge(id, BYTES.step);
      tally.last = { plain, isListed, step: { ...plain, crossing: { protocol, changes } } };
    }
    return tally.last.step;
  }
}

/** Returns a step of a story with what is known of its crossing. */
export function withCrossing(event: JourneyStep, { crossing }: Step): JourneyStep {
  const isByClient =
    event.type === 'published' ? event.summary.client !== null : event.type === 'delivered' && event.deliveryTag !== 0;
  return Object.assign(event, crossing ?? (isByClient && { protocol: USUAL, changes: [] }));
}
