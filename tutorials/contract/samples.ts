export const SAMPLE_CLIENTS = ['amqplib', 'pika', 'java', 'spring'] as const;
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
}
