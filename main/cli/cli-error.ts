import { constants } from 'node:os';

/** These are rabbitmqctl's exit codes, which it takes from sysexits.h. */
export const EXIT = { usage: 64, data: 65, noUser: 67, unavailable: 69, software: 70, timeout: 75 } as const;

/** A shell gives this status to a program that a signal ended. */
export const statusAfter = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

/** The command line reports it as one plain message, with no stack. */
export class CliError extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode = 1, options?: ErrorOptions) {
    super(message, options);
    this.exitCode = exitCode;
  }
}
