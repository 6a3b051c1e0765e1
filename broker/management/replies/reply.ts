import { ApiError, ownEntry, type Page, rabbitJson, type Reply } from '../../contract/index.ts';
import { type Broker, Pattern, mapInSlices } from '../../core/index.ts';
import { type Columns, keepColumns, parseColumns } from './columns.ts';
import { NamedError } from './errors.ts';
import type { SampleRange } from '../statistics/history.ts';
import { compareKeys, sortKey } from './order.ts';
import { jsonArray, jsonResponse } from './json.ts';
import type { Call } from '../services.ts';

const DEFAULT_PAGE_SIZE = 100;
const MAX_PAGE_SIZE = 500;
/** Each sample of each figure of each row is an object in the answer. */
const MAX_SAMPLED_ROWS = 500;

/** It fixes the moment that an answer describes, and how much of the past it carries. */
export interface Asked {
  now: number;
  lengths?: SampleRange;
  messageRates?: SampleRange;
  dataRates?: SampleRange;
  /** It is false for a field that `columns` and `sort` leave out, so that it need not be worked out. */
  wants(field: string): boolean;
}

type View<Item, Row extends object = object> = (item: Item, asked: Asked) => Row;

function rangeOf(c: Call, prefix: string): SampleRange | undefined {
  const [age, step] = [c.req.query(`${prefix}_age`), c.req.query(`${prefix}_incr`)];
  if (age === undefined || step === undefined) return undefined;
  if (!/^\d+$/.test(age) || !/^0*[1-9]\d*$/.test(step))
    throw new ApiError(400, `${prefix}_age and ${prefix}_incr must be whole numbers of seconds`);
  return { ageMs: 1000 * Number(age), stepMs: 1000 * Number(step) };
}

function askedOf(c: Call, columns: Columns | null): Asked {
  return {
    now: Date.now(),
    lengths: rangeOf(c, 'lengths'),
    messageRates: rangeOf(c, 'msg_rates'),
    dataRates: rangeOf(c, 'data_rates'),
    wants: (field) => columns?.has(field) ?? true,
  };
}

export function replyOne<Item, Row extends object>(c: Call, item: Item, view: View<Item, Row>): Reply<Row> {
  const columns = parseColumns(c.req.query('columns'));
  const shown = keepColumns(view(item, askedOf(c, columns)), columns);
  return jsonResponse([Buffer.from(rabbitJson(shown))]);
}

async function filtered<Item>(c: Call, items: Item[], textOf: (item: Item) => string): Promise<Item[]> {
  const wanted = c.req.query('name');
  if (!wanted) return items;
  const texts = await mapInSlices(items, (item) => textOf(item).toLowerCase());
  const matching = c.req.query('use_regex') === 'true' ? new Pattern(`(?i)${wanted}`).filter(texts) : undefined;
  const lowered = wanted.toLowerCase();
  return items.filter((_, index) => matching?.has(texts[index] ?? '') ?? texts[index]?.includes(lowered));
}

async function sorted<Item>(c: Call, items: Item[], view: View<Item>): Promise<Item[]> {
  const path = c.req.query('sort')?.split('.');
  let order = items;
  if (path) {
    // A key needs no samples.
    const asked: Asked = { now: Date.now(), wants: (field) => field === path[0] };
    const keyed = await mapInSlices(items, (item) => ({
      item,
      key: sortKey(path.reduce<unknown>(ownEntry, view(item, asked))),
    }));
    order = keyed.sort((a, b) => compareKeys(a.key, b.key)).map(({ item }) => item);
  }
  return c.req.query('sort_reverse') === 'true' ? order.toReversed() : order;
}

function pageOf(c: Call): { page: number; size: number } | undefined {
  const { page, page_size: size = String(DEFAULT_PAGE_SIZE) } = c.req.query();
  if (page === undefined) return undefined;
  if (/^[1-9]\d*$/.test(page) && /^[1-9]\d*$/.test(size) && Number(size) <= MAX_PAGE_SIZE)
    return { page: Number(page), size: Number(size) };
  throw new NamedError(
    400,
    /^-?\d+$/.test(page) && /^-?\d+$/.test(size) ? 'invalid_pagination_parameters' : 'bad_request',
    `Invalid pagination parameters: page number ${page}, page size ${size}`,
  );
}

/**
 * It takes RabbitMQ's `sort`, `sort_reverse`, `columns` and paging. As there, `name` filters only a paged list; it
 * looks in what `textOf` gives. Only the rows that are sent are worked out in full.
 */
export async function replyList<Item, Row extends object>(
  c: Call,
  all: Item[],
  view: View<Item, Row>,
  textOf: (item: Item) => string,
): Promise<Reply<Row[]>> {
  const paging = pageOf(c);
  const columns = parseColumns(c.req.query('columns'));
  const asked = askedOf(c, columns);
  const items = await sorted(c, paging ? await filtered(c, all, textOf) : all, view);
  const rows = (shown: Item[]): Promise<Buffer[]> => {
    if (shown.length > MAX_SAMPLED_ROWS && (asked.lengths ?? asked.messageRates ?? asked.dataRates)) {
      throw new ApiError(400, `samples come for at most ${MAX_SAMPLED_ROWS} rows at a time: ask by pages`);
    }
    return jsonArray(shown, (item) => keepColumns(view(item, asked), columns));
  };
  if (!paging) return jsonResponse(await rows(items));

  const { page, size } = paging;
  const shown = items.slice((page - 1) * size, page * size);
  if (page > 1 && shown.length === 0) {
    throw new NamedError(
      400,
      'page_out_of_range',
      `Page out of range, page: ${page} page size: ${size}, len: ${items.length}`,
    );
  }
  const counts: Omit<Page<Item>, 'items'> = {
    filtered_count: items.length,
    item_count: shown.length,
    page,
    page_count: Math.ceil(items.length / size),
    page_size: size,
    total_count: all.length,
  };
  return jsonResponse([
    Buffer.from('{"items":'),
    ...(await rows(shown)),
    Buffer.from(`,${JSON.stringify(counts).slice(1)}`),
  ]);
}

export const nameOf = ({ name }: { name: string }): string => name;

/** The rows are already in the API's form, and the filter looks in all their text. */
export function replyRows<Row extends object>(c: Call, rows: Row[]): Promise<Reply<Row[]>> {
  const textOf = (row: object): string => ('name' in row ? String(row.name) : Object.values(row).join('\n'));
  return replyList(c, rows, (row) => row, textOf);
}

/** Answers a change once it is on disk: 201 if it made something, else 204. */
export async function replyDone(c: Call, broker: Broker, isNew = false): Promise<Response> {
  await broker.synced();
  return c.body(null, isNew ? 201 : 204);
}
