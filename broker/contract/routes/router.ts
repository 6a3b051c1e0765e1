import type { Context, Hono } from 'hono';
import { parseBody, parseInput } from '../request.ts';
import { checkRole, type Tagged } from '../roles.ts';
import { type AnswerOf, type BodyOf, type QueryOf, type RouteSpec, splitRoute } from './route.ts';

/** A response that a handler has written itself. `answer` is never set: it lets the table check what is inside. */
export type Reply<Value> = Response & { answer?: Value };

interface Env {
  Variables: { user: Tagged };
}

type Awaitable<Value> = Value | Promise<Value>;
type Outcome<R> = R extends { answer: object }
  ? Awaitable<AnswerOf<R> | Reply<AnswerOf<R>>>
  : Awaitable<void> | Awaitable<Response>;
type PathOf<Key> = Key extends `${string} ${infer Path}` ? Path : never;

export interface Router<Table, E extends Env> {
  on<Key extends keyof Table & string>(
    keys: Key | readonly Key[],
    handler: (
      c: Context<E, PathOf<Key>>,
      input: { query: QueryOf<Table[Key]>; body: BodyOf<Table[Key]> },
    ) => Outcome<Table[Key]>,
  ): this;
}

/**
 * Serves routes of `table` on `app`, which is to be mounted at `/api`. The role, the query and the body are checked in
 * that order before a handler runs. What it returns is sent as JSON, or as 204 if it is nothing.
 */
export function router<Table extends Record<keyof Table, RouteSpec>, E extends Env>(
  app: Hono<E>,
  table: Table,
): Router<Table, E> {
  return {
    on(keys, handler) {
      for (const key of typeof keys === 'string' ? [keys] : keys) {
        const { method, path } = splitRoute(key);
        const { role, query, body }: RouteSpec = table[key];
        app.on(method, path, async (c: Context<E, string>) => {
          if (role) checkRole(c.var.user, role);
          const input = {
            query: query && parseInput(query, c.req.query()),
            body: typeof body === 'object' ? await parseBody(c.req, body) : undefined,
          };
          const answer: unknown = await handler(c, input as Parameters<typeof handler>[1]);
          if (answer instanceof Response) return answer;
          return answer === undefined ? c.body(null, 204) : c.json(answer);
        });
      }
      return this;
    },
  };
}
