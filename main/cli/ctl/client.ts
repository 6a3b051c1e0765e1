import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { apiPath } from '../../../broker/contract/management/paths.ts';
import type { ApiFailure } from '../../../broker/contract/management/resources.ts';
import { parseJson } from '../../../broker/fields/json/index.ts';
import { CliError, EXIT } from '../cli-error.ts';
import type { FoundHost } from '../find-host.ts';

const EXIT_OF_STATUS = new Map<number, number>([
  [400, EXIT.data],
  [412, EXIT.data],
  [503, EXIT.unavailable],
]);

interface Reply {
  status: number;
  json: string;
}

/** It turns the refusals of the running host into messages and exit codes. */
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

  /** What does not exist is undefined. */
  async find<T>(...segments: string[]): Promise<T | undefined> {
    const reply = await this.#request('GET', apiPath(...segments));
    return reply.status === 404 ? undefined : (answerOf(reply) as T);
  }

  /** Resolves with whether there was anything to delete. */
  async deleteIfThere(...segments: string[]): Promise<boolean> {
    if (!(await this.find(...segments))) return false;
    await this.send('DELETE', apiPath(...segments));
    return true;
  }

  /** A `body` of bytes goes as it is. */
  async send<T = void>(method: string, path: string, body?: object): Promise<T> {
    return answerOf(await this.#request(method, path, body)) as T;
  }

  async #request(method: string, path: string, body?: object): Promise<Reply> {
    const { url, token } = this.#host;
    const signal = AbortSignal.timeout(this.#timeoutMs);
    try {
      // Loading fetch would take longer than all the rest of a command.
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        request(`${url}/api/${path}`, { method, signal, headers: { authorization: `Bearer ${token}` } }, resolve)
          .on('error', reject)
          .end(body instanceof Uint8Array ? body : JSON.stringify(body));
      });
      return { status: response.statusCode ?? 0, json: await text(response) };
    } catch {
      if (signal.aborted) {
        throw new CliError(
          `Warren did not answer within ${this.#timeoutMs / 1000} s. Raise --timeout to wait longer.`,
          EXIT.timeout,
        );
      }
      throw new CliError(`Warren does not answer at ${url}. Is it still running?`, EXIT.unavailable);
    }
  }
}

function answerOf({ status, json }: Reply): unknown {
  const answer = json === '' ? undefined : parseJson(json);
  if (status < 300) return answer;
  const reason = (answer as ApiFailure | undefined)?.reason ?? `HTTP status ${status}`;
  throw new CliError(reason, EXIT_OF_STATUS.get(status) ?? EXIT.software);
}
