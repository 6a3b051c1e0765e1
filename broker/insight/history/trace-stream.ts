import type { TraceLine } from '../../contract/index.ts';
import type { Route, User } from '../../core/index.ts';
import { mayReadMessage, mayView, seesEverything } from '../access.ts';
import { keyTest } from './sampler.ts';
import type { Scope } from '../scope.ts';
import type { MessageRecord } from './record.ts';

/** With this much waiting for its reader, a stream only counts what it leaves out. */
const MOST_BUFFERED_BYTES = 8 * 2 ** 20;

function lineOf(record: MessageRecord, showsBcc: boolean): TraceLine {
  const { summary, at, routes, outcome } = record;
  return { message: { at, ...summary, outcome, queues: routes[0]?.queues ?? [], ...record.content(showsBcc) } };
}

/** Streams every matching publish from now on as JSON lines, beyond the sampling budget too. */
export function traceStream(
  scope: Scope,
  user: User,
  query: { key: string; exchange?: string },
): ReadableStream<Uint8Array> {
  const { followers, sampler, lifetime } = scope;
  const fitsKey = keyTest(query.key);
  const fits = (exchange: string, key: string): boolean => (query.exchange ?? exchange) === exchange && fitsKey(key);
  let output: ReadableStreamDefaultController<Uint8Array>;
  let waiting = '';
  let skipped = 0;
  let isOpen = true;

  const hasRoom = (): boolean => (output.desiredSize ?? 0) > waiting.length;

  function write(line: TraceLine): void {
    if (waiting === '') setImmediate(flush);
    waiting += `${JSON.stringify(line)}\n`;
  }

  function flush(): void {
    if (isOpen) output.enqueue(Buffer.from(waiting));
    waiting = '';
  }

  function demand({ exchange, routingKey }: Route): boolean {
    if (!fits(exchange.name, routingKey)) return false;
    if (hasRoom()) return true;
    skipped++;
    return false;
  }

  function follow(record: MessageRecord): void {
    const { name } = scope.vhost;
    if (!fits(record.summary.exchange, record.summary.routingKey) || !hasRoom()) return;
    if (!mayView(user, name)) end();
    else if (mayReadMessage(user, name, record)) write(lineOf(record, seesEverything(user, name)));
  }

  function reportSkipped(): void {
    if (skipped > 0) write({ skipped });
    skipped = 0;
  }

  function leave(): void {
    isOpen = false;
    followers.delete(follow);
    sampler.demands.delete(follow);
    lifetime.signal.removeEventListener('abort', end);
  }

  function end(): void {
    leave();
    output.close();
  }

  return new ReadableStream<Uint8Array>(
    {
      start(controller) {
        output = controller;
        followers.add(follow);
        sampler.demands.set(follow, demand);
        lifetime.signal.addEventListener('abort', end);
      },
      pull: reportSkipped,
      cancel: leave,
    },
    { highWaterMark: MOST_BUFFERED_BYTES, size: (chunk) => chunk.length },
  );
}
