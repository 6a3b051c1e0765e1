import { z } from 'zod';

export const MAX_PROGRAM_LENGTH = 100_000;

const sourceSchema = z.string().max(MAX_PROGRAM_LENGTH);

/** With `replaces`, it is refused if something other than that has been saved, as by another tab. */
export const savedProgramSchema = z.object({ source: sourceSchema, replaces: sourceSchema.nullish() });

/** What a user has written under one name. The source is null until they have written something. */
export interface SavedProgram {
  source: string | null;
}

/** The program of a step in which the learner writes code. */
export interface ProgramView {
  /** It has a comment where the solution has the lines that matter. */
  starter: string;
  solution: string;
}

/** What the runtime needs to start a program. */
export interface Launch {
  file: string;
  source: string;
  args: string[];
  env: Record<string, string>;
}

/** The studio sends these to a running program. It holds the sockets, which the program knows by number. */
export type ToProgram =
  | { type: 'opened'; socket: number }
  | { type: 'data'; socket: number; bytes: Uint8Array }
  /** The network has taken this many more of the bytes that the program wrote. */
  | { type: 'sent'; socket: number; length: number }
  | { type: 'closed'; socket: number; code?: 'ECONNREFUSED' | 'EMFILE' };

const line = z.int().positive().optional();

const endingSchema = z.discriminatedUnion('reason', [
  z.object({ reason: z.literal('exit'), code: z.int() }),
  z.object({ reason: z.literal('error'), text: z.string(), line, isMissingModule: z.boolean() }),
  z.object({ reason: z.literal('loop'), seconds: z.number(), line }),
  z.object({ reason: z.literal('flood'), line }),
]);
export type ProgramEnding = z.output<typeof endingSchema>;

const printedSchema = z.object({ stream: z.enum(['stdout', 'stderr']), text: z.string() });
export type Printed = z.output<typeof printedSchema>;

/** A program can tamper with the runtime around it, so the studio checks what it is sent. */
export const fromProgramSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('alive') }),
  z.object({ type: z.literal('print'), printed: z.array(printedSchema) }),
  z.object({ type: z.literal('connect'), socket: z.int() }),
  z.object({ type: z.literal('write'), socket: z.int(), bytes: z.instanceof(Uint8Array) }),
  z.object({ type: z.literal('end'), socket: z.int() }),
  z.object({ type: z.literal('ended'), ending: endingSchema }),
]);
export type FromProgram = z.output<typeof fromProgramSchema>;
