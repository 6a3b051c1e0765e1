import type { Actor, ActorInput, AppliedEdit, EditChangeInput, Scene } from '#tutorials/contract';
import { createContext } from 'svelte';
import { forgetDrafts } from '../canvas/draft.svelte.ts';
import { Edits } from '../canvas/edits.svelte.ts';
import { isBuiltInExchange } from '../canvas/graph/graph.ts';
import { nodeId, parseNodeId } from '../canvas/graph/node-id.ts';
import { joinOf, startsJoins } from '../canvas/joins.ts';
import type { CanvasState } from '../canvas/state.svelte.ts';
import { t } from '../i18n/index.ts';
import { toast } from '../ui/index.ts';
import { askToEdit, edit } from '../ui/plan/question.svelte.ts';
import { routingType } from '../ui/topology/names.ts';
import { kindOf, type BindingSpec, type ExchangeSpec, type QueueSpec, type Spec } from '../ui/topology/specs.ts';
import { positionsBeside } from './scenes.ts';

type DialogRequest =
  | { kind: 'queue'; old?: QueueSpec; draft?: QueueSpec }
  | { kind: 'exchange'; old?: ExchangeSpec }
  | { kind: 'join'; from: string }
  | { kind: 'binding'; initial: Partial<BindingSpec> }
  | { kind: 'scenes'; file?: { title: string; scene: Scene } };

function endsOf({ source, destination }: BindingSpec): string {
  return `${source} → ${destination}`;
}

/** What the user can build on the canvas. Every change is made on the broker, and comes back through the feed. */
export class Builder {
  readonly edits: Edits;
  dialog = $state.raw<DialogRequest>();
  readonly #canvas: CanvasState;

  constructor(canvas: CanvasState) {
    this.#canvas = canvas;
    this.edits = new Edits(canvas);
  }

  async addActor(kind: Actor['kind']): Promise<void> {
    const { actors } = this.#canvas;
    let number = 1;
    while (actors.find(`${kind}-${number}`)) number++;
    const name = `${kind}-${number}`;
    const actor = kind === 'consumer' ? { kind, name, workMs: 1000 } : { kind, name };
    await this.#editActor('add', name, { do: 'add-actor', actor }, t('ui.add'));
    forgetDrafts(this.#canvas.vhost, `${kind} ${name}`);
    this.#canvas.reveal(nodeId(kind === 'producer' ? 'sender' : 'worker', name));
  }

  /** Gives false if the user, told what it would lose, did not go ahead. */
  changeActor(actor: ActorInput): Promise<boolean> {
    return this.#editActor('change', actor.name, { do: 'change-actor', actor }, t('build.apply'));
  }

  async stopActor(name: string): Promise<void> {
    const question = { title: t('build.actor.stop', { name }), action: t('inspector.actor.stop') };
    await edit(this.#canvas.vhost, [{ do: 'stop-actor', name }], question);
  }

  async #editActor(
    verb: 'add' | 'change' | 'remove',
    name: string,
    change: EditChangeInput,
    action: string,
  ): Promise<boolean> {
    const applied = await edit(this.#canvas.vhost, [change], { title: t(`build.actor.${verb}`, { name }), action });
    if (!applied) return false;
    this.edits.record(verb, name, applied);
    await this.#canvas.actors.refresh();
    return true;
  }

  readonly declared = (spec: Spec, applied: AppliedEdit, isNew: boolean): void => {
    this.edits.record(isNew ? 'add' : 'change', spec.name, applied);
    if (isNew) this.#canvas.show({ kind: kindOf(spec), id: spec.name });
  };

  readonly bound = (binding: BindingSpec, applied: AppliedEdit): void => {
    this.edits.record('bind', endsOf(binding), applied);
  };

  async unbind(binding: BindingSpec): Promise<void> {
    const name = endsOf(binding);
    const question = { title: t('build.unbind.title', { name }), action: t('build.unbind.button') };
    this.edits.record('unbind', name, await edit(this.#canvas.vhost, [{ do: 'unbind', binding }], question));
  }

  async #remove(spec: Spec): Promise<void> {
    const [kind, { name }] = [kindOf(spec), spec];
    const question = {
      title: t('build.remove.title', { name }),
      body: t(`build.remove.${kind}`),
      action: t('ui.delete'),
    };
    const applied = await askToEdit(this.#canvas.vhost, [{ do: 'delete', kind, name }], question);
    if (applied) this.#canvas.selection = undefined;
    this.edits.record('remove', name, applied);
  }

  async purge(name: string): Promise<void> {
    const question = {
      title: t('build.purge.title', { name }),
      body: t('build.purge.body'),
      action: t('build.purge.button'),
    };
    await askToEdit(this.#canvas.vhost, [{ do: 'purge', name }], question);
  }

  askToChange(old: Spec): void {
    this.dialog = 'internal' in old ? { kind: 'exchange', old } : { kind: 'queue', old };
  }

  askForBinding(initial: Partial<BindingSpec>): void {
    this.dialog = { kind: 'binding', initial };
  }

  /** A keyboard cannot drag, so this asks what to join the selected node to. */
  askForJoin(): void {
    const { selection } = this.#canvas;
    if (selection?.kind === 'node' && startsJoins(parseNodeId(selection.id).kind))
      this.dialog = { kind: 'join', from: selection.id };
  }

  async join(fromId: string, toId: string): Promise<void> {
    const [from, to] = [parseNodeId(fromId), parseNodeId(toId)];
    const { actors, feed } = this.#canvas;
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
    const { positions } = this.#canvas;
    this.#canvas.arrange([]);
    if (positions.length > 0) this.edits.record('tidy', '', undefined, positions);
  }

  /** Sends one message from the selected producer, or else from the first. */
  async sendOne(): Promise<void> {
    const { actors, selection } = this.#canvas;
    const producers = actors.settings.filter(({ kind }) => kind === 'producer');
    const producer = producers.find(({ name }) => nodeId('sender', name) === selection?.id) ?? producers[0];
    if (producer) await actors.command(producer.name, { type: 'send' });
    else toast(t('build.noProducer'));
  }

  async removeSelected(): Promise<void> {
    const { actors, feed, selection } = this.#canvas;
    if (selection?.kind !== 'node') return;
    const { kind, name } = parseNodeId(selection.id);
    const queue = feed.state?.queues.get(name);
    const exchange = feed.state?.exchanges.get(name);
    const actor = actors.find(name)?.actor;
    if (kind === 'queue' && queue) await this.#remove(queue);
    else if (kind === 'exchange' && exchange && !isBuiltInExchange(name)) await this.#remove(exchange);
    else if ((kind === 'sender' || kind === 'worker') && actor) {
      const isGone = await this.#editActor('remove', name, { do: 'remove-actor', name }, t('ui.delete'));
      if (isGone) this.#canvas.selection = undefined;
    }
  }

  /** Lays out a scene that has just been opened, and records that. */
  openedScene(title: string, scene: Scene, replace: boolean, applied: AppliedEdit): void {
    const canvas = this.#canvas;
    const before = canvas.positions;
    const positions = positionsBeside(replace ? [] : before, scene.positions ?? [], applied.plan.renamed);
    const isRearranged = replace || positions.length > before.length;
    canvas.selection = undefined;
    if (replace) forgetDrafts(canvas.vhost);
    if (isRearranged) {
      canvas.focus = [];
      canvas.arrange(positions);
    }
    this.edits.record('open', title, applied, isRearranged ? before : undefined);
  }
}

export const [useBuilder, provideBuilder] = createContext<Builder>();
