import { type AttemptOptions, type ExamAttempt, type RunEnd } from '#tutorials/contract';
import { CliError } from '../cli-error.ts';
import { ManagementClient } from '../ctl/client.ts';
import { findHost, type FoundHost } from '../find-host.ts';

/** Longer than the host holds a request that waits for a change. */
const REQUEST_TIMEOUT_MS = 60_000;

/** One attempt, wherever it is judged. */
export interface Sitting {
  readonly first: ExamAttempt;
  /** Where the studio shows it, if any does. */
  readonly studioUrl: string | undefined;
  /** Resolves when the attempt has changed, or after a while. */
  next(known: ExamAttempt): Promise<ExamAttempt>;
  report(run: number, end: RunEnd): Promise<void>;
  /** An attempt with a verdict stays in a running Warren, to be looked at. */
  leave(hasVerdict: boolean): Promise<void>;
}

async function sitAtHost(host: FoundHost, id: string, options: AttemptOptions): Promise<Sitting> {
  const client = new ManagementClient(host, REQUEST_TIMEOUT_MS);
  const first = await client.send<ExamAttempt>('POST', `warren/exams/${id}/attempts`, options);
  const path = `warren/attempts/${first.id}`;
  return {
    first,
    studioUrl: `${host.url}/#/live/${first.vhost}`,
    next: ({ revision }) => client.get(`${path}?after=${revision}`),
    report: (run, end) => client.send('PUT', `${path}/runs/${run}/end`, end),
    leave: async (hasVerdict) => (hasVerdict ? undefined : client.send('DELETE', path)),
  };
}

/** Begins an attempt on the running Warren, or else on a broker of this process's own. */
export async function sit(id: string, options: AttemptOptions, dataDir: string | undefined): Promise<Sitting> {
  let host: FoundHost;
  try {
    host = findHost(dataDir);
  } catch (error) {
    if (!(error instanceof CliError)) throw error;
    return (await import('./private-judge.ts')).sitInPrivate(id, options);
  }
  return sitAtHost(host, id, options);
}
