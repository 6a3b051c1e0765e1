import type { ConfirmRun } from '../../core/index.ts';
import type { StreamPublisher } from '../../core/session/streams/index.ts';
import type { ByteWriter } from '../../fields/index.ts';
import { beginFrame, CODE, COMMANDS } from './codec/index.ts';

/** The entries of one publish, which took consecutive numbers of the session's confirms. */
interface Batch {
  publisher: StreamPublisher;
  /** These are the publishing ids as they came, eight bytes each. */
  ids: Buffer;
  from: number;
  /** This is the last number that each entry took. A sub-batch takes one for each of its messages. */
  ends: number[];
  unanswered: number;
  refused: ConfirmRun[];
}

export function writeErrors(writer: ByteWriter, publisherId: number, ids: Buffer, code: number): void {
  const at = beginFrame(writer, COMMANDS.PublishError[0]);
  writer.u8(publisherId);
  writer.u32(ids.length / 8);
  for (let place = 0; place < ids.length; place += 8) {
    writer.copy(ids, place, place + 8);
    writer.u16(code);
  }
  writer.setSize(at);
}

function writeConfirm(writer: ByteWriter, publisher: StreamPublisher, ids: Buffer): void {
  const at = beginFrame(writer, COMMANDS.PublishConfirm[0]);
  writer.u8(publisher.id);
  writer.u32(ids.length / 8);
  writer.append(ids);
  writer.setSize(at);
  publisher.counts.confirmed += ids.length / 8;
}

function writeAnswer(writer: ByteWriter, { publisher, ids, from, ends, refused }: Batch): void {
  if (refused.length === 0) return writeConfirm(writer, publisher, ids);
  const [good, bad]: [Buffer[], Buffer[]] = [[], []];
  let next = 0;
  refused.sort((one, other) => one.from - other.from);
  ends.forEach((end, place) => {
    while ((refused[next]?.upTo ?? Infinity) <= (ends[place - 1] ?? from - 1)) next++;
    ((refused[next]?.from ?? Infinity) <= end ? bad : good).push(ids.subarray(8 * place, 8 * place + 8));
  });
  writeErrors(writer, publisher.id, Buffer.concat(bad), CODE.internalError);
  publisher.counts.errored += bad.length;
  if (good.length > 0) writeConfirm(writer, publisher, Buffer.concat(good));
}

/** Turns a session's confirms, which count publishes, back into the ids that the client gave them. */
export class Unconfirmed {
  /** The session has numbered so many publishes. */
  lastNumber = 0;
  #batches: Batch[] = [];

  add(publisher: StreamPublisher, ids: Buffer, ends: number[]): void {
    const [from, upTo] = [this.lastNumber + 1, ends.at(-1)];
    if (upTo === undefined) return;
    this.#batches.push({ publisher, ids, from, ends, unanswered: upTo - this.lastNumber, refused: [] });
    this.lastNumber = upTo;
  }

  /** The id of a publisher that has been deleted may be another's by now, so only those that `isLive` are answered. */
  answer(writer: ByteWriter, runs: readonly ConfirmRun[], isLive: (publisher: StreamPublisher) => boolean): void {
    let first = 0;
    for (const run of runs) {
      for (let place = first, batch; (batch = this.#batches[place]) && batch.from <= run.upTo; place++) {
        const covered = Math.min(run.upTo, batch.ends.at(-1) as number) + 1 - Math.max(run.from, batch.from);
        first = place;
        if (covered <= 0) continue;
        if (!run.ack) batch.refused.push(run);
        if ((batch.unanswered -= covered) === 0 && isLive(batch.publisher)) writeAnswer(writer, batch);
      }
    }
    this.#batches = this.#batches.filter(({ unanswered }) => unanswered > 0);
  }
}
