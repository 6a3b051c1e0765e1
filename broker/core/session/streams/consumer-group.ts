import type { Stream } from '../../queue/stream.ts';

export interface Member {
  /** It is to take over, or to step down and then call `steppedDown`. */
  update(isActive: boolean): void;
}

const groupsByStream = new WeakMap<Stream, Map<string, ConsumerGroup>>();

export const findGroup = (stream: Stream, name: string): ConsumerGroup | undefined =>
  groupsByStream.get(stream)?.get(name);

/**
 * The consumers of one stream that share a name, of which one is active. On a plain stream that is the oldest. The
 * partitions of a super stream each choose another, and one takes over only when the last has stepped down.
 */
export class ConsumerGroup {
  readonly stream: Stream;
  readonly name: string;
  /** It is -1 unless the stream is a partition. */
  readonly partitionIndex: number;
  /** The oldest comes first. */
  readonly members: Member[] = [];
  active: Member | undefined;
  #isHandingOver = false;

  constructor(stream: Stream, name: string, partitionIndex: number) {
    this.stream = stream;
    this.name = name;
    this.partitionIndex = partitionIndex;
    groupsByStream.set(stream, (groupsByStream.get(stream) ?? new Map<string, ConsumerGroup>()).set(name, this));
  }

  join(member: Member): void {
    this.members.push(member);
    this.#rebalance();
  }

  leave(member: Member): void {
    this.members.splice(this.members.indexOf(member), 1);
    if (this.members.length === 0) groupsByStream.get(this.stream)?.delete(this.name);
    if (member === this.active) this.#vacate();
    else this.#rebalance();
  }

  steppedDown(member: Member): void {
    if (member === this.active && this.#isHandingOver) this.#vacate();
  }

  #vacate(): void {
    this.active = undefined;
    this.#isHandingOver = false;
    this.#rebalance();
  }

  #rebalance(): void {
    const due = this.members[Math.max(0, this.partitionIndex) % this.members.length];
    if (due === this.active || this.#isHandingOver || this.stream.deleted || !this.stream.vhost.running) return;
    this.#isHandingOver = this.active !== undefined;
    (this.active ??= due)?.update(!this.#isHandingOver);
  }
}
