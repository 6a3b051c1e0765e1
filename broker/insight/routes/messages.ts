import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Context } from 'hono';
import { ApiError, exchangeOfAlias, type Flow, type MessageQuery } from '../../contract/index.ts';
import type { ApiEnv, User } from '../../core/index.ts';
import { mayReadMessage, seesEverything } from '../access.ts';
import type { MessageRecord } from '../history/record.ts';
import { republish } from '../history/republish.ts';
import { type Found, search } from '../history/search.ts';
import { traceStream } from '../history/trace-stream.ts';
import type { Parts } from '../parts.ts';
import type { Scope } from '../scope.ts';
import { type Routes, scopeIn } from './lookup.ts';

const JSON_LINES = { 'content-type': 'application/x-ndjson', 'transfer-encoding': 'chunked' };

function withExchangeName<Query extends { exchange?: string }>(query: Query): Query {
  return { ...query, exchange: query.exchange && exchangeOfAlias(query.exchange) };
}

function found({ history, vhost }: Scope, user: User, query: MessageQuery): Found {
  const all = [...history.records.values()];
  const readable = seesEverything(user, vhost.name)
    ? all
    : all.filter((record) => mayReadMessage(user, vhost.name, record));
  return search(readable, withExchangeName(query));
}

export function recordIn(c: Context<ApiEnv>, { history, vhost }: Scope, id = c.req.param('id') ?? ''): MessageRecord {
  const record = history.records.get(Number(id));
  if (!record)
    throw new ApiError(
      404,
      `message ${id} is not in the history, which keeps only the most recent since Warren started`,
    );
  if (!mayReadMessage(c.var.user, vhost.name, record))
    throw new ApiError(403, `user '${c.var.user.name}' may not read message ${id}`);
  return record;
}

export function flowOf({ history, vhost, counts }: Scope, user: User, { summary }: MessageRecord): Flow {
  const seesAll = seesEverything(user, vhost.name);
  history.flows.countUntraced(counts.untraced);
  return history.flows.flowOf(summary.id, (id) => {
    const record = history.records.get(id);
    return record && (seesAll || mayReadMessage(user, vhost.name, record)) ? record.story(seesAll) : undefined;
  });
}

async function* exportLines(records: MessageRecord[], showsBcc: boolean): AsyncGenerator<Buffer> {
  for (const record of records) {
    yield Buffer.from(`${JSON.stringify(record.story(showsBcc))}\n`);
    await nextTurn();
  }
}

export function addMessageRoutes(routes: Routes, parts: Parts): void {
  routes
    .on('GET /warren/messages/:vhost', async (c, { query: { before = Infinity, limit, ...query } }) => {
      const scope = scopeIn(c, parts);
      const { records, partlySearched } = found(scope, c.var.user, query);
      const older = records.filter(({ summary }) => summary.id < before);
      const left = { untraced: scope.counts.untraced, forgotten: scope.history.forgotten, partlySearched };
      await parts.scopes.traceIds.saved();
      return {
        messages: older.slice(0, limit).map((record) => record.row()),
        total: records.length,
        newer: records.length - older.length,
        ...left,
      };
    })
    .on('GET /warren/messages/:vhost/export', (c, { query }) => {
      const scope = scopeIn(c, parts);
      const records = found(scope, c.var.user, query).records.reverse();
      return new Response(
        Readable.toWeb(Readable.from(exportLines(records, seesEverything(c.var.user, scope.vhost.name)))),
        { headers: JSON_LINES },
      );
    })
    .on('GET /warren/messages/:vhost/:id', (c) => {
      const scope = scopeIn(c, parts);
      return recordIn(c, scope).detail(scope.vhost, seesEverything(c.var.user, scope.vhost.name));
    })
    .on('GET /warren/flows/:vhost/:id', (c) => {
      const scope = scopeIn(c, parts);
      return flowOf(scope, c.var.user, recordIn(c, scope));
    })
    .on('POST /warren/messages/:vhost/:id/republish', async (c, { body: edits }) => {
      const scope = scopeIn(c, parts);
      return await republish(scope.vhost, c.var.user, recordIn(c, scope), edits);
    })
    .on(
      'GET /warren/trace/:vhost',
      (c, { query }) =>
        new Response(traceStream(scopeIn(c, parts), c.var.user, withExchangeName(query)), { headers: JSON_LINES }),
    );
}
