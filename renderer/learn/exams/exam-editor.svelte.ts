import type { ExamAttempt, ExamRun, RunEnd } from '#tutorials/contract';
import { api } from '../../api/index.ts';
import { preferences } from '../../i18n/index.ts';
import type { EditorModel } from '../editor/editor-model.ts';
import { ProgramFile } from '../editor/program-file.svelte.ts';
import type { Ending, Sandboxed } from '../editor/sandbox.ts';

function loginIn(amqpUrl: string): { username: string; password: string } {
  const [, username = '', password = ''] = /\/\/([^:]*):([^@]*)@/.exec(amqpUrl) ?? [];
  return { username: decodeURIComponent(username), password: decodeURIComponent(password) };
}

function runEndOf(ending: Ending): RunEnd {
  if (ending.reason === 'exit') return { exit: ending.code };
  if (ending.reason === 'error') return { exit: 1 };
  return { exit: 'SIGKILL', limit: ending.reason === 'flood' ? 'output' : undefined };
}

/** The editor as the driver of an exam: it keeps what is running equal to the runs that the judge asks for. */
export class ExamEditor implements EditorModel {
  readonly isExam = true;
  readonly file: ProgramFile;
  readonly files: ProgramFile[];
  attempt = $state.raw<ExamAttempt>();
  isBusy = $state(false);
  readonly #exam: string;
  #sitting = new AbortController();

  constructor(exam: string, starter: () => string) {
    this.#exam = exam;
    this.file = new ProgramFile({ name: 'main.js', savedAs: `exam ${exam}`, starter });
    this.files = [this.file];
  }

  async run(): Promise<void> {
    this.#sitting.abort();
    const { signal } = (this.#sitting = new AbortController());
    this.isBusy = true;
    try {
      await this.#discard();
      this.file.output.clear();
      await this.#sit(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (!signal.aborted) {
        this.isBusy = false;
        await this.file.stop();
      }
    }
  }

  /** Ends the attempt with no verdict, and deletes its vhost. */
  stop(): Promise<void> {
    this.#sitting.abort();
    this.isBusy = false;
    return this.#discard();
  }

  async #discard(): Promise<void> {
    const { attempt } = this;
    this.attempt = undefined;
    await this.file.stop();
    // The host removes an old attempt by itself, and may have done so already.
    if (attempt) await Promise.allSettled([api('DELETE /warren/attempts/:id', { id: attempt.id })]);
  }

  async #sit(signal: AbortSignal): Promise<void> {
    const { source } = this.file;
    const body = { language: preferences.activeLanguage };
    let attempt = await api('POST /warren/exams/:id/attempts', { id: this.#exam, body });
    const { id, vhost } = attempt;
    if (signal.aborted) return api('DELETE /warren/attempts/:id', { id });
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- Nothing is drawn from it.
    const started = new Map<number, Sandboxed>();

    const start = async ({ number, amqpUrl }: ExamRun): Promise<void> => {
      this.file.output.started(number);
      const run = await this.file.start({ vhost, login: loginIn(amqpUrl) }, { number, source });
      started.set(number, run);
      if (signal.aborted) run.stop();
      // A report that is lost shows as a run without progress, which the judge ends.
      void Promise.allSettled([
        run.ended.then((ending) =>
          api('PUT /warren/attempts/:id/runs/:run/end', { id, run: number, body: runEndOf(ending), signal }),
        ),
      ]);
    };

    for (;;) {
      this.attempt = attempt;
      for (const [number, { stop }] of started) if (!attempt.runs.some((run) => run.number === number)) stop();
      if (attempt.verdict) return;
      for (const run of attempt.runs) if (!started.has(run.number)) await start(run);
      attempt = await api('GET /warren/attempts/:id', { id, query: { after: attempt.revision }, signal });
    }
  }
}
