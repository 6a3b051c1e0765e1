import { z } from 'zod';
import { ApiError, type RemoteLogin } from '../contract/index.ts';

const TIMEOUT_MS = 20_000;
/** RabbitMQ's largest page. */
const PAGE_SIZE = 500;
/** About 400,000 bindings, which RabbitMQ does not page. */
const MAX_ANSWER_BYTES = 64 * 2 ** 20;

/** RabbitMQ did not give what was asked. To the studio that is always a 502, since a 401 would log it out of Warren. */
export class RabbitError extends ApiError {
  /** What RabbitMQ answered; 0 when it did not. */
  readonly remoteStatus: number;

  constructor(remoteStatus: number, reason: string, options?: ErrorOptions) {
    super(502, reason, options);
    this.remoteStatus = remoteStatus;
  }
}

/** For `catch`: the given value in place of one kind of refusal. */
export function onStatus<T>(status: number, fallback: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof RabbitError && error.remoteStatus === status) return fallback;
    throw error;
  };
}

async function boundedText(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES) throw new Error(`its answer is over the limit of ${MAX_ANSWER_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** One RabbitMQ's management API. The login lives here, in memory, and is sent to this address alone. */
export class RabbitApi {
  readonly url: string;
  readonly login: RemoteLogin;

  constructor(url: string, login: RemoteLogin) {
    this.url = url;
    this.login = login;
  }

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    const text = await this.#request('GET', path);
    try {
      return schema.parse(JSON.parse(text));
    } catch (cause) {
      throw new RabbitError(200, `${this.url} does not answer as RabbitMQ's management API does. Check the address.`, {
        cause,
      });
    }
  }

  async put(path: string, body: object): Promise<void> {
    await this.#request('PUT', path, JSON.stringify(body));
  }

  /** A whole list, a page at a time, with only the fields that the schema reads. */
  async list<Item extends z.ZodObject>(path: string, item: Item): Promise<z.output<Item>[]> {
    // The lists that RabbitMQ does not page come whole, whatever is asked.
    const whole = z.array(item).transform((items) => ({ items, page_count: 1 }));
    const schema = z.union([z.object({ items: z.array(item), page_count: z.number() }), whole]);
    const query = `columns=${Object.keys(item.shape).join(',')}&page_size=${PAGE_SIZE}`;
    const pages = [await this.get(`${path}?${query}&page=1`, schema)];
    for (let page = 2; page <= (pages.at(-1)?.page_count ?? 0); page++) {
      // A list that shrinks meanwhile can lose its last page.
      pages.push(
        await this.get(`${path}?${query}&page=${page}`, schema).catch(onStatus(400, { items: [], page_count: 0 })),
      );
      if (pages.at(-1)?.items.length === 0) break;
    }
    return pages.flatMap(({ items }) => items);
  }

  async #request(method: string, path: string, body?: string): Promise<string> {
    const { username, password } = this.login;
    const authorization = `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
    let response: Response;
    let text: string;
    try {
      response = await fetch(`${this.url}/api/${path}`, {
        method,
        body,
        headers: { authorization, 'content-type': 'application/json' },
        redirect: 'manual',
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      text = await boundedText(response);
    } catch (error) {
      const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
      throw new RabbitError(0, `${this.url} does not answer: ${cause?.code ?? cause?.message ?? message}`, {
        cause: error,
      });
    }
    if (response.ok) return text;
    throw new RabbitError(response.status, this.#explain(response, path, text));
  }

  #explain({ status, headers }: Response, path: string, text: string): string {
    if (status < 400) {
      return `${this.url} redirects to ${headers.get('location') ?? 'another address'}. The login goes only to the address you gave, so give that one if you trust it.`;
    }
    const reason = /"reason":\s*"([^"]{1,200})"/.exec(text)?.[1] ?? `HTTP status ${status}`;
    if (status === 401)
      return `RabbitMQ refused the login '${this.login.username}' (${reason}). Check the password, and that the user has the management tag.`;
    return `${this.url}/api/${path.replace(/\?.*/, '')} answered: ${reason}`;
  }
}
