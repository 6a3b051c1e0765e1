import { api, path } from '../api/index.ts';
import { t } from '../i18n/index.ts';
import type { Bench } from '../live/bench.svelte.ts';
import { confirm } from '../ui/index.ts';
import type { Edits } from './edits.svelte.ts';
import { heldBy } from './holdings.ts';
import { remainsOf, remainsOfBindings } from './restoring.ts';
import { deleteObject, isSameBinding, kindOf, unbind, type BindingSpec, type Spec } from './topology.ts';

function endsOf({ source, destination }: BindingSpec): string {
  return `${source} → ${destination}`;
}

/** Changes to queues, exchanges and bindings, made on the broker and recorded so that they can be undone. */
export class TopologyEdits {
  readonly #bench: Bench;
  readonly #edits: Edits;

  constructor(bench: Bench, edits: Edits) {
    this.#bench = bench;
    this.#edits = edits;
  }

  held(spec: Spec): number {
    return heldBy(this.#bench.feed.state, kindOf(spec), spec.name);
  }

  created(spec: Spec): void {
    const [kind, { name }] = [kindOf(spec), spec];
    this.#edits.record({ verb: 'add', name, undo: { do: 'delete', kind, name } });
    this.#bench.show({ kind, id: name });
  }

  redeclared(old: Spec, lost: number): void {
    this.#edits.record({ verb: 'change', name: old.name, lost, undo: { do: 'redeclare', spec: old } });
  }

  /** `existing` are the bindings from before the form opened: binding one of them again changed nothing. */
  bound(binding: BindingSpec, existing: readonly BindingSpec[]): void {
    const isOld = existing.some((old) => isSameBinding(old, binding));
    if (!isOld) this.#edits.record({ verb: 'bind', name: endsOf(binding), undo: { do: 'unbind', binding } });
  }

  async unbind(binding: BindingSpec): Promise<void> {
    const { vhost } = this.#bench;
    const remains = await remainsOfBindings(vhost, [binding]);
    await unbind(vhost, binding);
    this.#edits.record({ verb: 'unbind', name: endsOf(binding), undo: { do: 'restore', remains } });
  }

  async remove(spec: Spec): Promise<void> {
    const { vhost, feed } = this.#bench;
    const [kind, { name }] = [kindOf(spec), spec];
    const bindings = [...(feed.state?.bindings.values() ?? [])].filter(
      ({ source, destination, destinationKind }) =>
        source !== '' &&
        ((kind === 'exchange' && source === name) || (destinationKind === kind && destination === name)),
    );
    const body = t(`build.remove.${kind}`, { messages: this.held(spec), bindings: bindings.length });
    if (!(await confirm({ title: t('build.remove.title', { name }), body, action: t('ui.delete') }))) return;
    const remains = await remainsOf(vhost, spec);
    const lost = this.held(spec);
    await deleteObject(vhost, kind, name);
    this.#bench.selection = undefined;
    this.#edits.record({ verb: 'remove', name, lost, undo: { do: 'restore', remains, deleted: spec } });
  }

  async purge(name: string): Promise<void> {
    const count = this.#bench.feed.state?.queues.get(name)?.counts.ready ?? 0;
    const question = {
      title: t('build.purge.title', { name }),
      body: t('build.losesMessages', { count }),
      action: t('build.purge.button'),
    };
    if (await confirm(question)) await api.delete(path`/api/queues/${this.#bench.vhost}/${name}/contents`);
  }
}
