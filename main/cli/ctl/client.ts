import { apiPath, type ApiFailure } from '../../../broker/contract/management.ts';
import { CliError } from '../cli-error.ts';
import { EXIT_UNAVAILABLE, type FoundHost } from '../find-host.ts';

/** rabbitmqctl's exit codes, which are those of sysexits.h. */
export const EXIT = {
  usage: 64,
  data: 65,
  noUser: 67,
  unavailable: EXIT_UNAVAILABLE,
  software: 70,
  timeout: 75,
} as const;

/** The management API of the running host, with its refusals turned into messages and exit codes. */
export class ManagementClient {
  readonly #host: FoundHost;
  readonly #timeoutMs: number;

  constructor(host: FoundHost, timeoutMs: number) {
    this.#host = host;
    this.#timeoutMs = timeoutMs;
  }

  async get<T>(path: string): Promise<T> {
    return this.send<T>('GET', path);
  }

  /** Like `get`, but what does not exist is undefined. */
  async find<T>(...segments: string[]): Promise<T | undefined> {
    const { status, text } = await this.#request('GET', apiPath(...segments));
    return status === 404 ? undefined : (answerOf(status, text) as T);
  }

  /** A `body` of bytes goes as it is. */
  async send<T = void>(method: string, path: string, body?: object): Promise<T> {
    const { status, text } = await this.#request(method, path, body);
    return answerOf(status, text) as T;
  }

  async #request(method: string, path: string, body?: object): Promise<{ status: number; text: string }> {
    const { url, token } = this.#host;
    try {
      const response = await fetch(new URL(`/api/${path}`, url), {
        method,
        headers: { authorization: `Bearer ${token}` },
        body: body instanceof Uint8Array ? body : JSON.stringify(body),
        signal: AbortSignal.timeout(this.#timeoutMs),
      });
      return { status: response.status, text: await response.text() };
    } catch (error) {
      if ((error as Error).name === 'TimeoutError') {
        throw new CliError(
          `Warren did not answer within ${this.#timeoutMs / 1000} s. Raise --timeout to wait longer.`,
          EXIT.timeout,
        );
      }
      throw new CliError(`Warren does not answer at ${url}. Is it still running?`, EXIT.unavailable);
    }
  }
}

function answerOf(status: number, text: string): unknown {
  const answer: unknown = text === '' ? undefined : JSON.parse(text);
  if (status < 300) return answer;
  const reason = (answer as ApiFailure | undefined)?.reason ?? `HTTP status ${status}`;
  throw new CliError(reason, status === 400 ? EXIT.data : EXIT.software);
}
