import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import type { ApiFailure, MessageSummary, TracedPublish, TraceLine } from '#broker/contract';
import { CliError, EXIT } from './cli-error.ts';
import { findHost } from './find-host.ts';
import { clock } from './print-log.ts';
import { printable, printableJson } from './printable.ts';

export interface TraceOptions {
  vhost: string;
  exchange?: string;
  flow?: string;
  json?: boolean;
  dataDir?: string;
}

const SHOWN_CHARACTERS = 200;

/** Prints messages until the host stops or the output closes. Everything but messages goes to stderr. */
export async function followTrace(pattern: string, options: TraceOptions): Promise<void> {
  const { vhost, exchange } = options;
  const query = new URLSearchParams({ key: pattern, ...(exchange !== undefined && { exchange }) }).toString();
  const response = await openRoute(`trace/${encodeURIComponent(vhost)}?${query}`, options);
  process.stderr.write(`${printable(`Tracing '${pattern}' in vhost '${options.vhost}'. Stop with Ctrl+C.`)}\n`);
  try {
    for await (const text of createInterface({ input: response })) {
      const line = JSON.parse(text) as TraceLine;
      if ('skipped' in line) process.stderr.write(`${line.skipped} skipped: the output could not keep up.\n`);
      else if (!process.stdout.write(`${options.json ? printableJson(line.message) : describe(line.message)}\n`)) {
        await once(process.stdout, 'drain');
      }
    }
  } catch (cause) {
    throw new CliError('Warren has stopped.', EXIT.unavailable, { cause });
  }
  throw new CliError('The trace has ended: its vhost was deleted, or Warren has stopped.', EXIT.unavailable);
}

/** Uses `node:http` because `fetch` gives up on a response that stays quiet for five minutes. */
export async function openRoute(
  path: string,
  { dataDir }: Pick<TraceOptions, 'dataDir'>,
  { method, body }: { method?: string; body?: object } = {},
): Promise<IncomingMessage> {
  const { url, token } = findHost(dataDir);
  const request = httpRequest(`${url}/api/warren/${path}`, {
    method,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
  }).end(body && JSON.stringify(body));
  const [response] = (await once(request, 'response').catch((cause: unknown) => {
    throw new CliError(`Warren does not answer at ${url}. Is it still running?`, EXIT.unavailable, { cause });
  })) as [IncomingMessage];
  if ((response.statusCode ?? 500) < 300) return response;
  throw new CliError(((await json(response)) as ApiFailure).reason, EXIT.data);
}

export function describePath({ clientName, exchange, routingKey }: MessageSummary): string {
  return `${clientName ?? '(HTTP or broker)'} → ${exchange || '(default)'} [${routingKey}]`;
}

export function describeStart(message: MessageSummary & { at: number }): string {
  const { at, id } = message;
  return `${clock(at)}.${String(at % 1000).padStart(3, '0')} #${id} ${describePath(message)}`;
}

function describeBody({ body, decoded }: TracedPublish): string {
  const isPlain = decoded?.value === undefined || decoded.formats[0] === 'text';
  if (isPlain && body.encoding !== 'utf8') return `(${body.javaClass ? `Java ${body.javaClass}` : 'binary'})`;
  const text = isPlain ? body.data : (decoded.text ?? JSON.stringify(decoded.value));
  const isCut = body.truncated || text.length > SHOWN_CHARACTERS;
  const label = isPlain || decoded.formats[0] === 'json' ? '' : `(${decoded.formats.join(', ')}) `;
  return label + text.slice(0, SHOWN_CHARACTERS) + (isCut ? '…' : '');
}

function describe(message: TracedPublish): string {
  const { queues, outcome, body } = message;
  const fate = outcome === 'routed' ? queues.join(', ') : `(${outcome})`;
  return printable(`${describeStart(message)} → ${fate}  ${body.size} B  ${describeBody(message)}`);
}
