import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { type RecordingEnd, type RecordingEntry, sealed } from '#broker/contract';
import { CliError, EXIT } from '../cli-error.ts';
import { ManagementClient } from '../ctl/client.ts';
import { findHost } from '../find-host.ts';
import { printable } from '../printable.ts';
import { openRoute } from '../trace-follow.ts';
import { fileProblem, messagesText, reportGaps } from './file.ts';

export interface RecordOptions {
  vhost: string;
  key?: string;
  exchange?: string;
  queue?: string;
  flows?: boolean;
  count?: number;
  seconds?: number;
  attached?: boolean;
  force?: boolean;
  dataDir?: string;
}

const STOP_TIMEOUT_MS = 5000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

function routeOf({ vhost, attached, key, exchange, queue, flows, count }: RecordOptions): string {
  const given = Object.entries({ key, exchange, queue, flows, count }).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
  return `${attached ? 'remote/' : ''}record/${encodeURIComponent(vhost)}?${query.toString()}`;
}

/** It is no error, because a recording is often started before the app that declares them. */
async function warnOfMissing(
  host: ManagementClient,
  { vhost, attached, exchange, queue }: RecordOptions,
): Promise<void> {
  if (attached) return;
  for (const [kind, name] of Object.entries({ exchange, queue }))
    if (name && !(await host.find(`${kind}s`, vhost, name)))
      console.error(printable(`There is no ${kind} '${name}' yet. Nothing is recorded until it is declared.`));
}

/** Writes the recording as it comes. However it ends, short of a kill or a full disk, the file is sound. */
export async function record(path: string, options: RecordOptions): Promise<void> {
  if (!options.force && existsSync(path))
    throw new CliError(`${path} exists already. Choose another name, or add --force to replace it.`, EXIT.usage);
  const host = new ManagementClient(findHost(options.dataDir), STOP_TIMEOUT_MS);
  const response = await openRoute(routeOf(options), options);
  let isStopping = false;
  let end: RecordingEnd | undefined;

  function stop(): void {
    // Cutting the connection ends the file too, as interrupted.
    const cut = (): void => void response.destroy();
    if (isStopping) return cut();
    isStopping = true;
    host.send('DELETE', (response.headers.location ?? '').slice('/api/'.length)).catch(cut);
  }

  function onRecord({ type, json }: RecordingEntry): void {
    if (type === 'end') end = json;
    if (type === 'start') console.error(printable(`Recording vhost '${json.vhost}' to ${path}. Stop with Ctrl+C.`));
  }

  for (const signal of SIGNALS) process.on(signal, stop);
  const timer = options.seconds === undefined ? undefined : setTimeout(stop, options.seconds * 1000);
  try {
    await warnOfMissing(host, options);
    // It has whole bodies, so it is its owner's alone until they pass it on.
    const file = await open(path, options.force ? 'w' : 'wx', 0o600);
    await pipeline(sealed(response, onRecord), file.createWriteStream());
  } catch (cause) {
    throw fileProblem(path, cause);
  } finally {
    clearTimeout(timer);
    response.destroy();
  }
  console.error(printable(`Recorded ${messagesText(end?.messages ?? 0)} in ${path}.`));
  reportGaps(end);
  if (end?.incomplete.interrupted !== undefined) process.exitCode = EXIT.unavailable;
}
