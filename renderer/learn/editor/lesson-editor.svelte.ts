import type { LessonView, Move, ProgramView } from '#tutorials/contract';
import type { LessonClient } from '../lesson-client.svelte.ts';
import type { EditorModel } from './editor-model.ts';
import { ProgramFile } from './program-file.svelte.ts';
import { SCRATCH } from './scratch.ts';

/**
 * The editor within a lesson. A step that asks for a program has a file of its own, and each run of it starts the step
 * afresh. The other steps share two files, which run beside the step's actors and beside each other.
 */
export class LessonEditor implements EditorModel {
  readonly isExam = false;
  readonly #client: LessonClient;
  readonly #lesson: () => LessonView | undefined;
  readonly #scratch: ProgramFile[];
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- Nothing is drawn from this cache itself.
  readonly #byStep = new Map<string, [own: ProgramFile, solution: ProgramFile]>();
  readonly #id: string;
  #chosen = $state.raw<ProgramFile>();
  /** Show me has opened the solution of this step. */
  #revealed = $state<string>();
  #shownTimes = $state(0);
  /** A start that is still under way gives up once this is another object. */
  #turn = {};

  constructor(id: string, client: LessonClient, lesson: () => LessonView | undefined) {
    this.#id = id;
    this.#client = client;
    this.#lesson = lesson;
    this.#scratch = Object.entries(SCRATCH).map(
      ([name, text]) => new ProgramFile({ name, savedAs: `lesson ${id} ${name}`, starter: () => text }),
    );
  }

  /** The id of the current step, if it asks for a program. */
  get writingStep(): string | undefined {
    const step = this.#client.state?.step;
    return this.#programOf(step) && step;
  }

  /** Changes whenever the editor should come into view. */
  get wantedBy(): string | undefined {
    return this.writingStep && `${this.writingStep} ${this.#shownTimes}`;
  }

  get files(): ProgramFile[] {
    const step = this.writingStep;
    if (step === undefined) return this.#scratch;
    return this.#filesOf(step).slice(0, this.#revealed === step ? 2 : 1);
  }

  get file(): ProgramFile {
    return (this.files.find((file) => file === this.#chosen) ?? this.files[0]) as ProgramFile;
  }

  get isBusy(): boolean {
    return this.file.isRunning;
  }

  choose(file: ProgramFile): void {
    this.#chosen = file;
  }

  async run(): Promise<void> {
    const { file, writingStep } = this;
    await (writingStep === undefined ? this.stop() : this.stopAll());
    const turn = (this.#turn = {});
    file.output.clear();
    if (writingStep !== undefined) await this.#client.make({ type: file.isReadOnly ? 'show' : 'reset' });
    await file.load();
    const vhost = this.#client.state?.vhost;
    if (turn !== this.#turn || vhost === undefined) return;
    const started = await file.start({ vhost });
    if (turn !== this.#turn) started.stop();
  }

  stop(): Promise<void> {
    this.#turn = {};
    return this.file.stop();
  }

  async stopAll(): Promise<void> {
    this.#turn = {};
    await Promise.all([...this.#scratch, ...[...this.#byStep.values()].flat()].map((file) => file.stop()));
  }

  /** Makes a move of the lesson. The host runs no program, so Show me runs a step's solution here. */
  async make(move: Move): Promise<void> {
    const step = this.writingStep;
    if (step !== undefined && move.type === 'show') {
      [this.#revealed, this.#chosen] = [step, this.#filesOf(step)[1]];
      this.#shownTimes++;
      return this.run();
    }
    const startsOver = move.type === 'go' || move.type === 'reset';
    if (startsOver && (step !== undefined || ('step' in move && this.#programOf(move.step)))) await this.stopAll();
    await this.#client.make(move);
  }

  #programOf(step: string | undefined): ProgramView | undefined {
    return this.#lesson()?.steps.find(({ id }) => id === step)?.program;
  }

  #filesOf(step: string): [own: ProgramFile, solution: ProgramFile] {
    const text = (variant: keyof ProgramView) => (): string => this.#programOf(step)?.[variant] ?? '';
    const files = this.#byStep.get(step) ?? [
      new ProgramFile({ name: 'main.js', savedAs: `lesson ${this.#id} ${step}`, starter: text('starter') }),
      new ProgramFile({ name: 'solution.js', starter: text('solution') }),
    ];
    this.#byStep.set(step, files);
    return files;
  }
}
