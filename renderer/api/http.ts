import { type ApiFailure, type Denial, type InputFault, type JsonFault, parseJson } from '#broker/contract';
import { t } from '../i18n/index.ts';
import { credentials } from './credentials.svelte.ts';

/** The message of a refused request is the host's own reason; `status` is 0 when it did not answer. */
export class HttpError extends Error {
  readonly status: number;
  readonly inputFault: InputFault | undefined;

  constructor(status: number, reason: string, options?: ErrorOptions & { inputFault?: InputFault }) {
    super(reason, options);
    this.status = status;
    this.inputFault = options?.inputFault;
  }
}

function denialText(denial: Denial): string {
  if (denial.needs !== 'permission') return t(`ui.denied.${denial.needs}`, denial);
  return t(`ui.denied.${denial.kind}`, { ...denial, name: denial.name || 'amq.default' });
}

export function jsonFaultText(fault: JsonFault): string {
  return t(`ui.notJson.${fault.code}`, fault);
}

/** Something between the studio and the host, such as a proxy, may answer in its place. */
function answerOf(text: string, status: number): unknown {
  try {
    return parseJson(text);
  } catch (cause) {
    throw new HttpError(status, t('ui.strangeAnswer', { status }), { cause });
  }
}

function refusal(response: Response, text: string): HttpError {
  const isPlain = response.headers.get('content-type')?.startsWith('text/plain');
  const failure = isPlain ? { reason: text } : answerOf(text, response.status);
  const { error, reason, problem, denial, forgotten, jsonFault, inputFault } = (failure ?? {}) as Partial<ApiFailure>;
  if (jsonFault) return new HttpError(response.status, jsonFaultText(jsonFault));
  if (problem) return new HttpError(response.status, t(`remote.problems.${problem.code}`, problem.facts));
  if (denial) return new HttpError(response.status, denialText(denial));
  if (forgotten) return new HttpError(response.status, t('ui.forgotten', { id: forgotten }));
  if (error === 'last_administrator') return new HttpError(response.status, t('manage.users.lastAdministrator'));
  return new HttpError(response.status, reason || t('ui.strangeAnswer', { status: response.status }), { inputFault });
}

function unreachable(cause: unknown): never {
  throw new HttpError(0, t('ui.unreachable'), { cause });
}

/** Sends one request as the logged-in user, and gives the answer as it begins. Throws `HttpError` unless it succeeds. */
export async function respond(method: string, url: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, {
    method,
    signal,
    // This also keeps the browser from showing its own login prompt.
    credentials: 'omit',
    headers: {
      'content-type': 'application/json',
      ...(credentials.token && { authorization: `Bearer ${credentials.token}` }),
    },
    body: body === undefined || body instanceof Blob ? body : JSON.stringify(body),
  }).catch(unreachable);
  if (!response.ok) throw refusal(response, await response.text().catch(unreachable));
  return response;
}

export async function request(...what: Parameters<typeof respond>): Promise<ArrayBuffer> {
  return (await respond(...what)).arrayBuffer().catch(unreachable);
}

/** Not every browser can iterate over a stream itself. */
export async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

export async function requestJson<T>(...what: Parameters<typeof request>): Promise<T> {
  const text = new TextDecoder().decode(await request(...what));
  return (text === '' ? undefined : answerOf(text, 200)) as T;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
