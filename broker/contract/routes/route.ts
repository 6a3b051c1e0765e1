import type { z, ZodType } from 'zod';
import type { Role } from '../roles.ts';

/** What a route answers with. `value` is never set: it only carries the type. */
interface Answer<Value> {
  format: 'json' | 'bytes';
  value?: Value;
}

export function json<Value>(): Answer<Value> {
  return { format: 'json' };
}

/** A file or a stream, which the handler returns as a `Response`. */
export const BYTES: Answer<Response> = { format: 'bytes' };

export interface RouteSpec {
  /** Every route needs a login with a management tag, and some need more. */
  role?: Role;
  query?: ZodType;
  /** With `file`, the handler reads the body itself. */
  body?: ZodType | 'file';
  /** A route without one answers with no body. */
  answer?: Answer<unknown>;
}

/** A key is a method and a path below `/api`. `WS` marks a WebSocket, whose `answer` is the type of each frame. */
export type RouteTable = Record<`${'GET' | 'PUT' | 'POST' | 'PATCH' | 'DELETE' | 'WS'} /${string}`, RouteSpec>;

export type AnswerOf<R> = R extends { answer: Answer<infer Value> } ? Value : undefined;
export type QueryOf<R> = R extends { query: ZodType } ? z.output<R['query']> : undefined;
export type BodyOf<R> = R extends { body: ZodType } ? z.output<R['body']> : undefined;

type ParamName<Key> = Key extends `${string}:${infer Name}/${infer Rest}`
  ? Name | ParamName<Rest>
  : Key extends `${string}:${infer Name}`
    ? Name
    : never;
export type ParamsOf<Key> = Record<ParamName<Key>, string | number>;

export function splitRoute(key: string): { method: string; path: string } {
  const [method = '', path = ''] = key.split(' ');
  return { method, path };
}
