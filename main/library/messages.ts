import type { Inspection } from '#broker';
import type { MessageBody, MessageStory } from '#broker/contract';
import type { Message, MessageFilter, MessageList } from './public.d.ts';

const MOST_LISTED = 10;
const DEFAULT_TIMEOUT_MS = 3000;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

function decode({ encoding, data, truncated }: MessageBody): unknown {
  if (encoding === 'base64') return Buffer.from(data, encoding);
  try {
    return truncated ? data : JSON.parse(data);
  } catch {
    // Text that is not JSON stands for itself.
    return data;
  }
}

const withDecoded = (story: MessageStory): Message => ({ ...story, decoded: decode(story.body) });

export function listMessages(inspection: Inspection, filter: MessageFilter = {}): MessageList {
  const { untraced, forgotten } = inspection.missing;
  // They are not enumerable, so that the list still equals a plain array in an assertion.
  const missing = { untraced: { value: untraced }, forgotten: { value: forgotten } };
  return Object.defineProperties(inspection.messages(filter).map(withDecoded), missing) as MessageList;
}

function describeArrivals(inspection: Inspection): string {
  const lines = inspection
    .messages({ limit: MOST_LISTED })
    .map(({ id, exchange, routingKey, copies, fate, preview, size }) => {
      const ends = copies.map((copy) => `${copy.fate} in ${JSON.stringify(copy.queue)}`).join(', ') || fate;
      const body = preview === null ? `${size} bytes` : JSON.stringify(preview);
      return `  #${id} to ${JSON.stringify(exchange)} with key ${JSON.stringify(routingKey)}, ${ends}: ${body}`;
    });
  const { untraced, forgotten } = inspection.missing;
  const heading = lines.length === MOST_LISTED ? `The latest ${MOST_LISTED} that did arrive:` : 'What did arrive:';
  if (untraced + forgotten > 0)
    lines.push(
      `It may be among the ${untraced} that were only counted, or the ${forgotten} that have left the history.`,
    );
  return lines.length === 0 ? 'Nothing was published.' : [heading, ...lines].join('\n');
}

export async function waitForMessage(
  inspection: Inspection,
  filter: MessageFilter = {},
  { timeoutMs = DEFAULT_TIMEOUT_MS } = {},
): Promise<Message> {
  if (!(timeoutMs >= 0)) throw new RangeError(`timeoutMs must be a number of 0 or more, and is ${timeoutMs}`);
  const story = await inspection.firstMatch(filter, Math.min(timeoutMs, LONGEST_TIMEOUT_MS));
  if (story) return withDecoded(story);
  const when = inspection.hasEnded ? 'before the broker stopped' : `within ${timeoutMs} ms`;
  throw new Error(`No message matched ${JSON.stringify(filter)} ${when}. ${describeArrivals(inspection)}`);
}
