import { formatList, t } from '../i18n/index.ts';
import { confirm, toast } from '../ui/index.ts';

export interface Edit {
  /** What was done, such as “add queue orders”. */
  label: string;
  undo(): Promise<unknown>;
  /** Messages that the edit destroyed, which undoing it cannot bring back. */
  lost?: number;
  /** Messages that undoing it now would destroy. */
  wouldLose?: () => number;
  /** Queues and exchanges that it did not make, but that undoing it now would delete. */
  wouldDelete?: () => string[];
}

const MOST_KEPT = 100;

/** The user's edits, latest last, each with the way to take it back on the broker. */
export class Edits {
  #done = $state.raw<readonly Edit[]>([]);
  #isUndoing = false;

  get latest(): Edit | undefined {
    return this.#done.at(-1);
  }

  record(edit: Edit): void {
    this.#done = [...this.#done.slice(1 - MOST_KEPT), edit];
  }

  async undo(): Promise<void> {
    const edit = this.latest;
    if (!edit || this.#isUndoing) return;
    const count = edit.wouldLose?.() ?? 0;
    const names = edit.wouldDelete?.() ?? [];
    const losses = [
      names.length > 0 && t('build.undo.alsoDeletes', { names: formatList(names) }),
      count > 0 && t('build.losesMessages', { count }),
    ].filter(Boolean);
    const question = {
      title: t('build.undo.of', { label: edit.label }),
      body: losses.join(' '),
      action: t('build.undo.button'),
    };
    if (losses.length > 0 && !(await confirm(question))) return;
    // An edit that can no longer be undone is dropped too, so that it does not bar the way to those before it.
    this.#done = this.#done.filter((other) => other !== edit);
    this.#isUndoing = true;
    try {
      await edit.undo();
    } finally {
      this.#isUndoing = false;
    }
    if (edit.lost) toast(t('build.undo.doneWithLoss', { label: edit.label, count: edit.lost }), { tone: 'warn' });
    else toast(t('build.undo.done', { label: edit.label }));
  }
}
