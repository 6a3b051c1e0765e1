import { Stored } from '../api/stored.ts';
import { formatList, t, type Catalogue } from '../i18n/index.ts';
import type { Bench } from '../live/bench.svelte.ts';
import { confirm, toast } from '../ui/index.ts';
import { costOf, reverse, type Reversal } from './reversal.ts';

interface Edit {
  verb: keyof Catalogue['build']['edits'];
  /** What it was done to, such as “orders” or “news → all-news”. */
  name: string;
  undo: Reversal;
  /** Messages that the edit destroyed, which undoing it cannot bring back. */
  lost?: number;
}

const MOST_KEPT = 100;

/** An edit belongs to the tab that made it, and lasts through reloads. */
const stored = new Stored<Edit[]>(sessionStorage, 'edits', 1);
/** Rises when edits are forgotten, so that a workbench which is open reads them again. */
let forgettings = $state(0);

export function describeEdit({ verb, name }: Edit): string {
  return t(`build.edits.${verb}`, { name });
}

/** For when a vhost starts over, and its edits would be undone on objects that they did not make. */
export function forgetEdits(vhost: string): void {
  stored.forget(vhost);
  forgettings++;
}

/** The user's edits in one vhost, latest last, each with the way to take it back on the broker. */
export class Edits {
  readonly #bench: Bench;
  #isUndoing = false;
  #kept = $derived.by(() => ({ forgettings, edits: stored.read(this.#bench.vhost) ?? [] }));

  constructor(bench: Bench) {
    this.#bench = bench;
  }

  get latest(): Edit | undefined {
    return this.#kept.edits.at(-1);
  }

  record(edit: Edit): void {
    this.#keep([...this.#kept.edits.slice(1 - MOST_KEPT), edit]);
  }

  async undo(): Promise<void> {
    const edit = this.latest;
    if (!edit || this.#isUndoing) return;
    const label = describeEdit(edit);
    const { messages, names } = costOf(this.#bench, edit.undo);
    const losses = [
      names.length > 0 && t('build.undo.alsoDeletes', { names: formatList(names) }),
      messages > 0 && t('build.losesMessages', { count: messages }),
    ].filter(Boolean);
    const question = { title: t('build.undo.of', { label }), body: losses.join(' '), action: t('build.undo.button') };
    if (losses.length > 0 && !(await confirm(question))) return;
    // An edit that can no longer be undone is dropped too, so that it does not bar the way to those before it.
    this.#keep(this.#kept.edits.filter((other) => other !== edit));
    this.#isUndoing = true;
    try {
      await reverse(this.#bench, edit.undo);
    } finally {
      this.#isUndoing = false;
    }
    if (edit.lost) toast(t('build.undo.doneWithLoss', { label, count: edit.lost }), { tone: 'warn' });
    else toast(t('build.undo.done', { label }));
  }

  #keep(edits: Edit[]): void {
    const { vhost } = this.#bench;
    this.#kept = { forgettings, edits };
    // Scenes can be large. Where they do not all fit, the older edits last only as long as the page.
    let count = edits.length;
    while (!stored.write(vhost, edits.slice(edits.length - count)) && count > 0) count >>= 1;
  }
}
