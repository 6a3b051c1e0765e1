import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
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
export async function openRoute(path: string, { dataDir }: TraceOptions): Promise<IncomingMessage> {
  const { url, token } = findHost(dataDir);
  const request = get(`${url}/api/warren/${path}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  const [response] = (await once(request, 'response').catch((cause: unknown) => {
    throw new CliError(`Warren does not answer at ${url}. Is it still running?`, EXIT.unavailable, { cause });
  })) as [IncomingMessage];
  if (response.statusCode === 200) return response;
  throw new CliError(((await json(response)) as ApiFailure).reason, EXIT.data);
}

export function describePath({ clientName, exchange, routingKey }: MessageSummary): string {
  return `${clientName ?? '(HTTP or broker)'} → ${exchange || '(default)'} [${routingKey}]`;
}

function describe(message: TracedPublish): string {
  const { at, id, queues, outcome, body } = message;
  const time = `${clock(at)}.${String(at % 1000).padStart(3, '0')}`;
  const fate = outcome === 'routed' ? queues.join(', ') : `(${outcome})`;
  const isCut = body.truncated || body.data.length > SHOWN_CHARACTERS;
  const text = body.data.slice(0, SHOWN_CHARACTERS) + (isCut ? '…' : '');
  const content = body.encoding === 'utf8' ? text : `(${body.javaClass ? `Java ${body.javaClass}` : 'binary'})`;
  return printable(`${time} #${id} ${describePath(message)} → ${fate}  ${body.size} B  ${content}`);
}
