import type { z, ZodType } from 'zod';
import { describeJsonFault, type JsonFault, jsonFaultOf, parseJson } from '../fields/json/index.ts';
import { describeInputFault, type InputFault, inputFaultOf, requirementOf } from './input-problems.ts';
import type { Denial } from './denial.ts';
import type { RemoteProblem } from './words/remote.ts';

type FailureStatus = 400 | 401 | 403 | 404 | 405 | 409 | 412 | 413 | 502 | 503;

/** The studio words a failure from these. Only `problem`, of an attached RabbitMQ, is sent outside `/api/warren`. */
export interface FailureFacts {
  problem?: RemoteProblem;
  denial?: Denial;
  /** The message of this number is not in the history. */
  forgotten?: string;
  jsonFault?: JsonFault;
  inputFault?: InputFault;
}

/** Any HTTP route may throw it. One handler turns it into RabbitMQ's `{ error, reason }` body. */
export class ApiError extends Error {
  readonly status: FailureStatus;
  readonly facts: FailureFacts;

  constructor(status: FailureStatus, reason: string, options: ErrorOptions & FailureFacts = {}) {
    super(reason, options);
    this.status = status;
    this.facts = options;
  }
}

/** Checks outside data against a schema, and says what is wrong with the first field that is. */
export function parseInput<T>(schema: ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input, { error: requirementOf });
  if (result.success) return result.data;
  const inputFault = inputFaultOf(result.error.issues[0] as z.core.$ZodIssue, input);
  throw new ApiError(400, describeInputFault(inputFault), { inputFault });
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
