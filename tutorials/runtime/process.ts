import { Buffer } from 'node:buffer';
import { EventEmitter } from 'node:events';
import type { Printed } from '../contract/index.ts';
import { print } from './output.ts';
import { lineIn, tidyStacks } from './stack.ts';
import { studio } from './studio.ts';

function outputStream(stream: Printed['stream']): { write(chunk: string | Uint8Array): boolean } {
  return {
    write(chunk) {
      const text = typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString();
      const isPrinted = print(stream, tidyStacks(text, nodeProcess.argv[1] ?? ''));
      return isPrinted || studio.abort({ reason: 'flood', line: lineIn(new Error()) });
    },
  };
}

function hrtime([seconds, nanoseconds] = [0, 0]): [number, number] {
  const elapsed = Math.round(performance.now() * 1e6) - (seconds * 1e9 + nanoseconds);
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}

let isExiting = false;

/** The part of Node's `process` that messaging programs use. */
class Process extends EventEmitter {
  argv = ['node'];
  env: Record<string, string> = {};
  exitCode: number | undefined;
  /** Programs put this in names, to tell their copies apart. */
  readonly pid = 1000 + Math.floor(Math.random() * 60_000);
  readonly platform = 'browser';
  readonly version = "in Warren's editor";
  readonly versions = {};
  readonly stdout = outputStream('stdout');
  readonly stderr = outputStream('stderr');
  /** Nothing can be typed to a program, so its input never has anything to read. */
  readonly stdin = Object.assign(new EventEmitter(), { resume: () => this.stdin, setEncoding: () => this.stdin });
  readonly hrtime = Object.assign(hrtime, { bigint: () => BigInt(Math.round(performance.now() * 1e6)) });
  readonly uptime = (): number => performance.now() / 1000;
  readonly cwd = (): string => '/';

  readonly nextTick = (callback: (...args: unknown[]) => void, ...args: unknown[]): void =>
    queueMicrotask(() => callback(...args));

  readonly exit = (code: unknown = this.exitCode): never => {
    // `.then(process.exit)` passes on whatever the promise gave.
    this.exitCode = Number(code) & 0xff;
    if (!isExiting) {
      isExiting = true;
      this.emit('exit', this.exitCode);
    }
    return studio.abort({ reason: 'exit', code: this.exitCode });
  };
}

export const nodeProcess = new Process();
