import { open } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import {
  gapsOf,
  RECORDING_GAP_TEXTS,
  type RecordingEnd,
  RecordingError,
  type RecordingFile,
  worded,
} from '#broker/contract';
import { CliError, EXIT } from '../cli-error.ts';

const CHUNK_BYTES = 256 * 1024;

export const messagesText = (count: number): string => `${count} ${count === 1 ? 'message' : 'messages'}`;

/** Gives the system's words for what is wrong with a file. Any other error is returned as it is. */
export function fileProblem(path: string, cause: unknown): unknown {
  const [, words] = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return words === undefined ? cause : new CliError(`${path}: ${words}.`, EXIT.data, { cause });
}

export async function withFile(path: string, use: (file: RecordingFile) => Promise<void>): Promise<void> {
  const handle = await open(path).catch((cause: unknown) => {
    throw fileProblem(path, cause);
  });
  async function read(offset: number, size: number): Promise<Uint8Array> {
    const { buffer, bytesRead } = await handle
      .read(Buffer.allocUnsafe(size), 0, size, offset)
      .catch((cause: unknown) => {
        throw fileProblem(path, cause);
      });
    return buffer.subarray(0, bytesRead);
  }
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for (let offset = 0, chunk; (chunk = await read(offset, CHUNK_BYTES)).length > 0; offset += chunk.length)
      yield chunk;
  }
  try {
    await use({ read, chunks });
  } catch (cause) {
    if (!(cause instanceof RecordingError)) throw cause;
    const hint = cause.facts.messages ? '\nAdd --salvage to use those.' : '';
    throw new CliError(`${path}: ${cause.message}${hint}`, EXIT.data, { cause });
  } finally {
    await handle.close();
  }
}

export function reportGaps(end: RecordingEnd | undefined, problem?: RecordingError): void {
  if (problem) console.error(problem.message);
  for (const { gap, number } of gapsOf(end))
    console.error(`The recording is incomplete. ${worded(RECORDING_GAP_TEXTS[gap], { number })}`);
}
