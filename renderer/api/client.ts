import { type AnswerOf, type Page, type ParamsOf, type QueryOf, type ROUTES, splitRoute } from '#broker/contract';
import type { COURSE_ROUTES } from '#tutorials/contract';
import type { z, ZodType } from 'zod';
import { t } from '../i18n/index.ts';
import { HttpError, request, requestJson, respond } from './http.ts';
import { type Query, withQuery } from './router.ts';

type Table = typeof ROUTES & typeof COURSE_ROUTES;
type Key = keyof Table;
type KeyOfBytes = { [K in Key]: AnswerOf<Table[K]> extends Response ? K : never }[Key];
type KeyOfJson = Exclude<Key, KeyOfBytes | `WS ${string}`>;

type Body<Spec> = Spec extends { body: ZodType }
  ? { body: z.input<Spec['body']> }
  : Spec extends { body: 'file' }
    ? { body: Blob }
    : unknown;
/** The path's parameters by their names, beside whatever else the route takes. */
type Input<K extends Key> = ParamsOf<K> & Body<Table[K]> & { query?: Partial<QueryOf<Table[K]>>; signal?: AbortSignal };
type OptionalIfEmpty<Argument> = object extends Argument ? [Argument?] : [Argument];

/** A URL that knows what it answers with, for a component that is told what to show. Only `urlOf` makes one. */
export type Url<Answer> = string & { readonly answer: Answer };

function fill(key: Key, params: object = {}): string {
  const path = splitRoute(key).path.replace(/:(\w+)/g, (_, param: string) => {
    const name = String((params as Record<string, string | number>)[param]);
    // Browsers resolve these away even when they are escaped, which would aim the request at another object.
    if (['', '.', '..'].includes(name)) throw new HttpError(400, t('ui.dotName', { name }));
    return encodeURIComponent(name);
  });
  return `/api${path}`;
}

function argumentsOf(key: Key, input: unknown = {}): Parameters<typeof request> {
  const { query, body, signal, ...params } = input as { query?: Query; body?: unknown; signal?: AbortSignal };
  return [splitRoute(key).method, withQuery(fill(key, params), query), body, signal];
}

/** Calls a route of the table: `api('POST /warren/faults/:vhost/restart', { vhost, body: { mode } })`. */
export async function api<K extends KeyOfJson>(
  key: K,
  ...[input]: OptionalIfEmpty<Input<K>>
): Promise<AnswerOf<Table[K]>> {
  return requestJson(...argumentsOf(key, input));
}

export async function download<K extends KeyOfBytes>(
  key: K,
  ...[input]: OptionalIfEmpty<Input<K>>
): Promise<ArrayBuffer> {
  return request(...argumentsOf(key, input));
}

/** It is for an answer that is too long in coming, or too large, for `download`. */
export async function openStream<K extends KeyOfBytes>(
  key: K,
  ...[input]: OptionalIfEmpty<Input<K>>
): Promise<Response> {
  return respond(...argumentsOf(key, input));
}

export function urlOf<K extends Extract<Key, `${'GET' | 'WS'} ${string}`>>(
  key: K,
  ...[params]: OptionalIfEmpty<ParamsOf<K>>
): Url<AnswerOf<Table[K]>> {
  return fill(key, params) as Url<AnswerOf<Table[K]>>;
}

export function load<Answer>(url: Url<Answer>, query?: Query): Promise<Answer> {
  return requestJson('GET', withQuery(url, query));
}

/** Loads a list of the management API with only the fields that are named. */
export function loadColumns<Row, Name extends keyof Row & string>(
  url: Url<Row[]>,
  columns: Name[],
): Promise<Pick<Row, Name>[]> {
  return load(url, { columns: columns.join() });
}

/** Given a page, a list of the management API answers with the counts as well. */
export function loadPage<Row>(url: Url<Row[]>, query: Query & { page: number }): Promise<Page<Row>> {
  return requestJson('GET', withQuery(url, query));
}
