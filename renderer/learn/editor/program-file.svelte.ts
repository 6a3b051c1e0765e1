import type { EditorState } from '@codemirror/state';
import { SvelteSet } from 'svelte/reactivity';
import { MAX_PROGRAM_LENGTH } from '#tutorials/contract';
import { api, HttpError, reasonOf } from '../../api/index.ts';
import { Stored } from '../../api/stored.ts';
import { t } from '../../i18n/index.ts';
import { Output } from './output.svelte.ts';
import type { Sandboxed } from './sandbox.ts';
import type { Destination } from './sockets.ts';

const SAVE_DELAY_MS = 400;
const RETRY_MS = 3000;
const CHANGED_ELSEWHERE = 412;

/** What the host has not got yet waits here, so that a reload in the middle of typing loses nothing. */
const drafts = new Stored<string>(sessionStorage, 'program', 1);

interface ProgramFileOptions {
  name: string;
  /** The host keeps the user's text under this name. A file without one is read-only. */
  savedAs?: string;
  /** Gives the text until the user has written their own. It follows the language. */
  starter: () => string;
}

/** One file in the editor: its text, its saving, its runs and their output. It outlives the editor's being shown. */
export class ProgramFile {
  readonly name: string;
  readonly output = new Output();
  args = $state('');
  isLoaded = $state(false);
  saveError = $state<string>();
  /** It was changed both here and elsewhere, and is not saved until the user has chosen. */
  isInConflict = $state(false);
  /** The last run failed at this line, and the text has not changed since. */
  faultyLine = $state<number>();
  /** The editor leaves its selection and history here while it is not shown. */
  editorState: EditorState | undefined;
  readonly #options: ProgramFileOptions;
  readonly #runs = new SvelteSet<Sandboxed>();
  #written = $state<string | null>(null);
  /** This is what the host had when last heard from. It is not known while a draft from before a reload is unsaved. */
  #known: string | null | undefined;
  #saving: number | undefined;
  #saved = Promise.resolve();

  constructor(options: ProgramFileOptions) {
    this.name = options.name;
    this.#options = options;
  }

  get isReadOnly(): boolean {
    return this.#options.savedAs === undefined;
  }

  get isRunning(): boolean {
    return this.#runs.size > 0;
  }

  get starter(): string {
    return this.#options.starter();
  }

  get source(): string {
    return this.#written ?? this.starter;
  }

  set source(text: string) {
    const { savedAs } = this.#options;
    if (savedAs === undefined) return;
    this.#written = text;
    this.faultyLine = undefined;
    drafts.write(savedAs, text);
    this.#saveIn(SAVE_DELAY_MS, savedAs);
  }

  async load(): Promise<void> {
    const { savedAs } = this.#options;
    if (this.isLoaded) return;
    const draft = savedAs === undefined ? undefined : drafts.read(savedAs);
    if (draft !== undefined) this.source = draft;
    await this.catchUp();
    this.isLoaded = true;
  }

  /** Takes what another tab has saved, unless something that was typed here is still unsaved. */
  async catchUp(): Promise<void> {
    const { savedAs: name } = this.#options;
    if (name === undefined || drafts.read(name) !== undefined) return;
    const before = this.#written;
    const { source } = await api('GET /warren/programs/:name', { name });
    if (this.#written === before) this.#written = this.#known = source;
  }

  async resolveConflict(keeps: 'own' | 'other'): Promise<void> {
    const { savedAs: name = '' } = this.#options;
    this.isInConflict = false;
    if (keeps === 'own') {
      this.#known = undefined;
      this.#saveIn(0, name);
    } else {
      drafts.forget(name);
      await this.catchUp();
    }
  }

  /** Starts the text as it is now. An exam numbers its runs, and gives each the text that it began with. */
  async start(destination: Destination, examRun?: { number: number; source: string }): Promise<Sandboxed> {
    const { runSandboxed } = await import('./sandbox.ts');
    const { name: file, output } = this;
    const { number: run, source = this.source } = examRun ?? {};
    const env = { AMQP_URL: `amqp://localhost/${encodeURIComponent(destination.vhost)}` };
    const launch = { file, source, args: wordsOf(this.args), env };
    const started = runSandboxed(launch, destination, (printed) => output.print(printed, run));
    this.faultyLine = undefined;
    this.#runs.add(started);
    void started.ended.then((ending) => {
      this.#runs.delete(started);
      output.ended(ending, run);
      if ('line' in ending && source === this.source) this.faultyLine = ending.line;
    });
    return started;
  }

  /** Resolves when the broker has let go of the program's connections. */
  async stop(): Promise<void> {
    for (const { stop } of this.#runs) stop();
    await Promise.all(Array.from(this.#runs, ({ ended }) => ended));
  }

  #saveIn(delayMs: number, name: string): void {
    clearTimeout(this.#saving);
    // One save waits for the last, so that an older text cannot arrive later.
    this.#saving = window.setTimeout(() => (this.#saved = this.#saved.then(() => this.#save(name))), delayMs);
  }

  async #save(name: string): Promise<void> {
    const { source } = this;
    // A logout clears the drafts, and this text is not for whoever logs in next.
    if (drafts.read(name) !== source) return;
    if (source.length > MAX_PROGRAM_LENGTH) {
      this.saveError = t('editor.tooLong', { count: MAX_PROGRAM_LENGTH });
      return;
    }
    try {
      await api('PUT /warren/programs/:name', { name, body: { source, replaces: this.#known } });
      this.#known = source;
      this.saveError = undefined;
      if (drafts.read(name) === source) drafts.forget(name);
    } catch (error) {
      this.isInConflict = error instanceof HttpError && error.status === CHANGED_ELSEWHERE;
      this.saveError = this.isInConflict ? undefined : reasonOf(error);
      if (!this.isInConflict) this.#saveIn(RETRY_MS, name);
    }
  }
}

/** Splits a command line as a shell does, with quotes around a word that has spaces. */
function wordsOf(line: string): string[] {
  return Array.from(line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g), ([word, double, single]) => double ?? single ?? word);
}
