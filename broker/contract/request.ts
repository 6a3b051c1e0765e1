import type { z, ZodType } from 'zod';
import { describeJsonFault, type JsonFault, jsonFaultOf, parseJson } from '../fields/json/index.ts';
import { describeIssue, requirementOf } from './input-problems.ts';
import type { Denial } from './denial.ts';
import type { RemoteProblem } from './words/remote.ts';

type FailureStatus = 400 | 401 | 403 | 404 | 405 | 409 | 412 | 413 | 502 | 503;

/** Any HTTP route may throw it. One handler turns it into RabbitMQ's `{ error, reason }` body. */
export class ApiError extends Error {
  readonly status: FailureStatus;
  /** The studio puts the reason into the user's language from this code. */
  readonly problem: RemoteProblem | undefined;
  readonly denial: Denial | undefined;
  readonly jsonFault: JsonFault | undefined;

  constructor(
    status: FailureStatus,
    reason: string,
    options?: ErrorOptions & { problem?: RemoteProblem; denial?: Denial; jsonFault?: JsonFault },
  ) {
    super(reason, options);
    this.status = status;
    this.problem = options?.problem;
    this.denial = options?.denial;
    this.jsonFault = options?.jsonFault;
  }
}

/** Checks outside data against a schema, and says what is wrong with the first field that is. */
export function parseInput<T>(schema: ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input, { error: requirementOf });
  if (result.success) return result.data;
  throw new ApiError(400, describeIssue(result.error.issues[0] as z.core.$ZodIssue, input));
}

/** Reads a JSON body whatever its content type, since `curl -d` sends another. An empty body is `{}`. */
export async function parseBody<T>(request: { text(): Promise<string> }, schema: ZodType<T>): Promise<T> {
  const text = await request.text();
  let input: unknown;
  try {
    input = text.trim() === '' ? {} : parseJson(text);
  } catch (cause) {
    throw new ApiError(400, `the body is ${describeJsonFault(jsonFaultOf(text))}`, { cause });
  }
  return parseInput(schema, input);
}
