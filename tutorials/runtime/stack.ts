/** The program is compiled under this name, whatever its file is called, so that its frames can be told apart. */
export const SOURCE_URL = 'warren-program';

const OWN_FRAME = new RegExp(`${SOURCE_URL}:(\\d+):\\d+`, 'g');
const RUNTIME_FRAME = /\n +at .*(?:blob:|\(<anonymous>\)).*?( \{)?$/gm;

/** Returns the innermost line of the program in an error's stack. */
export function lineIn(error: unknown): number | undefined {
  const [frame] = error instanceof Error ? (error.stack ?? '').matchAll(OWN_FRAME) : [];
  return frame && Number(frame[1]);
}

/** Leaves only the program's own frames in the stacks that a text holds. */
export function tidyStacks(text: string, file: string): string {
  return text.replace(RUNTIME_FRAME, '$1').replace(OWN_FRAME, (_, line: string) => `${file}:${line}`);
}
