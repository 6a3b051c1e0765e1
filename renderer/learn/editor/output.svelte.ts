import type { Printed } from '#tutorials/contract';
import type { Ending } from './sandbox.ts';

export const KEPT_LINES = 1000;
const MAX_LINE_LENGTH = 20_000;
/** What is printed within this time is drawn at once. */
const DRAW_MS = 40;

/** An exam starts a program several times, and `run` then says which start a line is from. */
export type OutputLine = { id: number; run: number | undefined } & (
  { kind: Printed['stream']; text: string; isOpen: boolean } | { kind: 'started' } | { kind: 'ended'; ending: Ending }
);

/** Keeps the end of what a program has printed. */
export class Output {
  lines = $state.raw<readonly OutputLine[]>([]);
  isCut = $state(false);
  #lines: OutputLine[] = [];
  #lastId = 0;
  #isDrawDue = false;

  clear(): void {
    this.lines = this.#lines = [];
    this.isCut = false;
  }

  print(printed: readonly Printed[], run?: number): void {
    for (const { stream, text: written } of printed) {
      const last = this.#lines.at(-1);
      const goesOn = last?.kind === stream && last.run === run && last.isOpen && last.text.length < MAX_LINE_LENGTH;
      if (goesOn) this.#lines.pop();
      const parts = `${goesOn ? last.text : ''}${written}`.split('\n').slice(-KEPT_LINES - 2);
      for (const [index, text] of parts.entries()) {
        const isOpen = index === parts.length - 1;
        if (!isOpen || text !== '') this.#add({ id: ++this.#lastId, run, kind: stream, text, isOpen });
      }
    }
  }

  started(run: number): void {
    this.#add({ id: ++this.#lastId, run, kind: 'started' });
  }

  ended(ending: Ending, run?: number): void {
    this.#add({ id: ++this.#lastId, run, kind: 'ended', ending });
  }

  #add(line: OutputLine): void {
    this.#lines.push(line);
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    setTimeout(() => {
      this.#isDrawDue = false;
      this.isCut ||= this.#lines.length > KEPT_LINES;
      this.#lines = this.#lines.slice(-KEPT_LINES);
      this.lines = [...this.#lines];
    }, DRAW_MS);
  }
}
