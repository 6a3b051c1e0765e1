import { z } from 'zod';
import { parseJson, type RemoteLogin } from '../contract/index.ts';
import type { Log } from '../core/index.ts';
import { networkProblem, onStatus, RemoteError } from './failures.ts';

const TIMEOUT_MS = 20_000;
/** RabbitMQ allows no larger page. */
const PAGE_SIZE = 500;
/** This holds about 400,000 bindings, which RabbitMQ does not page. */
const MAX_ANSWER_MEBIBYTES = 64;

const columnsOf = (item: z.ZodObject): string => `columns=${Object.keys(item.shape).join(',')}`;

/** Calls one RabbitMQ's management API. The login lives here, in memory, and is sent to this address alone. */
export class RabbitApi {
  readonly url: string;
  readonly login: RemoteLogin;
  readonly #log: Log;

  constructor(url: string, login: RemoteLogin, log: Log) {
    this.url = url;
    this.login = login;
    this.#log = log;
  }

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    const text = await this.#request('GET', path);
    try {
      return schema.parse(parseJson(text));
    } catch (cause) {
      throw new RemoteError('not-management-api', { address: this.url }, { cause });
    }
  }

  async put(path: string, body: object): Promise<void> {
    await this.#request('PUT', path, JSON.stringify(body));
  }

  /** Reads a list in one request, with only the fields that the schema reads. */
  list<Item extends z.ZodObject>(path: string, item: Item): Promise<z.output<Item>[]> {
    return this.get(`${path}?${columnsOf(item)}`, z.array(item));
  }

  /** Reads a list a page at a time. Not every list allows it: 4.2 answers 500 when asked for a page of vhosts. */
  async pages<Item extends z.ZodObject>(path: string, item: Item): Promise<z.output<Item>[]> {
    // Older releases page fewer lists, and send the others whole whatever is asked.
    const whole = z.array(item).transform((items) => ({ items, page_count: 1 }));
    const schema = z.union([z.object({ items: z.array(item), page_count: z.number() }), whole]);
    const query = `${columnsOf(item)}&page_size=${PAGE_SIZE}`;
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
      text = await this.#boundedText(response);
    } catch (cause) {
      if (cause instanceof RemoteError) throw cause;
      const code = networkProblem(cause);
      if (!code) this.#log.warn({ err: cause }, `${this.url} could not be reached`);
      throw new RemoteError(code ?? 'unreachable', { address: this.url }, { cause });
    }
    if (response.ok) return text;
    throw this.#refusal(response, `/api/${path.replace(/\?.*/, '')}`, text);
  }

  async #boundedText(response: Response): Promise<string> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > MAX_ANSWER_MEBIBYTES * 2 ** 20)
        throw new RemoteError('too-large', { address: this.url, mebibytes: MAX_ANSWER_MEBIBYTES });
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString();
  }

  #refusal({ status, headers }: Response, path: string, text: string): RemoteError {
    const facts = { address: this.url, user: this.login.username, path, status };
    const options = { remoteStatus: status };
    if (status < 400)
      return new RemoteError('redirect', { ...facts, location: headers.get('location') ?? '?' }, options);
    // Every RabbitMQ has this path, for everyone who can log in.
    if (path === '/api/whoami' && status !== 401 && status < 500)
      return new RemoteError('not-management-api', facts, options);
    if (status !== 401) return new RemoteError('request-failed', facts, options);
    // RabbitMQ answers 401 for all of these, and only its words tell them apart.
    if (text.includes('Not management user')) return new RemoteError('login-without-tag', facts, options);
    if (text.includes('only log in via localhost')) return new RemoteError('login-local-only', facts, options);
    const isLoggedIn = /Not (administrator|monitor) user|not authorised to access/.test(text);
    return new RemoteError(isLoggedIn ? 'not-allowed' : 'login-refused', facts, options);
  }
}
