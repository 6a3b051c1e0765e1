import type { ProgramFile } from './program-file.svelte.ts';

/** What the editor shows, and what its buttons do. A lesson and an exam each have their own. */
export interface EditorModel {
  readonly files: readonly ProgramFile[];
  /** This is the file on show. */
  readonly file: ProgramFile;
  readonly isExam: boolean;
  /** Stop has something to end. */
  readonly isBusy: boolean;
  choose?(file: ProgramFile): void;
  run(): Promise<void>;
  stop(): Promise<void>;
}
