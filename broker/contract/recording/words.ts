import type { RecordingGap } from './format.ts';

/** The command line prints these, and the studio has them as its English. */
export const RECORDING_PROBLEMS = {
  empty: 'The file is empty.',
  foreign: 'This is not a Warren recording.',
  altered:
    'This recording was altered as if it were text, as an editor or a change of line ends does. Send it as a binary file.',
  version: 'This recording has format version {{version}}, which this Warren cannot read. Open it with a newer one.',
  torn: 'This recording is torn: it breaks off at byte {{offset}}. Whole messages before that: {{messages}}.',
  damaged: 'This recording is damaged at byte {{offset}}. Whole messages before that: {{messages}}.',
};

export const RECORDING_GAP_TEXTS: Record<RecordingGap, string> = {
  skipped: 'Messages are missing, since they came faster than they could be recorded: {{number}}.',
  hidden: 'Messages are missing, since the user who recorded may not read them: {{number}}.',
  unfollowed: 'Some journeys stop early, since their messages left the history: {{number}}.',
  firehose:
    'It comes from RabbitMQ’s firehose, which shows no acks or dead letters, and may drop copies without saying so.',
  interrupted: 'It was broken off before its end, so the last messages and their journeys may be missing.',
};

export const NARROWED_TEXT = 'Only chosen messages were recorded, so a flow may lack members.';

export function worded(text: string, facts: Record<string, number | undefined>): string {
  return text.replace(/\{\{(\w+)\}\}/g, (_, name: string) => String(facts[name]));
}

export class RecordingError extends Error {
  readonly code: keyof typeof RECORDING_PROBLEMS;
  readonly facts: { version?: number; offset?: number; messages?: number };

  constructor(code: RecordingError['code'], facts: RecordingError['facts'] = {}, options?: ErrorOptions) {
    super(worded(RECORDING_PROBLEMS[code], facts), options);
    this.code = code;
    this.facts = facts;
  }
}
