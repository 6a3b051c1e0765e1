import { isDeepStrictEqual } from 'node:util';
import { parseInput, type Snapshot } from '#broker/contract';
import {
  actorSchema,
  noCounts,
  type Actor,
  type ActorStatus,
  type Endpoint,
  type Scene,
  type SceneBinding,
  type StagedEvent,
} from '../contract/index.ts';
import type { StepControl } from '../kit/lesson.ts';
import { sceneOf, type Part } from '../kit/parts.ts';
import type { Action } from './actions.ts';
import { ControlError, type Driver } from './driver.ts';
import { Seen } from './seen.ts';

/** A program cannot watch the broker as a control does, so it pauses for this long in place of waiting for something. */
export const UNTIL_MS = 1500;
/** A control that polls for something would never end, since nothing happens in a dry run. */
const MAX_ACTIONS = 2000;

type DriverApi = Pick<Driver, keyof Driver>;
type Arguments<Method extends keyof Driver> = Driver[Method] extends (...given: infer List) => unknown ? List : never;

const done = Promise.resolve();

/**
 * Stands in for the driver, and notes what a control would do without doing it. It keeps a scene of its own up to
 * date, so that a later action meets what an earlier one changed. The broker seems idle and empty throughout.
 */
export class DryRun implements DriverApi {
  readonly isDryRun = true;
  readonly seen: Seen;
  scene: Scene;
  /** The last control was a challenge's run. */
  isTrial = false;
  readonly #endpoint: Endpoint;
  /** Counts the messages of each producer. */
  readonly #sent: Map<string, number>;
  #actions: Action[] = [];
  #isSending = false;

  constructor(scene: Scene, snapshot: Snapshot, endpoint: Endpoint, sent: Iterable<[string, number]> = []) {
    this.scene = scene;
    this.#endpoint = endpoint;
    this.#sent = new Map(sent);
    const controls = { ...snapshot.controls, paused: false };
    this.seen = new Seen({ ...snapshot, controls, clients: [], publishers: [], queues: [], consumers: [] });
  }

  async press(control: StepControl, values: Record<string, string>): Promise<Action[]> {
    this.#actions = [];
    this.isTrial = false;
    await control.run(this as DriverApi as Driver, values);
    return this.#actions;
  }

  get statuses(): ActorStatus[] {
    const idle = { counts: noCounts(), held: [], unfinished: 0, recent: [] };
    return this.scene.actors.map((actor) => ({ ...idle, actor, state: actor.running ? 'running' : 'stopped' }));
  }

  status(name: string): ActorStatus {
    const status = this.statuses.find(({ actor }) => actor.name === name);
    if (!status) throw new ControlError('gone', name);
    return status;
  }

  async add(...parts: Part[]): Promise<void> {
    const { actors, exchanges, queues, bindings } = sceneOf(parts);
    const replace = <Item extends { name: string }>(kind: 'queue' | 'exchange', old: Item[], added: Item[]): Item[] => {
      for (const item of added) {
        if (old.some((other) => other.name === item.name && !isDeepStrictEqual(other, item)))
          this.#note({ do: 'delete', kind, name: item.name });
      }
      return [...old.filter(({ name }) => !added.some((item) => item.name === name)), ...added];
    };
    this.scene = {
      ...this.scene,
      exchanges: replace('exchange', this.scene.exchanges, exchanges),
      queues: replace('queue', this.scene.queues, queues),
      bindings: [...this.scene.bindings, ...bindings],
    };
    if (parts.length > actors.length) this.#note({ do: 'declare', topology: { exchanges, queues, bindings } });
    for (const actor of actors) this.#note({ do: actor.running ? 'start' : 'stop', actor: this.#put(actor) });
    return done;
  }

  async remove(...parts: Part[]): Promise<void> {
    const { actors, bindings, queues } = sceneOf(parts);
    for (const actor of actors) this.#note({ do: 'stop', actor: this.#put({ ...actor, running: false }) });
    this.#unbind(bindings);
    for (const { name } of queues) this.#note({ do: 'delete', kind: 'queue', name });
    const kept = this.scene.queues.filter(({ name }) => !queues.some((queue) => queue.name === name));
    this.scene = { ...this.scene, queues: kept };
    return done;
  }

  rebind(binding: Part): Promise<void> {
    const [wanted] = sceneOf([binding]).bindings;
    this.#unbind(
      this.scene.bindings.filter((old) => old.source === wanted?.source && old.destination === wanted.destination),
    );
    return this.add(binding);
  }

  async change(...[name, settings]: Arguments<'change'>): Promise<void> {
    const before = this.status(name).actor;
    this.#note({ do: 'change', before, actor: this.#put(parseInput(actorSchema, { ...before, ...settings })) });
    return done;
  }

  async send(...[name, { key, count = 1, perSecond = 0, ...message } = {}]: Arguments<'send'>): Promise<number> {
    if (key !== undefined) message.routingKeys = [key];
    const producer = parseInput(actorSchema, { ...this.status(name).actor, ...message });
    if (producer.kind !== 'producer') throw new ControlError('gone', name);
    const sent = this.#sent.get(name) ?? 0;
    this.#sent.set(name, sent + count);
    const keys = producer.routingKeys;
    const turn = message.routingKeys || producer.calls ? 0 : sent % keys.length;
    producer.routingKeys = [...keys.slice(turn), ...keys.slice(0, turn)];
    const last = this.#actions.at(-1);
    if (this.#isSending && producer.calls && last?.do === 'send' && last.producer.name === name) {
      // The control did not wait for the last call's reply, so the two are in flight together.
      last.producer = { ...producer, calls: 'parallel', routingKeys: [...last.producer.routingKeys, ...keys] };
    } else this.#note({ do: 'send', producer, first: sent + 1, count, perSecond });
    this.#isSending = true;
    await done;
    this.#isSending = false;
    return 0;
  }

  async begin(...given: Arguments<'begin'>): Promise<void> {
    await this.send(...given);
  }

  async start(...names: string[]): Promise<void> {
    for (const name of names) this.#note({ do: 'start', actor: this.#setRunning(name, true) });
    return done;
  }

  async stop(name: string): Promise<void> {
    this.#note({ do: 'stop', actor: this.#setRunning(name, false) });
    return done;
  }

  async settle(...[name, how, requeue = false]: Arguments<'settle'>): Promise<void> {
    const { actor } = this.status(name);
    if (actor.kind === 'consumer') this.#note({ do: 'settle', actor, settlement: { how, requeue } });
    return done;
  }

  async connectOnce(...[{ operations = [], address }]: Arguments<'connectOnce'>): Promise<void> {
    const usual = { endpoint: this.#endpoint, vhost: this.seen.state.vhost };
    const { endpoint, vhost, tls = false, port } = { ...usual, ...address?.(usual.endpoint, usual.vhost) };
    this.#note({ do: 'connect', endpoint, vhost, tls, port: port ?? endpoint.amqpPort, operations });
    return done;
  }

  async purge(queue: string): Promise<void> {
    this.#note({ do: 'purge', queue });
    return done;
  }

  async wait(durationMs: number): Promise<void> {
    this.#note({ do: 'wait', durationMs });
    return done;
  }

  async startEmpty(adjust = (actor: Actor): Actor => ({ ...actor, running: true })): Promise<void> {
    for (const before of this.scene.actors) {
      const actor = this.#put(adjust(before));
      if (actor.running && !before.running) this.#note({ do: 'start', actor });
    }
    this.#sent.clear();
    return done;
  }

  readonly kill = (name: string): Promise<void> => this.#stage('kill', this.#setRunning(name, false));
  readonly freeze = (name: string): Promise<void> => this.#stage('freeze', this.status(name).actor);
  readonly cut = (name: string): Promise<void> => this.#stage('cut', this.status(name).actor);
  readonly restart: Driver['restart'] = (mode) => this.#stage(mode === 'crash' ? 'crash' : 'restart');
  readonly fault: Driver['fault'] = (faults) => this.#stage(Object.values(faults).some(Boolean) ? 'fault' : 'recover');
  readonly firehose: Driver['firehose'] = (tracing) => this.#stage(tracing ? 'traceOn' : 'traceOff');
  readonly until = (): Promise<void> => this.wait(UNTIL_MS);
  readonly whilePaused: Driver['whilePaused'] = (task) => task();
  readonly record: Driver['record'] = (task) => task().then(() => undefined);
  readonly report = (): void => void (this.isTrial = true);

  // These concern only the judge and the charts.
  readonly isAside = (): boolean => false;
  readonly redeliver = (): Promise<void> => done;
  readonly republish = (): Promise<null> => Promise.resolve(null);
  readonly afresh = (): Promise<void> => done;
  readonly catchUp = (): Promise<void> => done;
  readonly measure = (): void => undefined;

  #note(action: Action): void {
    if (this.#actions.push(action) > MAX_ACTIONS) throw new Error('a control did not end in a dry run');
  }

  #stage(event: StagedEvent, actor?: Actor): Promise<void> {
    this.#note({ do: 'stage', event, actor });
    return done;
  }

  #put(actor: Actor): Actor {
    const actors = new Map(this.scene.actors.map((other) => [other.name, other])).set(actor.name, actor);
    this.scene = { ...this.scene, actors: [...actors.values()] };
    return actor;
  }

  #setRunning(name: string, running: boolean): Actor {
    return this.#put({ ...this.status(name).actor, running });
  }

  #unbind(bindings: readonly SceneBinding[]): void {
    for (const binding of bindings) this.#note({ do: 'unbind', binding });
    const kept = this.scene.bindings.filter((old) => !bindings.some((binding) => isDeepStrictEqual(old, binding)));
    this.scene = { ...this.scene, bindings: kept };
  }
}
