import type { Flow, FlowGap, FlowLink, MessageStory } from '../../contract/index.ts';
import type { Message } from '../message/message.ts';
import { type Family, findableBy, type Marks, marksOf, type Member, type Receipt, receiptOf } from './member.ts';
import { findParent, type FlowSender } from './parents.ts';

/** A publish looks through all that share its trace or its correlation id, so only this many of the latest are kept. */
const MOST_ALIKE = 1000;
/** These are what V8 takes for a member with its part of a family, and for each of its marks, near enough. */
const BYTES = { member: 220, mark: 330 };
/** A flow that never ends, as of a timer that sets itself, is answered with this many around the one asked for. */
const MOST_SHOWN = 4000;
const NO_RECEIPTS: readonly Receipt[] = [];

/** A small list is copied, since one that grows in place takes room for seventeen more. */
function join(family: Family, member: Member): void {
  if (family.members.length < 16) family.members = family.members.concat(member);
  else family.members.push(member);
}

function leave(family: Family, member: Member): void {
  const place = family.members.indexOf(member);
  if (place < 0) return;
  if (place === 0) family.members.shift();
  else family.members.splice(place, 1);
  family.hasForgotten = true;
}

function adopt(parent: Member, member: Member, link: FlowLink): void {
  if (link === 'reply') parent.answeredAt = Math.min(parent.answeredAt, member.id);
  member.parent = parent.id;
  member.link = link;
  member.family = parent.family ??= { members: [parent], hasForgotten: false };
  join(member.family, member);
}

class Alike extends Map<string | undefined, Family> {
  join(key: string | undefined, member: Member): void {
    if (key === undefined) return;
    const family = this.get(key);
    if (!family) return void this.set(key, { members: [member], hasForgotten: false });
    join(family, member);
    if (family.members.length > MOST_ALIKE) leave(family, family.members[0] as Member);
  }

  leave(key: string | undefined, member: Member): void {
    const family = this.get(key);
    if (!family) return;
    leave(family, member);
    if (family.members.length === 0) this.delete(key);
  }
}

/**
 * Knows which of a vhost's traced messages caused which. Its owner, the history of Warren's own broker or of an attached
 * one, tells it of publishes and deliveries, keeps the stories, and says when to forget a message.
 */
export class FlowIndex {
  lastId = 0;
  readonly #members = new Map<number, Member>();
  readonly #traces = new Alike();
  readonly #requests = new Alike();
  readonly #tasks = new Alike();
  readonly #onKept: ((id: number, bytes: number) => void) | undefined;
  #untraced = 0;
  #missedAt = 0;

  /** `onKept` hears of the memory that it takes for a message. */
  constructor(onKept?: (id: number, bytes: number) => void) {
    this.#onKept = onKept;
  }

  /** A message has no member while nothing ties it to another. */
  get(id: number): Member | undefined {
    return this.#members.get(id);
  }

  /** Gives the member of a message that has been added, which may be about to become a parent. */
  memberOf(id: number): Member {
    return this.get(id) ?? this.#keep(id, undefined, null);
  }

  /** Tell it the vhost's count of untraced messages before each `add` and `flowOf`. */
  countUntraced(untraced: number): void {
    if (untraced > this.#untraced) this.#missedAt = this.lastId + 1;
    this.#untraced = untraced;
  }

  /** What comes with no sender, as by HTTP, is a root. */
  add(id: number, message: Message, sender: FlowSender | undefined, marks = marksOf(message)): void {
    this.lastId = id;
    const requests = marks.answers.map((key) => this.#requests.get(key)).find((family) => family !== undefined);
    const trace = this.#traces.get(marks.traceId);
    const attempts = this.#tasks.get(marks.task?.cause);
    const found = sender && findParent({ marks, sender, requests, trace, attempts, missedAt: this.#missedAt });
    if (!found && findableBy(marks) === 0) return;
    const member = this.#keep(id, marks, sender?.client ?? null);
    this.#traces.join(member.traceId, member);
    this.#requests.join(member.asks, member);
    this.#tasks.join(member.task?.id, member);
    if (found) adopt(found.parent, member, found.link);
  }

  /** Makes a message that has been added as a root the child of the one that it is an edited copy of. */
  linkEdit(id: number, originalId: number): void {
    adopt(this.memberOf(originalId), this.memberOf(id), 'edit');
  }

  /** Takes back a `held` link that has turned out to be doubtful. The message becomes the root of all that it caused. */
  unlink(id: number): void {
    const root = this.get(id);
    const former = root?.family;
    if (!former || root.link !== 'held') return;
    const own: Family = { members: [], hasForgotten: former.hasForgotten };
    const leaving = new Set<number | null>();
    former.members = former.members.filter((member) => {
      if (member !== root && !leaving.has(member.parent)) return true;
      leaving.add(member.id);
      own.members.push(member);
      member.family = own;
      return false;
    });
    root.parent = root.link = null;
  }

  /** Only a message with marks is ever looked for among what a connection was delivered. */
  delivered(id: number, client: string, autoAck: boolean, turn: number): void {
    const member = this.get(id);
    if (!member || findableBy(member) === 0) return;
    const known = receiptOf(member, client);
    const receipt = known ?? { client, held: 0, wasAutoAcked: false, turn };
    if (autoAck) receipt.wasAutoAcked = true;
    else receipt.held++;
    // A message that is requeued for ever may meet any number of connections.
    if (!known && member.receipts.length < MOST_ALIKE) member.receipts = member.receipts.concat(receipt);
  }

  settled(id: number, client: string): void {
    const member = this.get(id);
    const receipt = member && receiptOf(member, client);
    if (receipt) receipt.held--;
  }

  forget(id: number): void {
    const member = this.get(id);
    if (!member) return;
    this.#members.delete(id);
    if (member.family) this.#leaveFlow(member.family, member);
    this.#traces.leave(member.traceId, member);
    this.#requests.leave(member.asks, member);
    this.#tasks.leave(member.task?.id, member);
  }

  /** `storyOf` gives nothing for a message that the reader may not see, and then no other names it as its parent. */
  flowOf(id: number, storyOf: (id: number) => MessageStory | undefined): Flow {
    const family = this.get(id)?.family;
    const all = family?.members.filter((member) => this.#members.has(member.id)) ?? [{ id, parent: null, link: null }];
    const place = all.findIndex((member) => member.id === id);
    const start = Math.max(0, Math.min(place - MOST_SHOWN / 2, all.length - MOST_SHOWN));
    const members = all.slice(start, start + MOST_SHOWN);
    const shown = new Set<number | null>();
    const messages = members.flatMap(({ id: memberId, parent, link }) => {
      const story = storyOf(memberId);
      if (!story) return [];
      shown.add(memberId);
      return { ...story, ...(shown.has(parent) ? { parent, link } : { parent: null, link: null }) };
    });
    const [first] = members;
    const incomplete: FlowGap[] = [];
    if (first && this.#missedAt >= first.id) incomplete.push('untraced');
    if (family?.hasForgotten) incomplete.push('forgotten');
    if (messages.length < members.length) incomplete.push('hidden');
    if (members.length < all.length) incomplete.push('long');
    return incomplete.length > 0 ? { messages, incomplete } : { messages };
  }

  /** Taking each member out of a long flow would move all the others each time. */
  #leaveFlow(family: Family, member: Member): void {
    if (family.members.length <= MOST_ALIKE) return leave(family, member);
    family.hasForgotten = true;
    family.stale = (family.stale ?? 0) + 1;
    if (2 * family.stale < family.members.length) return;
    family.members = family.members.filter(({ id }) => this.#members.has(id));
    family.stale = 0;
  }

  #keep(id: number, marks: Marks | undefined, client: string | null): Member {
    const member: Member = {
      traceId: marks?.traceId,
      spanId: marks?.spanId,
      asks: marks?.asks,
      task: marks?.task,
      id,
      client,
      parent: null,
      link: null,
      family: undefined,
      receipts: NO_RECEIPTS,
      answeredAt: Infinity,
    };
    this.#members.set(id, member);
    this.#onKept?.(id, BYTES.member + findableBy(member) * BYTES.mark);
    return member;
  }
}
