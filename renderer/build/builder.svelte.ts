import type { Actor, ActorInput, Scene } from '#tutorials/contract';
import { createContext } from 'svelte';
import { t } from '../i18n/index.ts';
import type { Bench } from '../live/bench.svelte.ts';
import { isBuiltInExchange } from '../live/graph.ts';
import { nodeId, parseNodeId } from '../live/node-id.ts';
import { confirm, toast } from '../ui/index.ts';
import { Edits } from './edits.svelte.ts';
import { applyScene, exportScene, namesBeyond } from './scenes.ts';
import { depthOf, TopologyEdits } from './topology-edits.ts';
import type { BindingSpec, ExchangeSpec, QueueSpec } from './topology.ts';

type DialogRequest =
  | { kind: 'queue'; change?: { old: QueueSpec; draft: QueueSpec } }
  | { kind: 'exchange'; change?: ExchangeSpec }
  | { kind: 'binding'; initial: Partial<BindingSpec>; existing: BindingSpec[] }
  | { kind: 'scenes'; file?: { title: string; scene: Scene } };

/** What the user can build on the canvas. Every change is made on the broker, and comes back through the feed. */
export class Builder {
  readonly edits = new Edits();
  readonly topology: TopologyEdits;
  dialog = $state.raw<DialogRequest>();
  readonly #bench: Bench;

  constructor(bench: Bench) {
    this.#bench = bench;
    this.topology = new TopologyEdits(bench, this.edits);
  }

  async addActor(kind: Actor['kind']): Promise<void> {
    const { actors } = this.#bench;
    let number = 1;
    while (actors.find(`${kind}-${number}`)) number++;
    const name = `${kind}-${number}`;
    await actors.save(kind === 'consumer' ? { kind, name, workMs: 1000 } : { kind, name });
    this.edits.record({ label: t('build.edits.add', { name }), undo: () => actors.command(name, { type: 'remove' }) });
    this.#bench.reveal(nodeId(kind === 'producer' ? 'sender' : 'worker', name));
  }

  async changeActor(next: ActorInput): Promise<void> {
    const { actors } = this.#bench;
    const old = actors.find(next.name);
    // One that failed, on a name that did not exist say, gets another try with its new settings.
    await actors.save({ ...next, running: old?.state === 'failed' || old?.actor.running });
    if (old)
      this.edits.record({ label: t('build.edits.change', { name: next.name }), undo: () => actors.save(old.actor) });
  }

  async removeActor(actor: Actor): Promise<void> {
    const { actors } = this.#bench;
    const { name } = actor;
    const hasOwnMessages =
      actor.kind === 'consumer' && (actor.subscribe ?? (actor.ack === 'auto' && actors.find(name)?.held.length));
    if (
      hasOwnMessages &&
      !(await confirm({
        title: t('build.remove.title', { name }),
        body: t('build.remove.worker'),
        action: t('ui.delete'),
      }))
    )
      return;
    await actors.command(name, { type: 'remove' });
    this.#bench.selection = undefined;
    this.edits.record({ label: t('build.edits.remove', { name }), undo: () => actors.save(actor) });
  }

  askForBinding(initial: Partial<BindingSpec>): void {
    this.dialog = { kind: 'binding', initial, existing: [...(this.#bench.feed.state?.bindings.values() ?? [])] };
  }

  /** Does what dragging from one node to another means. */
  async join(fromId: string, toId: string): Promise<void> {
    const [from, to] = [parseNodeId(fromId), parseNodeId(toId)];
    const { actors, feed } = this.#bench;
    const sender = from.kind === 'sender' ? actors.find(from.name)?.actor : undefined;
    const worker = to.kind === 'worker' ? actors.find(to.name)?.actor : undefined;
    const queue = from.kind === 'queue' ? feed.state?.queues.get(from.name) : undefined;

    if (sender?.kind === 'producer' && to.kind === 'exchange') {
      await this.changeActor({ ...sender, exchange: to.name });
    } else if (sender?.kind === 'producer' && to.kind === 'queue') {
      await this.changeActor({ ...sender, exchange: '', routingKeys: [to.name] });
    } else if (queue && worker?.kind === 'consumer') {
      await this.changeActor({ ...worker, queue: queue.name, subscribe: undefined });
    } else if (queue && to.kind === 'exchange') {
      this.dialog = {
        kind: 'queue',
        change: {
          old: queue,
          draft: { ...queue, arguments: { ...queue.arguments, 'x-dead-letter-exchange': to.name } },
        },
      };
    } else if (from.kind === 'exchange' && (from.name === '' || to.name === '')) {
      toast(t('build.join.defaultExchange'), { tone: 'warn' });
    } else if (from.kind === 'exchange' && (to.kind === 'queue' || to.kind === 'exchange')) {
      this.askForBinding({ source: from.name, destination: to.name, destinationKind: to.kind });
    } else if (from.kind === 'exchange' && worker?.kind === 'consumer') {
      const key = feed.state?.exchanges.get(from.name)?.type === 'topic' ? '#' : '';
      await this.changeActor({ ...worker, queue: '', subscribe: { exchange: from.name, routingKeys: [key] } });
    } else {
      toast(t('build.join.impossible'), { tone: 'warn' });
    }
  }

  /** Sends one message from the selected producer, or else from the first. */
  async sendOne(): Promise<void> {
    const { actors, selection } = this.#bench;
    const producers = actors.settings.filter(({ kind }) => kind === 'producer');
    const producer = producers.find(({ name }) => nodeId('sender', name) === selection?.id) ?? producers[0];
    if (producer) await actors.command(producer.name, { type: 'send' });
    else toast(t('build.noProducer'));
  }

  async removeSelected(): Promise<void> {
    const { actors, feed, selection } = this.#bench;
    if (selection?.kind !== 'node') return;
    const { kind, name } = parseNodeId(selection.id);
    const queue = feed.state?.queues.get(name);
    const exchange = feed.state?.exchanges.get(name);
    const actor = actors.find(name)?.actor;
    if (kind === 'queue' && queue) await this.topology.remove(kind, queue);
    else if (kind === 'exchange' && exchange && !isBuiltInExchange(name)) await this.topology.remove(kind, exchange);
    else if ((kind === 'sender' || kind === 'worker') && actor) await this.removeActor(actor);
  }

  /** The messages in the vhost's queues, but for those that a scene keeps as they are. */
  messagesBeyond(scene?: Scene): number {
    const { state } = this.#bench.feed;
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- a local that is never changed
    const kept = new Set(scene?.queues.map(({ name }) => name));
    return [...(state?.queues.keys() ?? [])].reduce(
      (sum, name) => sum + (kept.has(name) ? 0 : depthOf(state, name)),
      0,
    );
  }

  async openScene(title: string, scene: Scene, replace: boolean): Promise<void> {
    const { vhost } = this.#bench;
    const before = await exportScene(vhost);
    const lost = replace ? this.messagesBeyond(scene) : 0;
    await applyScene(vhost, scene, replace);
    this.#bench.selection = undefined;
    if (replace) this.#bench.setFocus([]);
    this.edits.record({
      label: t('build.edits.open', { name: title }),
      lost,
      undo: () => applyScene(vhost, before, true),
      wouldLose: () => this.messagesBeyond(before),
      wouldDelete: () => namesBeyond(this.#bench.feed.state, [before, scene]),
    });
  }
}

export const [useBuilder, provideBuilder] = createContext<Builder>();
