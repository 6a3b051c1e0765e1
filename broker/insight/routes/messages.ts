import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Context } from 'hono';
import { ApiError, exchangeOfAlias, type Flow, type MessageRow } from '../../contract/index.ts';
import { type ApiEnv, mapInSlices, type User } from '../../core/index.ts';
import { mayReadMessage, seesEverything } from '../access.ts';
import { mayBePacked, withPreview } from '../bodies/packed.ts';
import type { MessageRecord } from '../history/record.ts';
import { republish } from '../history/republish.ts';
import { findMessages, pageOf } from '../history/search.ts';
import { traceStream } from '../history/trace-stream.ts';
import type { Parts } from '../parts.ts';
import type { Scope } from '../scope.ts';
import { type Routes, scopeIn } from './lookup.ts';

const JSON_LINES = { 'content-type': 'application/x-ndjson', 'transfer-encoding': 'chunked' };
const EXPORTED_AT_ONCE = 64 * 1024;

function withExchangeName<Query extends { exchange?: string }>(query: Query): Query {
  return { ...query, exchange: query.exchange && exchangeOfAlias(query.exchange) };
}

export function recordIn(c: Context<ApiEnv>, { history, vhost }: Scope, id = c.req.param('id') ?? ''): MessageRecord {
  const record = history.records.get(Number(id));
  if (!record)
    throw new ApiError(
      404,
      `message ${id} is not in the history, which keeps only the most recent since Warren started`,
      { forgotten: id },
    );
  if (!mayReadMessage(c.var.user, vhost.name, record))
    throw new ApiError(403, `user '${c.var.user.name}' may not read message ${id}`);
  return record;
}

export function flowOf({ history, vhost, counts }: Scope, user: User, { id: memberId }: MessageRecord): Flow {
  const seesAll = seesEverything(user, vhost.name);
  history.flows.countUntraced(counts.untraced);
  return history.flows.flowOf(memberId, (id) => {
    const record = history.records.get(id);
    return record && (seesAll || mayReadMessage(user, vhost.name, record)) ? record.story(seesAll) : undefined;
  });
}

/** It gives nothing for a message that has gone meanwhile. */
async function rowsOf(scope: Scope, ids: Iterable<number>): Promise<MessageRow[]> {
  const records = (): MessageRecord[] => [...ids].flatMap((id) => scope.history.records.get(id) ?? []);
  const bodies = records().some(({ message }) => mayBePacked(message)) ? await scope.bodies.load() : undefined;
  const rows = await mapInSlices(ids, (id) => {
    const record = scope.history.records.get(id);
    return record ? withPreview(record.row(), record.message, bodies) : [];
  });
  return rows.flat();
}

async function* exportLines({ history }: Scope, ids: Iterable<number>, showsBcc: boolean): AsyncGenerator<Buffer> {
  let lines = '';
  for (const id of ids) {
    const record = history.records.get(id);
    if (record) lines += `${JSON.stringify(record.story(showsBcc))}\n`;
    if (lines.length < EXPORTED_AT_ONCE) continue;
    yield Buffer.from(lines);
    lines = '';
    await nextTurn();
  }
  if (lines !== '') yield Buffer.from(lines);
}

export function addMessageRoutes(routes: Routes, parts: Parts): void {
  routes
    .on('GET /warren/messages/:vhost', async (c, { query }) => {
      const scope = scopeIn(c, parts);
      const found = await findMessages(scope, c.var.user, query);
      const { ids, ...page } = pageOf(found.ids, query);
      const messages = await rowsOf(scope, ids);
      await parts.scopes.traceIds.saved();
      return { messages, ...page, ...found.missing };
    })
    .on('GET /warren/messages/:vhost/export', async (c, { query }) => {
      const scope = scopeIn(c, parts);
      const { ids, missing } = await findMessages(scope, c.var.user, query);
      const lines = exportLines(scope, ids.reverse(), seesEverything(c.var.user, scope.vhost.name));
      const headers = { ...JSON_LINES, 'warren-missing': JSON.stringify(missing) };
      return new Response(Readable.toWeb(Readable.from(lines)), { headers });
    })
    .on('GET /warren/messages/:vhost/:id', async (c) => {
      const bodies = await parts.scopes.bodies.load();
      const scope = scopeIn(c, parts);
      const record = recordIn(c, scope);
      const detail = record.detail(scope.vhost, seesEverything(c.var.user, scope.vhost.name));
      return { ...detail, decoded: bodies.ofMessage(record.message, detail.size) };
    })
    .on('GET /warren/flows/:vhost/:id', (c) => {
      const scope = scopeIn(c, parts);
      return flowOf(scope, c.var.user, recordIn(c, scope));
    })
    .on('POST /warren/messages/:vhost/:id/republish', async (c, { body: edits }) => {
      const scope = scopeIn(c, parts);
      return await republish(scope.vhost, c.var.user, recordIn(c, scope), edits);
    })
    .on('GET /warren/trace/:vhost', async (c, { query }) => {
      const bodies = await parts.scopes.bodies.load();
      return new Response(traceStream(scopeIn(c, parts), c.var.user, bodies, withExchangeName(query)), {
        headers: JSON_LINES,
      });
    });
}
