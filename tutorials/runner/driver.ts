import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, parseInput, type Change, type Faults } from '#broker/contract';
import type { Operation } from '../actors/operations.ts';
import type { ConnectionOptions } from '../actors/connection.ts';
import type { Sending } from '../actors/producer.ts';
import {
  actorSchema,
  type Actor,
  type ActorCommand,
  type ActorStatus,
  type Endpoint,
  type LessonStatus,
  type Producer,
} from '../contract/index.ts';
import { sceneOf, type ConsumerSettings, type Part, type ProducerSettings } from '../kit/parts.ts';
import { snapshotOf } from '../playground/place.ts';
import { changeBindingOf } from '../playground/scene-changes.ts';
import type { ActorRegistry } from '../playground/actor-registry.ts';
import type { Chart, Charts } from './charts.ts';
import type { FeedWatcher } from './feed-watcher.ts';
import type { Check, Seen } from './seen.ts';
import type { Sandbox } from './sandbox.ts';

/** A quick learner can press Ack while the message is still on its way. */
const DELIVERY = { pollMs: 50, timeoutMs: 1000 };
const ONE_OFF_NAME = 'your app';

/** A control throws this when it cannot act, for a reason that the lesson pane explains. */
export class ControlError extends Error {
  readonly problem: NonNullable<LessonStatus['problem']>;

  constructor(code: ControlError['problem']['code'], actor: string) {
    super(`${code}: ${actor}`);
    this.problem = { code, actor };
  }
}

/** Overrides a producer's settings for some messages, and says how many to send. `key` is short for one routing key. */
type Send = Partial<Producer> & { key?: string; count?: number; perSecond?: number };

interface OneOffClient {
  operations?: readonly Operation[];
  /** Keeps the connection open for the rest of the step. */
  stay?: boolean;
  /** Overrides where it connects, which is otherwise the lesson's vhost. */
  address?: (endpoint: Endpoint, vhost: string) => Partial<ConnectionOptions>;
}

export interface DriverContext {
  sandbox: Sandbox;
  watcher: FeedWatcher;
  charts: Charts;
  stepCharts: readonly Chart[];
  /** Is aborted when the learner leaves or resets the step. */
  signal: AbortSignal;
  onChange: () => void;
  onTrial: () => void;
  onReply: (reply: LessonStatus['reply']) => void;
  onProblem: (problem: LessonStatus['problem']) => void;
}

/** A lesson's controls act through this, on the real broker and only inside the lesson's vhost. */
export class Driver {
  /** `DryRun` has the same methods, and only notes what they would do. */
  readonly isDryRun: boolean = false;
  readonly #context: DriverContext;

  constructor(context: DriverContext) {
    this.#context = context;
  }

  get seen(): Seen {
    return this.#context.watcher.seen;
  }

  get statuses(): ActorStatus[] {
    return this.#registry.list(this.#sandbox.place);
  }

  isAside(name: string): boolean {
    return this.#sandbox.aside.has(name);
  }

  /** Declares and starts these parts. One that exists with other settings is deleted and declared again. */
  async add(...parts: Part[]): Promise<void> {
    const sandbox = this.#sandbox;
    await sandbox.scenes.apply(sandbox.place, sandbox.adapted(sceneOf(parts)), 'amend');
  }

  async remove(...parts: Part[]): Promise<void> {
    const { actors, bindings, queues } = sceneOf(parts);
    const present = new Set(this.statuses.map(({ actor }) => actor.name));
    await this.#registry.remove(
      this.#sandbox.place,
      actors.map(({ name }) => name).filter((name) => present.has(name)),
    );
    await this.#sandbox.scenes.editor.force(this.#sandbox.place, [
      ...bindings.map((binding): Change => ({ do: 'unbind', binding: changeBindingOf(binding) })),
      ...queues.map(({ name }): Change => ({ do: 'delete', kind: 'queue', name })),
    ]);
  }

  /** Binds in place of whatever bound that queue to that exchange. */
  async rebind(binding: Part): Promise<void> {
    const [wanted] = sceneOf([binding]).bindings;
    const { bindings } = await this.#sandbox.scenes.read(this.#sandbox.place);
    const old = bindings.filter(
      ({ source, destination }) => source === wanted?.source && destination === wanted.destination,
    );
    await this.remove(...old.map((item): Part => ({ list: 'bindings', item })));
    await this.add(binding);
  }

  async change(name: string, settings: ProducerSettings | ConsumerSettings): Promise<void> {
    if (this.#isLeftToLearner(name)) return;
    await this.#registry.put(
      this.#sandbox.place,
      parseInput(actorSchema, { ...this.#builtIn(name).actor, ...settings }),
    );
  }

  /** Resolves, with the milliseconds it took, when the broker has the messages, or a caller has its replies. */
  async send(name: string, send: Send = {}): Promise<number> {
    const sending = await this.#ready(name, send);
    const sent = this.#registry.thread.call('send', { vhost: this.#sandbox.place.vhost, name }, sending);
    await this.#unlessLeft(sent);
    return sent;
  }

  /** Starts sending, and does not wait. */
  async begin(name: string, send: Send = {}): Promise<void> {
    const sending = await this.#ready(name, send);
    await this.#registry.thread.call('begin', { vhost: this.#sandbox.place.vhost, name }, sending);
  }

  async start(...names: string[]): Promise<void> {
    for (const name of names) if (!this.#isLeftToLearner(name)) await this.#command(name, { type: 'start' });
  }

  async stop(name: string): Promise<void> {
    if (!this.#isLeftToLearner(name)) await this.#command(name, { type: 'stop' });
  }

  kill(name: string): Promise<void> {
    return this.#command(name, { type: 'kill' });
  }

  freeze(name: string): Promise<void> {
    return this.#command(name, { type: 'freeze' });
  }

  /** Settles the oldest message that a consumer worked by hand is holding. */
  async settle(name: string, how: 'ack' | 'nack' | 'reject', requeue = false): Promise<void> {
    await this.#registry.thread.call('sync');
    for (let waitedMs = 0; this.#builtIn(name).held.length === 0; waitedMs += DELIVERY.pollMs) {
      if (waitedMs >= DELIVERY.timeoutMs) throw new ControlError('holdsNothing', name);
      await this.wait(DELIVERY.pollMs);
    }
    await this.#command(name, { type: 'settle', how, requeue });
  }

  /** Has a one-off client connect and run operations, and shows the learner what it was told. */
  async connectOnce({ operations = [], stay = false, address }: OneOffClient): Promise<void> {
    const { user, vhost } = this.#sandbox.place;
    const endpoint = this.#sandbox.scenes.control.endpoint(user.name);
    try {
      await this.#registry.thread.call(
        'connectOnce',
        { endpoint, vhost, name: ONE_OFF_NAME, incognito: true, ...address?.(endpoint, vhost) },
        operations,
        stay,
      );
      this.#context.onReply({ ok: true, text: '' });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.#context.onReply({ ok: false, text: error.message });
    }
  }

  /** Restarts this vhost alone, through the broker's real recovery. */
  async restart(mode: 'clean' | 'crash'): Promise<void> {
    await this.#sandbox.api('POST', 'warren/faults', { mode }, 'restart');
  }

  async fault(faults: Partial<Faults>): Promise<void> {
    await this.#sandbox.api('PATCH', 'warren/faults', faults);
  }

  /** Drops an actor's connection from the broker's side, as a network failure would. */
  async cut(name: string): Promise<void> {
    const { clients } = await snapshotOf(this.#sandbox.scenes.control, this.#sandbox.place);
    const client = clients.find((each) => (each.actor ?? each.name) === name && each.closedAt === null);
    if (!client) throw new ControlError(this.#sandbox.aside.has(name) ? 'aside' : 'gone', name);
    await this.#sandbox.api('POST', 'warren/faults', { client: client.id }, 'cut');
  }

  async firehose(tracing: boolean): Promise<void> {
    await this.#sandbox.configure({ tracing });
  }

  /** Does something while the vhost delivers nothing, which holds back even a program that cannot be stopped. */
  async whilePaused<Result>(task: () => Promise<Result>): Promise<Result> {
    const sandbox = this.#sandbox;
    await sandbox.api('PUT', 'warren/pause');
    return task().finally(() => sandbox.api('DELETE', 'warren/pause'));
  }

  async purge(queue: string): Promise<void> {
    await this.#sandbox.scenes.editor.force(this.#sandbox.place, [{ do: 'purge', name: queue }]);
  }

  /** Takes a queue's first message and gives it back, as a consumer does that dies before its work. */
  async redeliver(queue: string): Promise<void> {
    await this.#sandbox.api(
      'POST',
      'queues',
      { count: 1, ackmode: 'ack_requeue_true', encoding: 'auto' },
      queue,
      'get',
    );
  }

  /** Puts a copy of a traced message in a queue, and returns the copy's number. */
  async republish(message: number, queue: string): Promise<number | null> {
    const target = { exchange: '', routingKey: queue };
    const response = await this.#sandbox.api('POST', 'warren/messages', target, String(message), 'republish');
    return ((await response.json()) as { id: number | null }).id;
  }

  /** Forgets what has been seen, so that the goals judge only what comes next. */
  afresh(): Promise<void> {
    return this.#context.watcher.afresh();
  }

  /** Empties the queues and restarts the actors as the learner has set them up, or as `adjust` changes that. */
  async startEmpty(adjust = (actor: Actor): Actor => ({ ...actor, running: true })): Promise<void> {
    const sandbox = this.#sandbox;
    const scene = await sandbox.scenes.read(sandbox.place);
    await sandbox.arrange({ ...scene, actors: scene.actors.map(adjust) }, 'amend');
    await this.afresh();
  }

  /** Brings `seen` and the actors' statuses up to this moment. */
  async catchUp(): Promise<void> {
    await this.#registry.thread.call('sync');
    this.#context.watcher.catchUp();
  }

  /** Tells the goals how a challenge's run stands. */
  report(trial: Seen['trial']): void {
    this.#context.signal.throwIfAborted();
    this.seen.trial = trial;
    this.#context.onTrial();
  }

  /** Waits for the broker to report something, and goes on regardless if it never does: the goals then say why. */
  async until(check: Check): Promise<void> {
    await this.#context.watcher.until(check, this.#context.signal);
    this.#context.signal.throwIfAborted();
  }

  wait(durationMs: number): Promise<void> {
    return sleep(durationMs, undefined, { signal: this.#context.signal });
  }

  measure(series: string, value: number): void {
    this.#context.charts.measure(series, Math.round(value));
    this.#context.onChange();
  }

  /** Draws the step's line charts for as long as the task runs. */
  record(task: () => Promise<unknown>): Promise<void> {
    const { charts, stepCharts, onChange, signal } = this.#context;
    const now = { seen: this.seen, counts: (name: string) => this.status(name).counts };
    return charts.record(stepCharts, task, { now, signal, onChange, catchUp: () => this.catchUp() });
  }

  status(name: string): ActorStatus {
    const status = this.statuses.find(({ actor }) => actor.name === name);
    if (!status) throw new ControlError('gone', name);
    return status;
  }

  /** Every action goes through here, so a control that was overtaken by Reset stops at its next one. */
  get #sandbox(): Sandbox {
    this.#context.signal.throwIfAborted();
    return this.#context.sandbox;
  }

  get #registry(): ActorRegistry {
    return this.#sandbox.scenes.registry;
  }

  /** Says so if the actor has stepped aside. The control then goes on with the other actors. */
  #isLeftToLearner(actor: string): boolean {
    if (this.isAside(actor)) this.#context.onProblem({ code: 'aside', actor });
    return this.isAside(actor);
  }

  #builtIn(name: string): ActorStatus {
    if (this.#sandbox.aside.has(name)) throw new ControlError('aside', name);
    return this.status(name);
  }

  async #command(name: string, command: ActorCommand): Promise<void> {
    this.#builtIn(name);
    await this.#registry.command(this.#sandbox.place, name, command);
  }

  async #ready(name: string, { key, count = 1, perSecond, ...message }: Send): Promise<Sending> {
    await this.#registry.thread.call('sync');
    const { state, actor } = this.#builtIn(name);
    if (key !== undefined) message.routingKeys = [key];
    parseInput(actorSchema, { ...actor, ...message });
    if (state !== 'running' && state !== 'blocked') await this.start(name);
    return { count, perSecond, message };
  }

  #unlessLeft(task: Promise<unknown>): Promise<unknown> {
    const { signal } = this.#context;
    return new Promise((resolve, reject) => {
      const leave = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', leave);
      void task.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave));
    });
  }
}
