import type { ErrorHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { ApiError, type ApiFailure, type Denial } from '../../contract/index.ts';
import type { Log } from '../../core/index.ts';
import { type Reason, Refusal } from '../../fields/index.ts';

/** RabbitMQ spells the `error` field of some refusals in a way of its own. */
export class NamedError extends ApiError {
  readonly error: string;

  constructor(status: ApiError['status'], error: string, reason: string) {
    super(status, reason);
    this.error = error;
  }
}

export function notFound(): ApiError {
  return new NamedError(404, 'Object Not Found', 'Not Found');
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw notFound();
  return value;
}

const ERROR_NAMES: Partial<Record<number, string>> = {
  401: 'not_authorised',
  403: 'forbidden',
  404: 'not_found',
  405: 'method_not_allowed',
  409: 'conflict',
  412: 'precondition_failed',
  413: 'payload_too_large',
  502: 'bad_gateway',
  503: 'service_unavailable',
};

const STATUS_OF_REASON: Partial<Record<Reason, ContentfulStatusCode>> = {
  ACCESS_REFUSED: 401,
  NOT_FOUND: 404,
  INTERNAL_ERROR: 503,
};

function statusOf(error: Error): ContentfulStatusCode | undefined {
  if (error instanceof Refusal) return STATUS_OF_REASON[error.reason] ?? 400;
  return error instanceof ApiError || error instanceof HTTPException ? error.status : undefined;
}

function denialOf(error: unknown): Denial | undefined {
  if (error instanceof ApiError) return error.facts.denial ?? denialOf(error.cause);
  if (!(error instanceof Refusal)) return undefined;
  const { rule, kind, name = '', argument: right = '', value } = error.facts;
  if (rule === 'topic-permission') return { needs: rule, right, name, key: String(value) };
  return rule === 'permission' && (kind === 'queue' || kind === 'exchange')
    ? { needs: rule, right, kind, name }
    : undefined;
}

/** Answers whatever any route throws with RabbitMQ's `{ error, reason }`. Only what nobody foresaw is logged. */
export function errorHandler(log: Log): ErrorHandler {
  return (error, c) => {
    const status = statusOf(error);
    if (status === undefined) {
      log.error({ err: error, method: c.req.method }, 'An HTTP request failed');
      const reason = 'Warren failed to answer; its log has the cause';
      return c.json({ error: 'internal_server_error', reason } satisfies ApiFailure, 500);
    }
    const name = error instanceof NamedError ? error.error : (ERROR_NAMES[status] ?? 'bad_request');
    const { problem, forgotten, jsonFault, inputFault } = error instanceof ApiError ? error.facts : {};
    const own = c.req.path.startsWith('/api/warren/')
      ? { denial: denialOf(error), forgotten, jsonFault, inputFault }
      : {};
    return c.json({ error: name, reason: error.message, problem, ...own } satisfies ApiFailure, status);
  };
}
