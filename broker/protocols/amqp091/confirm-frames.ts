import type { ConfirmRun } from '../../core/index.ts';

type Write = (ack: boolean, deliveryTag: number, multiple: boolean) => void;

/** A stream of publishes is answered with one frame for as many as possible. */
export function writeConfirmsInOrder(runs: readonly ConfirmRun[], write: Write): void {
  let count = 0;
  runs.forEach(({ from, upTo, ack }, place) => {
    count += upTo - from + 1;
    if (runs[place + 1]?.ack === ack) return;
    write(ack, upTo, count > 1 || !ack);
    count = 0;
  });
}

/**
 * A few are answered frame for frame as RabbitMQ would. Acks go first, and one frame covers all that lie below any
 * publish with another answer, or with none yet.
 */
export function writeFewConfirms(runs: readonly ConfirmRun[], oldestWaiting: number, write: Write): void {
  for (const ack of [true, false]) {
    const alike = runs.filter((run) => run.ack === ack);
    const cutoff = Math.min(oldestWaiting, runs.find((run) => run.ack !== ack)?.from ?? Infinity);
    // RabbitMQ spares a lone ack the `multiple` flag, but not a lone nack.
    const isLoneAck = ack && alike.length === 1 && alike[0]?.from === alike[0]?.upTo;
    const covered = isLoneAck ? undefined : alike.findLast(({ upTo }) => upTo < cutoff);
    if (covered) write(ack, covered.upTo, true);
    for (const { from, upTo } of alike) {
      if (covered && upTo <= covered.upTo) continue;
      for (let tag = from; tag <= upTo; tag++) write(ack, tag, false);
    }
  }
}
