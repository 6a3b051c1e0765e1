import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import type { ExamRun, RunEnd } from '#tutorials/contract';
import { CliError } from '../cli-error.ts';
import { printable } from '../printable.ts';
import { ProcessTree } from './process-tree.ts';
import type { CommandLine } from './project-command.ts';

const MOST_PROCESSES = 64;
const SCAN_MS = 200;
const MOST_OUTPUT = 4 * 2 ** 20;
/** Beyond this the output is only counted, so that the verdict is not buried. */
const MOST_SHOWN = 32 * 2 ** 10;
/** How long the last output may take, should something that escaped still hold the pipe. */
const LAST_OUTPUT_MS = 500;

/** One run of the learner's program. Its output goes to stderr, which leaves stdout to the verdict. */
export class Program {
  /** Resolves when nothing of it is left running. Rejects if it cannot be started. */
  readonly ended: Promise<RunEnd>;
  readonly #label: string;
  #tree: ProcessTree | undefined;
  #limit: RunEnd['limit'];
  #outputSize = 0;

  constructor(command: CommandLine, run: ExamRun) {
    this.#label = `${run.number}| `;
    this.ended = this.#run(command, run);
  }

  /** Returns how many processes it ended. */
  kill(): number {
    const count = this.#tree?.kill() ?? 0;
    this.#tree = undefined;
    return count;
  }

  async #run([program, ...args]: CommandLine, { amqpUrl }: ExamRun): Promise<RunEnd> {
    const mark = randomUUID();
    const env = { ...process.env, AMQP_URL: amqpUrl, WARREN_EXAM_RUN: mark };
    // Its input stays open, because programs from tutorials run until a key is pressed.
    const child = spawn(program, args, { env, stdio: 'pipe', detached: process.platform !== 'win32' });
    if (child.pid !== undefined) this.#tree = new ProcessTree(child.pid, mark);
    const pipes = [child.stdout, child.stderr].filter((pipe) => pipe !== null);
    for (const pipe of pipes) this.#show(pipe);
    const closed = new Promise((resolve) => child.on('close', resolve));
    const scanner = setInterval(() => {
      if ((this.#tree?.scan().length ?? 0) > MOST_PROCESSES) this.#endAt('processes');
    }, SCAN_MS);
    try {
      const [code, signal] = (await once(child, 'exit')) as [number | null, string];
      const leftBehind = this.kill();
      if (leftBehind > MOST_PROCESSES) this.#limit = 'processes';
      await Promise.race([closed, sleep(LAST_OUTPUT_MS, undefined, { ref: false })]);
      return { exit: code ?? signal, limit: this.#limit, leftBehind };
    } catch (cause) {
      const { code, message } = cause as NodeJS.ErrnoException;
      throw new CliError(
        `"${program}" could not be started: ${code === 'ENOENT' ? 'there is no such program' : message}.`,
        1,
        { cause },
      );
    } finally {
      clearInterval(scanner);
      for (const pipe of [child.stdin, ...pipes]) pipe?.destroy();
    }
  }

  #endAt(limit: RunEnd['limit']): void {
    this.#limit ??= limit;
    this.kill();
  }

  #show(pipe: Readable): void {
    let unfinished = '';
    const print = (line: string): void =>
      console.error(this.#label + printable(stripVTControlCharacters(line).replaceAll('\t', '    ').trimEnd()));
    pipe.setEncoding('utf8').on('data', (text: string) => {
      const room = MOST_SHOWN - this.#outputSize;
      if ((this.#outputSize += text.length) > MOST_OUTPUT) this.#endAt('output');
      if (room <= 0) return;
      const lines = (unfinished + text.slice(0, room) + (text.length >= room ? '…\n' : '')).split('\n');
      unfinished = lines.pop() ?? '';
      lines.forEach(print);
    });
    pipe.on('end', () => unfinished !== '' && print(unfinished));
  }
}
