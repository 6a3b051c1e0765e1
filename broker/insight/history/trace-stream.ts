import type { TraceLine } from '../../contract/index.ts';
import type { Route, User } from '../../core/index.ts';
import { keyTest } from '../../routing/index.ts';
import { mayReadMessage, mayView, seesEverything } from '../access.ts';
import type { Bodies } from '../bodies/bodies.ts';
import { mayBePacked } from '../bodies/packed.ts';
import type { Scope } from '../scope.ts';
import { Bucket } from './bucket.ts';
import type { MessageRecord } from './record.ts';

/** With this much waiting for its reader, a stream only counts what it leaves out. */
const MOST_BUFFERED_BYTES = 8 * 2 ** 20;
/** A body is decoded while its publisher waits, so past this much time the lines go without. */
const DECODING_MS_PER_SECOND = 200;
const DECODING_MS_AT_ONCE = 50;

function lineOf(record: MessageRecord, showsBcc: boolean, bodies: Bodies | undefined): TraceLine {
  const { summary, at, route, message } = record;
  const decoded = mayBePacked(message) ? bodies?.ofMessage(message, summary.size) : undefined;
  return {
    message: { at, ...summary, outcome: route.outcome, queues: route.queues, ...record.content(showsBcc), decoded },
  };
}

/** Streams every matching publish from now on as JSON lines, beyond the sampling budget too. */
export function traceStream(
  scope: Scope,
  user: User,
  bodies: Bodies,
  query: { key: string; exchange?: string },
): ReadableStream<Uint8Array> {
  const { followers, sampler, lifetime } = scope;
  const fitsKey = keyTest(query.key);
  const fits = (exchange: string, key: string): boolean => (query.exchange ?? exchange) === exchange && fitsKey(key);
  let output: ReadableStreamDefaultController<Uint8Array>;
  const decodingMs = new Bucket(DECODING_MS_PER_SECOND, DECODING_MS_AT_ONCE);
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
    else if (mayReadMessage(user, name, record)) {
      const startedAt = performance.now();
      const mayDecode = decodingMs.take(0, startedAt);
      write(lineOf(record, seesEverything(user, name), mayDecode ? bodies : undefined));
      if (mayDecode) decodingMs.take(performance.now() - startedAt, startedAt);
    }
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
