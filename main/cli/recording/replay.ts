import { checkRecording, type MessageHead, type RecordingEnd, type RecordingFile } from '#broker/contract';
import { refusalText } from '../../../broker/remote/exact-publisher.ts';
import { replay } from '../../../broker/remote/replay.ts';
import { OWNER_NAME } from '../../host/host-file.ts';
import { CliError, EXIT, statusAfter } from '../cli-error.ts';
import { findHost } from '../find-host.ts';
import { printable } from '../printable.ts';
import { messagesText, reportGaps, withFile } from './file.ts';

export interface ReplayFlags {
  url?: string;
  vhost?: string;
  atOnce?: boolean;
  speed?: number;
  roots?: boolean;
  salvage?: boolean;
  dataDir?: string;
}

interface Survey {
  vhost: string;
  exchanges: Set<string>;
  count: number;
  /** They came by another protocol. */
  converted: number;
  picks: (head: MessageHead) => boolean;
}

/** Reads the whole file first, so that nothing is published from a bad one. */
async function survey(file: RecordingFile, { roots, salvage = false }: ReplayFlags): Promise<Survey> {
  const recorded = new Set<number | null>();
  const picks = ({ parent }: MessageHead): boolean => !recorded.has(parent);
  const found: Survey = { vhost: '/', exchanges: new Set(), count: 0, converted: 0, picks };
  let end: RecordingEnd | undefined;
  const problem = await checkRecording(file, salvage, ({ type, json }) => {
    if (type === 'start') found.vhost = json.vhost;
    if (type === 'end') end = json;
    if (type !== 'message') return;
    if (roots) recorded.add(json.id);
    if (!picks(json)) return;
    found.exchanges.add(json.exchange);
    found.count++;
    if (json.format !== 'amqp091') found.converted++;
  });
  reportGaps(end, problem);
  return found;
}

function targetOf({ url, dataDir }: ReplayFlags, vhost: string): URL {
  if (url === undefined) {
    const { amqpPort, token } = findHost(dataDir);
    return new URL(`amqp://${OWNER_NAME}:${token}@127.0.0.1:${amqpPort}/${encodeURIComponent(vhost)}`);
  }
  const target = URL.parse(url);
  if (target && /^amqps?:$/.test(target.protocol) && target.hostname !== '') return target;
  throw new CliError('--url takes an address such as amqp://user:password@localhost:5672/%2F.', EXIT.usage);
}

/** amqplib tells the failures of a handshake apart by their words alone. */
function connectionProblem({ message, code }: NodeJS.ErrnoException): string {
  if (/ACCESS.REFUSED/.test(message)) return 'the login was refused';
  if (/ConnectionClose/.test(message)) return 'the vhost does not exist, or the user may not enter it';
  if (/Frame size|Socket closed/.test(message)) return 'it does not answer in AMQP 0-9-1; check the port';
  return code === 'ECONNREFUSED' ? 'nothing listens there' : message;
}

export function replayFile(path: string, flags: ReplayFlags): Promise<void> {
  return withFile(path, async (file) => {
    const { vhost, exchanges, count, converted, picks } = await survey(file, flags);
    const target = targetOf(flags, flags.vhost ?? vhost);
    // The password is never printed.
    const where = `${target.protocol}//${target.host}${target.pathname}`;
    const stopping = new AbortController();
    // A second Ctrl+C finds no listener, and so ends the program at once.
    process.once('SIGINT', () => stopping.abort(new Error('interrupted')));
    const { confirmed, refused, returned, failure } = await replay(file, {
      url: target.href,
      speed: flags.atOnce ? Infinity : (flags.speed ?? 1),
      salvages: flags.salvage ?? false,
      exchanges,
      picks,
      stop: stopping.signal,
      onBlocked: (reason) => console.error(printable(`The broker has blocked publishers (${reason}). Waiting.`)),
    }).catch((cause: unknown) => {
      throw new CliError(`Cannot replay into ${where}: ${connectionProblem(cause as Error)}.`, EXIT.unavailable, {
        cause,
      });
    });
    if (failure) {
      const reason = refusalText(failure);
      throw new CliError(
        `The replay stopped, with ${confirmed} of ${messagesText(count)} confirmed: ${reason}`,
        stopping.signal.aborted ? statusAfter('SIGINT') : EXIT.data,
      );
    }
    console.log(`Replayed ${messagesText(count)} into ${where}.`);
    if (converted > 0)
      console.error(`${converted} came by AMQP 1.0 or MQTT, and went as a 0-9-1 consumer would get them.`);
    if (returned > 0) console.error(`${returned} reached no queue there.`);
    if (refused > 0) throw new CliError(`The broker refused ${refused}, as a full queue does.`, EXIT.data);
  });
}
