import type { Actor, ActorInput, Scene } from '#tutorials/contract';
import { createContext } from 'svelte';
import { t } from '../i18n/index.ts';
import type { Bench } from '../live/bench.svelte.ts';
import { isBuiltInExchange } from '../live/graph.ts';
import { routingType } from '../live/names.ts';
import { nodeId, parseNodeId } from '../live/node-id.ts';
import { confirm, toast } from '../ui/index.ts';
import { Edits } from './edits.svelte.ts';
import { messagesBeyond } from './holdings.ts';
import { joinOf, startsJoins } from './joins.ts';
import { applyScene, exportScene } from './scenes.ts';
import { TopologyEdits } from './topology-edits.ts';
import type { BindingSpec, ExchangeSpec, QueueSpec } from './topology.ts';

type DialogRequest =
  | { kind: 'queue'; old?: QueueSpec; draft?: QueueSpec }
  | { kind: 'exchange'; old?: ExchangeSpec }
  | { kind: 'join'; from: string }
  | { kind: 'binding'; initial: Partial<BindingSpec>; existing: BindingSpec[] }
  | { kind: 'scenes'; file?: { title: string; scene: Scene } };

/** What the user can build on the canvas. Every change is made on the broker, and comes back through the feed. */
export class Builder {
  readonly edits: Edits;
  readonly topology: TopologyEdits;
  dialog = $state.raw<DialogRequest>();
  readonly #bench: Bench;

  constructor(bench: Bench) {
    this.#bench = bench;
    this.edits = new Edits(bench);
    this.topology = new TopologyEdits(bench, this.edits);
  }

  async addActor(kind: Actor['kind']): Promise<void> {
    const { actors } = this.#bench;
    let number = 1;
    while (actors.find(`${kind}-${number}`)) number++;
    const name = `${kind}-${number}`;
    await actors.save(kind === 'consumer' ? { kind, name, workMs: 1000 } : { kind, name });
    this.edits.record({ verb: 'add', name, undo: { do: 'remove-actor', name } });
    this.#bench.reveal(nodeId(kind === 'producer' ? 'sender' : 'worker', name));
  }

  async changeActor(next: ActorInput): Promise<void> {
    const { actors } = this.#bench;
    const old = actors.find(next.name);
    // One that failed, on a name that did not exist say, gets another try with its new settings.
    await actors.save({ ...next, running: old?.state === 'failed' || old?.actor.running });
    if (old) this.edits.record({ verb: 'change', name: next.name, undo: { do: 'save-actor', actor: old.actor } });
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
    this.edits.record({ verb: 'remove', name, undo: { do: 'save-actor', actor } });
  }

  askForBinding(initial: Partial<BindingSpec>): void {
    this.dialog = { kind: 'binding', initial, existing: [...(this.#bench.feed.state?.bindings.values() ?? [])] };
  }

  /** The keyboard's way to drag: asks what to join the selected node to. */
  askForJoin(): void {
    const { selection } = this.#bench;
    if (selection?.kind === 'node' && startsJoins(parseNodeId(selection.id).kind))
      this.dialog = { kind: 'join', from: selection.id };
  }

  async join(fromId: string, toId: string): Promise<void> {
    const [from, to] = [parseNodeId(fromId), parseNodeId(toId)];
    const { actors, feed } = this.#bench;
    const join = joinOf(fromId, toId);
    const actor = actors.find(from.kind === 'sender' ? from.name : to.name)?.actor;
    const queue = feed.state?.queues.get(from.name);

    if (join === 'publish' && actor?.kind === 'producer') {
      await this.changeActor({ ...actor, exchange: to.name });
    } else if (join === 'sendToQueue' && actor?.kind === 'producer') {
      await this.changeActor({ ...actor, exchange: '', routingKeys: [to.name] });
    } else if (join === 'consume' && actor?.kind === 'consumer') {
      await this.changeActor({ ...actor, queue: from.name, subscribe: undefined });
    } else if (join === 'subscribe' && actor?.kind === 'consumer') {
      const key = routingType(feed.state?.exchanges.get(from.name)) === 'topic' ? '#' : '';
      await this.changeActor({ ...actor, queue: '', subscribe: { exchange: from.name, routingKeys: [key] } });
    } else if (join === 'deadLetter' && queue) {
      const draft = { ...queue, arguments: { ...queue.arguments, 'x-dead-letter-exchange': to.name } };
      this.dialog = { kind: 'queue', old: queue, draft };
    } else if (join === 'bind') {
      const destinationKind = to.kind === 'queue' ? 'queue' : 'exchange';
      this.askForBinding({ source: from.name, destination: to.name, destinationKind });
    } else {
      const isDefault = from.kind === 'exchange' && (from.name === '' || to.name === '');
      toast(t(isDefault ? 'build.join.defaultExchange' : 'build.join.impossible'), { tone: 'warn' });
    }
  }

  tidy(): void {
    const { positions } = this.#bench;
    this.#bench.arrange([]);
    if (positions.length > 0) this.edits.record({ verb: 'tidy', name: '', undo: { do: 'arrange', positions } });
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
    if (kind === 'queue' && queue) await this.topology.remove(queue);
    else if (kind === 'exchange' && exchange && !isBuiltInExchange(name)) await this.topology.remove(exchange);
    else if ((kind === 'sender' || kind === 'worker') && actor) await this.removeActor(actor);
  }

  async openScene(title: string, scene: Scene, replace: boolean): Promise<void> {
    const bench = this.#bench;
    const before = await exportScene(bench.vhost, bench.positions);
    const lost = replace ? messagesBeyond(bench.feed.state, scene) : 0;
    await applyScene(bench.vhost, scene, replace);
    bench.selection = undefined;
    if (replace || scene.positions) {
      bench.focus = [];
      bench.arrange(scene.positions ?? []);
    }
    const inPlaceOf = { queues: scene.queues, exchanges: scene.exchanges };
    this.edits.record({ verb: 'open', name: title, lost, undo: { do: 'open-scene', scene: before, inPlaceOf } });
  }
}

export const [useBuilder, provideBuilder] = createContext<Builder>();
