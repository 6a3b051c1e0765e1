import type { Flow, FlowGap, MessageStory } from '../../contract/index.ts';
import type { Message } from '../message/message.ts';
import { type Family, marksOf, type Member } from './member.ts';
import { findParent, type FlowSender } from './parents.ts';

/** A publish looks through all that share its trace or its correlation id, so only this many of the latest are kept. */
const MOST_ALIKE = 1000;

const newFamily = (): Family => ({ members: new Set(), hasForgotten: false });

class Alike extends Map<string | undefined, Family> {
  join(key: string | undefined, member: Member): void {
    if (key === undefined) return;
    const family = this.get(key) ?? newFamily();
    this.set(key, family);
    const [oldest] = family.members.add(member);
    if (oldest && family.members.size > MOST_ALIKE) this.leave(key, oldest);
  }

  leave(key: string | undefined, member: Member): void {
    const family = this.get(key);
    if (!family?.members.delete(member)) return;
    family.hasForgotten = true;
    if (family.members.size === 0) this.delete(key);
  }
}

/**
 * Knows which of a vhost's traced messages caused which. Its owner, the history of Warren's own broker or of an attached
 * one, tells it of publishes and deliveries, keeps the stories, and says when to forget a message.
 */
export class FlowIndex {
  /** This is the ordinal of the latest member. */
  ordinal = 0;
  readonly #members = new Map<number, Member>();
  readonly #traces = new Alike();
  readonly #requests = new Alike();
  #untraced = 0;
  #missedAt = 0;

  get(id: number): Member | undefined {
    return this.#members.get(id);
  }

  /** Tell it the vhost's count of untraced messages before each `add` and `flowOf`. */
  countUntraced(untraced: number): void {
    if (untraced > this.#untraced) this.#missedAt = this.ordinal + 1;
    this.#untraced = untraced;
  }

  /** What comes with no sender, as by HTTP, is a root. */
  add(id: number, message: Message, sender: FlowSender | undefined): void {
    const marks = marksOf(message);
    const requests = marks.answers.map((key) => this.#requests.get(key)).find((family) => family !== undefined);
    const trace = this.#traces.get(marks.traceId);
    const found = sender && findParent({ marks, sender, requests, trace, missedAt: this.#missedAt });
    const member: Member = {
      traceId: marks.traceId,
      spanId: marks.spanId,
      asks: marks.asks,
      id,
      ordinal: ++this.ordinal,
      client: sender?.client ?? null,
      parent: found?.parent.id ?? null,
      link: found?.link ?? null,
      family: found?.parent.family ?? newFamily(),
      receipts: new Map(),
      answeredAt: Infinity,
    };
    if (found?.link === 'reply') found.parent.answeredAt = Math.min(found.parent.answeredAt, member.ordinal);
    member.family.members.add(member);
    this.#members.set(id, member);
    this.#traces.join(member.traceId, member);
    this.#requests.join(member.asks, member);
  }

  delivered(id: number, client: string, autoAck: boolean, turn: number): void {
    const receipts = this.get(id)?.receipts;
    const receipt = receipts?.get(client) ?? { held: 0, wasAutoAcked: false, turn };
    if (autoAck) receipt.wasAutoAcked = true;
    else receipt.held++;
    // A message that is requeued for ever may meet any number of connections.
    if (receipts && receipts.size < MOST_ALIKE) receipts.set(client, receipt);
  }

  settled(id: number, client: string): void {
    const receipt = this.get(id)?.receipts.get(client);
    if (receipt) receipt.held--;
  }

  forget(id: number): void {
    const member = this.get(id);
    if (!member) return;
    this.#members.delete(id);
    member.family.members.delete(member);
    member.family.hasForgotten = true;
    this.#traces.leave(member.traceId, member);
    this.#requests.leave(member.asks, member);
  }

  /** `storyOf` gives nothing for a message that the reader may not see, and then no other names it as its parent. */
  flowOf(id: number, storyOf: (id: number) => MessageStory | undefined): Flow {
    const { members, hasForgotten } = this.get(id)?.family ?? newFamily();
    const shown = new Set<number | null>();
    const messages = [...members].flatMap(({ id: memberId, parent, link }) => {
      const story = storyOf(memberId);
      if (!story) return [];
      shown.add(memberId);
      return { ...story, ...(shown.has(parent) ? { parent, link } : { parent: null, link: null }) };
    });
    const [first] = members;
    const incomplete: FlowGap[] = [];
    if (first && this.#missedAt >= first.ordinal) incomplete.push('untraced');
    if (hasForgotten) incomplete.push('forgotten');
    if (messages.length < members.size) incomplete.push('hidden');
    return incomplete.length > 0 ? { messages, incomplete } : { messages };
  }
}
