import { CLIENT_LIBRARIES } from '#broker/contract';

export const SAMPLE_CLIENTS = CLIENT_LIBRARIES;
export type SampleClient = (typeof SAMPLE_CLIENTS)[number];

/** What a line of code is there for: `queue:NAME`, `exchange:NAME` or `actor:NAME`. */
export type Subject = `${'queue' | 'exchange' | 'actor'}:${string}`;

export interface SampleFile {
  path: string;
  language: 'javascript' | 'python' | 'java' | 'yaml' | 'xml' | 'json' | 'text';
  code: string;
  /** The command that runs it, when it is a program. */
  run: string | null;
  /** The built-in actor whose place it can take. */
  actor: string | null;
  /** Line numbers, from 1, by what they are there for. */
  lines: [subject: Subject, lines: number[]][];
}

export interface SampleProject {
  client: SampleClient;
  install: string;
  files: SampleFile[];
  /** With `?actor=`, in a lesson's vhost, the project plays that actor's part in the current step. */
  plan?: { steps: Instruction[]; caveat: Caveat | null };
}

/**
 * Says why a plan's program does not meet the goals by itself: the repair is the learner's, the actor has no part in
 * the step, its staged crash is left out, or a button times its moves by the actor's own message.
 */
export type Caveat = 'repair' | 'idle' | 'crash' | 'timed' | 'staged';

/** One thing for the learner to do. `stop` and `suspend` concern the program that is running. */
export type Instruction =
  | { do: 'run'; path: string }
  | { do: 'press'; control: string; values: Record<string, string> }
  | { do: 'reconnect'; actor: string }
  | { do: 'stop' | 'suspend' | 'wait' };

/** A lesson makes these happen, and no client has a call for them. */
export type StagedEvent =
  'kill' | 'freeze' | 'cut' | 'crash' | 'restart' | 'fault' | 'recover' | 'traceOn' | 'traceOff';

/** One part of what a control does, by or to these actors. Code names its language if that is not the chosen client's. */
export type ControlCall = { actors: string[] } & ({ code: string; language?: 'javascript' } | { event: StagedEvent });

/** `POST lessons/ID/calls`: what each control of the current step would do now, with the given values in its fields. */
export interface StepCalls {
  step: string;
  client: SampleClient;
  controls: Record<string, ControlCall[]>;
}
