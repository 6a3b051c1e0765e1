import { json } from 'node:stream/consumers';
import { describeMissing, type MessagePage, type MessageRow } from '#broker/contract';
import { printable, printableJson } from '../printable.ts';
import { describeStart, openRoute } from '../trace-follow.ts';

const FILTERS = ['field', 'key', 'exchange', 'queue', 'fate', 'limit'] as const;

export type SearchOptions = Partial<Record<(typeof FILTERS)[number] | 'dataDir', string>> & {
  vhost: string;
  attached?: boolean;
  json?: boolean;
};

function describe(row: MessageRow): string {
  const ends = row.copies.map(({ queue, fate }) => `${queue} (${fate})`).join(', ') || `(${row.fate})`;
  return printable(`${describeStart(row)} → ${ends}  ${row.size} B  ${row.preview ?? '(binary)'}`);
}

/** Prints the oldest first. As with `grep`, the exit status is 1 if nothing is found, and all but messages goes to stderr. */
export async function printFound(text: string | undefined, options: SearchOptions): Promise<void> {
  const query = new URLSearchParams(text === undefined ? {} : { text });
  for (const name of FILTERS) if (options[name] !== undefined) query.set(name, options[name]);
  const path = `${options.attached ? 'remote/' : ''}messages/${encodeURIComponent(options.vhost)}`;
  const page = (await json(await openRoute(`${path}?${query.toString()}`, options))) as MessagePage;
  for (const row of page.messages.toReversed())
    console.log(
      options.json ? printableJson(await json(await openRoute(`${path}/${row.id}`, options))) : describe(row),
    );
  if (page.total > page.messages.length)
    console.error(`These are the latest ${page.messages.length} of ${page.total}.`);
  if (page.total === 0) console.error('No message matches.');
  const whyUntraced = options.attached
    ? "of the firehose's copies passed over, such as deliveries of dead letters"
    : undefined;
  for (const sentence of describeMissing(page, whyUntraced)) console.error(sentence);
  if (page.total === 0) process.exitCode = 1;
}
