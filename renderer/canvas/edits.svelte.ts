import type { AppliedEdit, EditChange, ScenePosition } from '#tutorials/contract';
import { HttpError } from '../api/index.ts';
import { Stored } from '../api/stored.ts';
import { t, type Catalogue } from '../i18n/index.ts';
import { toast } from '../ui/index.ts';
import { messagesLost } from '../ui/plan/loss-text.ts';
import { edit as makeEdit } from '../ui/plan/question.svelte.ts';
import { forgetDrafts } from './draft.svelte.ts';
import type { CanvasState } from './state.svelte.ts';

/** It is plain data, so that it outlives the page. */
interface Edit {
  verb: keyof Catalogue['build']['edits'];
  /** This names what was edited, such as “orders” or “news → all-news”. */
  name: string;
  /** The broker gave these changes to take the edit back. */
  undo: EditChange[];
  /** An edit that changed the layout keeps the one from before. */
  positions?: ScenePosition[];
  /** The edit destroyed this many messages, which undoing it cannot bring back. */
  lost: number;
}

const MOST_KEPT = 100;
/** These statuses are about the edit. Any other failure, such as a login that has ended, may pass. */
const REFUSALS = [400, 403, 409];

/** An edit belongs to the tab that made it, and lasts through reloads. */
const stored = new Stored<Edit[]>(sessionStorage, 'edits', 2);
/** This rises when edits are forgotten, so that a workbench which is open reads them again. */
let forgettings = $state(0);

export function describeEdit({ verb, name }: Edit): string {
  return t(`build.edits.${verb}`, { name });
}

/** When a vhost starts over, its edits would be undone on objects that they did not make. */
export function forgetEdits(vhost: string): void {
  stored.forget(vhost);
  forgetDrafts(vhost);
  forgettings++;
}

/** The user's edits in one vhost, latest last, each with the way to take it back on the broker. */
export class Edits {
  readonly #canvas: CanvasState;
  #isUndoing = false;
  #kept = $derived.by(() => ({ forgettings, edits: stored.read(this.#canvas.vhost) ?? [] }));

  constructor(canvas: CanvasState) {
    this.#canvas = canvas;
  }

  get latest(): Edit | undefined {
    return this.#kept.edits.at(-1);
  }

  /** An edit that changed neither a definition nor the layout is not kept. */
  record(verb: Edit['verb'], name: string, applied?: AppliedEdit, positions?: ScenePosition[]): void {
    const { undo = [], plan } = applied ?? {};
    if (undo.length === 0 && !positions) return;
    const edit = { verb, name, undo, positions, lost: messagesLost(plan?.losses ?? []) };
    this.#keep([...this.#kept.edits.slice(1 - MOST_KEPT), edit]);
  }

  async undo(): Promise<void> {
    const edit = this.latest;
    if (!edit || this.#isUndoing) return;
    this.#isUndoing = true;
    try {
      await this.#undo(edit);
    } catch (error) {
      // An edit that can no longer be undone is dropped too, so that it does not bar the way to those before it.
      if (error instanceof HttpError && REFUSALS.includes(error.status)) this.#drop(edit);
      throw error;
    } finally {
      this.#isUndoing = false;
    }
  }

  async #undo(edit: Edit): Promise<void> {
    const label = describeEdit(edit);
    const question = { title: t('build.undo.of', { label }), action: t('build.undo.button') };
    const applied = await makeEdit(this.#canvas.vhost, edit.undo, question);
    if (!applied) return;
    this.#drop(edit);
    if (edit.positions) this.#canvas.arrange(edit.positions);
    const { skippedBindings } = applied.plan;
    if (edit.lost > 0) toast(t('build.undo.doneWithLoss', { label, count: edit.lost }), { tone: 'warn' });
    else toast(t('build.undo.done', { label }));
    if (skippedBindings > 0) toast(t('build.undo.skipped', { count: skippedBindings }), { tone: 'warn' });
  }

  #drop(edit: Edit): void {
    this.#keep(this.#kept.edits.filter((other) => other !== edit));
  }

  #keep(edits: Edit[]): void {
    const { vhost } = this.#canvas;
    this.#kept = { forgettings, edits };
    // Scenes can be large. Where they do not all fit, the older edits last only as long as the page.
    let count = edits.length;
    while (!stored.write(vhost, edits.slice(edits.length - count)) && count > 0) count >>= 1;
  }
}
