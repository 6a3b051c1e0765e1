import type { VhostState } from '#broker/contract';
import { api, path } from '../api/index.ts';
import { t } from '../i18n/index.ts';
import type { Bench } from '../live/bench.svelte.ts';
import { confirm } from '../ui/index.ts';
import type { Edits } from './edits.svelte.ts';
import {
  bind,
  declareExchange,
  declareQueue,
  deleteObject,
  isSameBinding,
  unbind,
  type BindingSpec,
  type ExchangeSpec,
  type QueueSpec,
} from './topology.ts';

type Kind = 'queue' | 'exchange';
type Spec = QueueSpec | ExchangeSpec;

export function depthOf(state: VhostState | undefined, queue: string): number {
  const counts = state?.queues.get(queue)?.counts;
  return counts ? counts.ready + counts.unacked : 0;
}

/** Changes to queues, exchanges and bindings, made on the broker and recorded so that they can be undone. */
export class TopologyEdits {
  readonly #bench: Bench;
  readonly #edits: Edits;

  constructor(bench: Bench, edits: Edits) {
    this.#bench = bench;
    this.#edits = edits;
  }

  /** How many messages would go with an object. An exchange holds some only if it delays them. */
  held(kind: Kind, name: string): number {
    const { state } = this.#bench.feed;
    return kind === 'queue' ? depthOf(state, name) : (state?.exchanges.get(name)?.counts.delayed ?? 0);
  }

  created(kind: Kind, name: string): void {
    this.#edits.record({
      label: t('build.edits.add', { name }),
      undo: () => deleteObject(this.#bench.vhost, kind, name),
      wouldLose: () => this.held(kind, name),
    });
    this.#bench.show({ kind, id: name });
  }

  /** `existing` are the bindings from before the form opened: binding one of them again changed nothing. */
  bound(binding: BindingSpec, existing: readonly BindingSpec[]): void {
    const { source, destination, destinationKind } = binding;
    const isOld = existing.some(
      (old) =>
        old.source === source &&
        old.destination === destination &&
        old.destinationKind === destinationKind &&
        isSameBinding(old, binding),
    );
    if (!isOld)
      this.#edits.record({
        label: t('build.edits.bind', { source, destination }),
        undo: () => unbind(this.#bench.vhost, binding),
      });
  }

  async unbind(binding: BindingSpec): Promise<void> {
    const { vhost, feed } = this.#bench;
    const source = feed.state?.exchanges.get(binding.source);
    await unbind(vhost, binding);
    const undo = async (): Promise<void> => {
      // An auto-delete exchange goes with its last binding.
      if (source?.autoDelete) await declareExchange(vhost, source);
      await bind(vhost, binding);
    };
    this.#edits.record({
      label: t('build.edits.unbind', { source: binding.source, destination: binding.destination }),
      undo,
    });
  }

  async remove(kind: Kind, spec: Spec): Promise<void> {
    const { name } = spec;
    const bindings = this.#bindingsOf(kind, name);
    const body = t(`build.remove.${kind}`, { messages: this.held(kind, name), bindings: bindings.length });
    if (!(await confirm({ title: t('build.remove.title', { name }), body, action: t('ui.delete') }))) return;
    const lost = this.held(kind, name);
    await deleteObject(this.#bench.vhost, kind, name);
    this.#bench.selection = undefined;
    this.#edits.record({ label: t('build.edits.remove', { name }), lost, undo: () => this.#declare(spec, bindings) });
  }

  /** AMQP cannot change a declaration, so the object is deleted and declared again with its bindings. */
  async redeclare(kind: Kind, old: Spec, next: Spec): Promise<void> {
    const lost = this.held(kind, old.name);
    await this.#replace(kind, old, next);
    this.#edits.record({
      label: t('build.edits.change', { name: old.name }),
      lost,
      undo: () => this.#replace(kind, next, old),
      wouldLose: () => this.held(kind, old.name),
    });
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

  #bindingsOf(kind: Kind, name: string): BindingSpec[] {
    return [...(this.#bench.feed.state?.bindings.values() ?? [])].filter(
      ({ source, destination, destinationKind }) =>
        source !== '' &&
        ((kind === 'exchange' && source === name) || (destinationKind === kind && destination === name)),
    );
  }

  async #declare(spec: Spec, bindings: readonly BindingSpec[]): Promise<void> {
    const { vhost, actors } = this.#bench;
    await ('internal' in spec ? declareExchange(vhost, spec) : declareQueue(vhost, spec));
    for (const binding of bindings) await bind(vhost, binding);
    if ('internal' in spec) return;
    // Deleting the queue cancelled its consumers. The built-in ones subscribe again.
    for (const actor of actors.settings) {
      if (actor.kind !== 'consumer' || actor.queue !== spec.name || !actor.running) continue;
      await actors.command(actor.name, { type: 'stop' });
      await actors.command(actor.name, { type: 'start' });
    }
  }

  async #replace(kind: Kind, old: Spec, next: Spec): Promise<void> {
    const { vhost, feed } = this.#bench;
    // A trial under another name comes first, so that a refused setting costs no messages.
    const trial = `${old.name.slice(0, 50)}.trial-${Date.now()}`;
    await this.#declare({ ...next, name: trial }, []);
    await deleteObject(vhost, kind, trial);

    const bindings = this.#bindingsOf(kind, old.name);
    const fleeting = bindings
      .flatMap(({ source }) => feed.state?.exchanges.get(source) ?? [])
      .filter(({ name, autoDelete }) => autoDelete && name !== old.name);
    await deleteObject(vhost, kind, old.name);
    for (const exchange of fleeting) await declareExchange(vhost, exchange);
    await this.#declare(next, bindings);
  }
}
