import { exchangeOfAlias, type MessageQuery, type MissingMessages } from '../../contract/index.ts';
import { inSlices, type Steps, type User } from '../../core/index.ts';
import { ByteWriter } from '../../fields/index.ts';
import { mayReadMessage, seesEverything } from '../access.ts';
import type { Scope } from '../scope.ts';
import { type ContentQuery, ContentSearch, VERDICT } from './content-search.ts';
import { MessageRecord } from './record.ts';

/** What is left by then is counted, and the same search goes on with it when it is asked for again. */
export const LONGEST_SEARCH_MS = 5000;
const MOST_REMEMBERED = 4;

export interface Found {
  /** The newest comes first. */
  ids: Uint32Array;
  missing: MissingMessages;
}

const remembered = new WeakMap<Scope, Map<string, ContentSearch>>();

function contentSearch(scope: Scope, { key, text, field }: ContentQuery): ContentSearch | undefined {
  if (key === undefined && !text?.trim() && field === undefined) return undefined;
  const { bodies } = scope;
  const searches = remembered.get(scope) ?? new Map<string, ContentSearch>();
  const name = JSON.stringify([key, text, field, bodies.loaded?.version ?? 0]);
  const search = searches.get(name) ?? new ContentSearch({ key, text, field }, bodies);
  searches.delete(name);
  const [oldest = ''] = searches.set(name, search).keys();
  if (searches.size > MOST_REMEMBERED) searches.delete(oldest);
  remembered.set(scope, searches);
  return search;
}

/** Tests what may change of a message, and who may see it. It gives nothing if every message fits. */
function courseTest(
  { vhost }: Scope,
  user: User | undefined,
  query: MessageQuery,
): ((record: MessageRecord) => boolean) | undefined {
  const { queue, fate } = query;
  const exchange = query.exchange && exchangeOfAlias(query.exchange);
  const reader = user && !seesEverything(user, vhost.name) ? user : undefined;
  if ((queue ?? fate ?? exchange ?? reader) === undefined) return undefined;
  return (record) => {
    const { copies, legs } = record.course;
    const hasCopy = (): boolean =>
      copies.some(
        (copy) => (queue ?? copy.queue) === copy.queue && (!fate || copy.fate === fate || copy.death === fate),
      );
    return (
      ((queue ?? fate) === undefined || hasCopy() || (queue === undefined && record.fate === fate)) &&
      (exchange === undefined || legs.some(({ way }) => way.view.hops.some((hop) => hop.exchange === exchange))) &&
      (!reader || mayReadMessage(reader, vhost.name, record))
    );
  };
}

function* searchAll(
  scope: Scope,
  content: ContentSearch | undefined,
  fits: ((record: MessageRecord) => boolean) | undefined,
): Steps<Found> {
  const { history } = scope;
  const deadline = performance.now() + LONGEST_SEARCH_MS;
  const mayGoOn = (): boolean => performance.now() < deadline;
  const room = new ByteWriter();
  const ids: number[] = [];
  const left = { partlySearched: 0, unsearched: 0 };
  for (const { segment } of [...history.runs.values()].reverse()) {
    // What comes while the search gives way is newer than the question.
    const { rows } = segment;
    const digest =
      content && (yield* content.search(segment, room, () => mayGoOn() && history.runs.has(segment.number)));
    if (digest) history.keepDigest(segment, digest);
    const verdicts = content?.verdictsOf(segment);
    for (let row = 0; row < rows; row++) {
      const id = segment.idOf(row);
      const verdict = verdicts ? (verdicts[row] ?? VERDICT.unsearched) : VERDICT.yes;
      if (id === 0 || verdict === VERDICT.no || (fits && !fits(new MessageRecord(id, segment, row, history)))) continue;
      if (verdict === VERDICT.yes) ids.push(id);
      else left[verdict === VERDICT.unsearched ? 'unsearched' : 'partlySearched']++;
    }
    yield;
  }
  return {
    ids: Uint32Array.from(ids).sort().reverse(),
    missing: { untraced: scope.untraced, forgotten: history.forgotten, ...left },
  };
}

/** Takes the page that a query asks for from all the ids that it found. */
export function pageOf(
  all: Uint32Array,
  { before = Infinity, limit = Infinity }: MessageQuery,
): { ids: Uint32Array; total: number; newer: number } {
  const firstOlder = all.findIndex((id) => id < before);
  const newer = firstOlder < 0 ? all.length : firstOlder;
  return { ids: all.subarray(newer, newer + limit), total: all.length, newer };
}

/** Searches a vhost's history in slices, as far as the user may see it. With no user, all of it is searched. */
export async function findMessages(scope: Scope, user: User | undefined, query: MessageQuery): Promise<Found> {
  const search = (): Promise<Found> =>
    inSlices(searchAll(scope, contentSearch(scope, query), courseTest(scope, user, query)));
  const hadDecoders = scope.bodies.loaded !== undefined;
  const found = await search();
  if (hadDecoders || found.missing.unsearched === 0) return found;
  await scope.bodies.load();
  return search();
}
