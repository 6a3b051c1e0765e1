import type { ZodType } from 'zod';
import { parseJson } from '../fields/index.ts';
import type { RemoteProblem } from './words/remote.ts';

type FailureStatus = 400 | 401 | 403 | 404 | 405 | 409 | 413 | 502 | 503;

/** A refusal by any HTTP route. One handler turns it into RabbitMQ's `{ error, reason }` body. */
export class ApiError extends Error {
  readonly status: FailureStatus;
  /** The reason as a code, for the studio to put into the user's language. */
  readonly problem: RemoteProblem | undefined;

  constructor(status: FailureStatus, reason: string, options?: ErrorOptions & { problem?: RemoteProblem }) {
    super(reason, options);
    this.status = status;
    this.problem = options?.problem;
  }
}

/** Checks outside data against a schema, and names the first field that is wrong. */
export function parseInput<T>(schema: ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const place = issue?.path.length ? `${issue.path.map(String).join('.')}: ` : '';
  throw new ApiError(400, `${place}${issue?.message ?? 'invalid input'}`);
}

/** Reads a JSON body whatever its content type, since `curl -d` sends another. An empty body is `{}`. */
export async function parseBody<T>(request: { text(): Promise<string> }, schema: ZodType<T>): Promise<T> {
  const text = await request.text();
  let input: unknown;
  try {
    input = text.trim() === '' ? {} : parseJson(text);
  } catch (cause) {
    throw new ApiError(400, `the body is not JSON: ${(cause as Error).message}`, { cause });
  }
  return parseInput(schema, input);
}
