import type { QueueSettings } from './queue-settings.ts';
import type { Queue } from './queue.ts';
import { Stream } from './stream.ts';

/** No more of a queue is read to tell what a limit in bytes trims. It may come from disk, while every client waits. */
const MOST_READ = { messages: 20_000, bytes: 16 * 2 ** 20 };

export function overflowOf(queue: Queue, settings: QueueSettings): { count: number; isEstimate?: boolean } {
  if (queue instanceof Stream) return { count: queue.beyondRetention(settings) };
  if (settings.overflow !== 'drop-head') return { count: 0 };
  const byLength = Math.max(0, queue.ready - settings.maxLength);
  const excessBytes = queue.readyBytes - settings.maxBytes;
  if (excessBytes <= 0) return { count: byLength };
  let [count, bytes] = [0, 0];
  for (const { message } of queue.browse(0)) {
    count++;
    bytes += message.bodySize;
    if (bytes >= excessBytes || count >= MOST_READ.messages || bytes >= MOST_READ.bytes) break;
  }
  if (bytes >= excessBytes) return { count: Math.max(byLength, count) };
  const more = Math.ceil(((excessBytes - bytes) / (queue.readyBytes - bytes)) * (queue.ready - count));
  return { count: Math.max(byLength, count + more), isEstimate: true };
}
