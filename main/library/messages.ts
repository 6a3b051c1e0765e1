import type { Inspected, Inspection } from '#broker';
import { describeMissing } from '#broker/contract';
import type { Message, MessageFilter, MessageList } from './public.d.ts';

const MOST_LISTED = 10;
const DEFAULT_TIMEOUT_MS = 3000;
const SHOWN_CHARACTERS = 120;

function messageOf({ decoded: { value, formats, problem }, ...story }: Inspected['stories'][number]): Message {
  const decoded = value === undefined ? Buffer.from(story.body.data, story.body.encoding) : value;
  return { ...story, decoded, formats, ...(problem && { problem }) };
}

export async function listMessages(inspection: Inspection, filter: MessageFilter = {}): Promise<MessageList> {
  const { stories, missing } = await inspection.messages(filter);
  // They are not enumerable, so that the list still equals a plain array in an assertion.
  const counts = Object.fromEntries(Object.entries(missing).map(([name, value]) => [name, { value: value as number }]));
  return Object.defineProperties(stories.map(messageOf), counts) as MessageList;
}

function describeArrival({
  id,
  exchange,
  routingKey,
  copies,
  fate,
  decoded,
  size,
}: Inspected['stories'][number]): string {
  const ends = copies.map((copy) => `${copy.fate} in ${JSON.stringify(copy.queue)}`).join(', ') || fate;
  const body = decoded.value === undefined ? `${size} bytes` : JSON.stringify(decoded.value).slice(0, SHOWN_CHARACTERS);
  return `  #${id} to ${JSON.stringify(exchange)} with key ${JSON.stringify(routingKey)}, ${ends}: ${body}`;
}

export async function waitForMessage(
  inspection: Inspection,
  filter: MessageFilter = {},
  { timeoutMs = DEFAULT_TIMEOUT_MS, ...others } = {},
): Promise<Message> {
  const [unknown] = Object.keys(others);
  if (unknown) throw new TypeError(`waitFor has no option '${unknown}'. It takes timeoutMs.`);
  if (!(timeoutMs >= 0)) throw new RangeError(`timeoutMs must be a number of 0 or more, and is ${timeoutMs}`);
  const { stories, missing } = await inspection.firstMatch(filter, timeoutMs);
  if (stories[0]) return messageOf(stories[0]);
  const failure = `No message matched ${JSON.stringify(filter)}`;
  if (inspection.hasEnded) throw new Error(`${failure} before the broker stopped.`);
  const arrivals = (await inspection.messages({ limit: MOST_LISTED })).stories.map(describeArrival);
  const heading = arrivals.length === MOST_LISTED ? `The latest ${MOST_LISTED} that did arrive:` : 'What did arrive:';
  const lines = [...(arrivals.length > 0 ? [heading, ...arrivals] : []), ...describeMissing(missing)];
  throw new Error(`${failure} within ${timeoutMs} ms. ${lines.join('\n') || 'Nothing was published.'}`);
}
