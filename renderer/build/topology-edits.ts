import type { AppliedEdit } from '#tutorials/contract';
import { t } from '../i18n/index.ts';
import type { CanvasState } from '../canvas/state.svelte.ts';
import { askToEdit, edit } from '../ui/plan/question.svelte.ts';
import type { Edits } from '../canvas/edits.svelte.ts';
import { kindOf, type BindingSpec, type Spec } from '../ui/topology/specs.ts';

function endsOf({ source, destination }: BindingSpec): string {
  return `${source} → ${destination}`;
}

/** Changes to queues, exchanges and bindings, made on the broker and recorded so that they can be undone. */
export class TopologyEdits {
  readonly #canvas: CanvasState;
  readonly #edits: Edits;

  constructor(canvas: CanvasState, edits: Edits) {
    this.#canvas = canvas;
    this.#edits = edits;
  }

  created(spec: Spec, applied: AppliedEdit): void {
    this.#edits.record('add', spec.name, applied);
    this.#canvas.show({ kind: kindOf(spec), id: spec.name });
  }

  bound(binding: BindingSpec, applied: AppliedEdit): void {
    this.#edits.record('bind', endsOf(binding), applied);
  }

  async unbind(binding: BindingSpec): Promise<void> {
    const name = endsOf(binding);
    const question = { title: t('build.unbind.title', { name }), action: t('build.unbind.button') };
    this.#edits.record('unbind', name, await edit(this.#canvas.vhost, [{ do: 'unbind', binding }], question));
  }

  async remove(spec: Spec): Promise<void> {
    const [kind, { name }] = [kindOf(spec), spec];
    const question = {
      title: t('build.remove.title', { name }),
      body: t(`build.remove.${kind}`),
      action: t('ui.delete'),
    };
    const applied = await askToEdit(this.#canvas.vhost, [{ do: 'delete', kind, name }], question);
    if (applied) this.#canvas.selection = undefined;
    this.#edits.record('remove', name, applied);
  }

  async purge(name: string): Promise<void> {
    const question = {
      title: t('build.purge.title', { name }),
      body: t('build.purge.body'),
      action: t('build.purge.button'),
    };
    await askToEdit(this.#canvas.vhost, [{ do: 'purge', name }], question);
  }
}
