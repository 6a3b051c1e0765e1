import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, parseInput, type Change, type Faults } from '#broker/contract';
import type { Errand } from '../actors/operations.ts';
import type { LinkOptions } from '../actors/connection.ts';
import type { Sending } from '../actors/producer.ts';
import {
  actorSchema,
  type ActorCommand,
  type ActorStatus,
  type Endpoint,
  type PlayState,
  type Producer,
} from '../contract/index.ts';
import type { Chart, Check } from '../kit/lesson.ts';
import { sceneOf, type ConsumerSettings, type Part, type ProducerSettings } from '../kit/parts.ts';
import { snapshotOf } from '../playground/place.ts';
import { changeBindingOf } from '../playground/scene-changes.ts';
import type { Troupe } from '../playground/actor-registry.ts';
import type { Charts } from './charts.ts';
import type { Lookout } from './feed-watcher.ts';
import type { Seen } from './seen.ts';
import type { Venue } from './sandbox.ts';

const SAMPLE_INTERVAL_MS = 400;
/** A quick learner can press Ack while the message is still on its way. */
const DELIVERY = { pollMs: 50, patienceMs: 1000 };
const VISITOR = 'your app';

/** A control that cannot act, for a reason that the lesson pane explains. */
export class Hitch extends Error {
  readonly problem: NonNullable<PlayState['problem']>;

  constructor(code: Hitch['problem']['code'], actor: string) {
    super(`${code}: ${actor}`);
    this.problem = { code, actor };
  }
}

/** Settings for some messages alone, and how many to send. `key` is short for one routing key. */
type Send = Partial<Producer> & { key?: string; count?: number; perSecond?: number };

interface Visit {
  errands?: readonly Errand[];
  /** Keeps the connection open for the rest of the step. */
  stay?: boolean;
  /** Where it dials, when that is not simply the lesson's vhost. */
  dial?: (endpoint: Endpoint, vhost: string) => Partial<LinkOptions>;
}

export interface Backstage {
  venue: Venue;
  lookout: Lookout;
  charts: Charts;
  stepCharts: readonly Chart[];
  /** Aborted when the learner leaves or resets the step. */
  signal: AbortSignal;
  onChange: () => void;
  onReply: (reply: PlayState['reply']) => void;
}

/** What a lesson's controls can do. All of it is real, and all of it stays inside the lesson's vhost. */
export class Stage {
  readonly #back: Backstage;

  constructor(backstage: Backstage) {
    this.#back = backstage;
  }

  get seen(): Seen {
    return this.#back.lookout.seen;
  }

  /** Declares and starts these parts. One that exists with other settings is deleted and declared again. */
  async add(...parts: Part[]): Promise<void> {
    const venue = this.#venue;
    const scene = sceneOf(parts);
    await venue.scenes.apply(
      venue.place,
      { ...scene, actors: scene.actors.map((actor) => venue.cast(actor)) },
      'amend',
    );
  }

  async remove(...parts: Part[]): Promise<void> {
    const { actors, bindings, queues } = sceneOf(parts);
    const present = new Set(this.#troupe.list(this.#venue.place).map(({ actor }) => actor.name));
    await this.#troupe.remove(
      this.#venue.place,
      actors.map(({ name }) => name).filter((name) => present.has(name)),
    );
    await this.#venue.scenes.editor.force(this.#venue.place, [
      ...bindings.map((binding): Change => ({ do: 'unbind', binding: changeBindingOf(binding) })),
      ...queues.map(({ name }): Change => ({ do: 'delete', kind: 'queue', name })),
    ]);
  }

  /** Binds in place of whatever bound that queue to that exchange. */
  async rebind(binding: Part): Promise<void> {
    const [wanted] = sceneOf([binding]).bindings;
    const { bindings } = await this.#venue.scenes.read(this.#venue.place);
    const old = bindings.filter(
      ({ source, destination }) => source === wanted?.source && destination === wanted.destination,
    );
    await this.remove(...old.map((item): Part => ({ list: 'bindings', item })));
    await this.add(binding);
  }

  async change(name: string, settings: ProducerSettings | ConsumerSettings): Promise<void> {
    await this.#troupe.put(this.#venue.place, parseInput(actorSchema, { ...this.#playing(name).actor, ...settings }));
  }

  /** Resolves, with the milliseconds it took, when the broker has the messages, or a caller has its replies. */
  async send(name: string, send: Send = {}): Promise<number> {
    const sending = await this.#ready(name, send);
    const sent = this.#troupe.thread.call('send', { vhost: this.#venue.place.vhost, name }, sending);
    await this.#unlessLeft(sent);
    return sent;
  }

  /** Starts sending, and does not wait. */
  async begin(name: string, send: Send = {}): Promise<void> {
    const sending = await this.#ready(name, send);
    await this.#troupe.thread.call('begin', { vhost: this.#venue.place.vhost, name }, sending);
  }

  async start(...names: string[]): Promise<void> {
    for (const name of names) await this.#command(name, { type: 'start' });
  }

  stop(name: string): Promise<void> {
    return this.#command(name, { type: 'stop' });
  }

  kill(name: string): Promise<void> {
    return this.#command(name, { type: 'kill' });
  }

  freeze(name: string): Promise<void> {
    return this.#command(name, { type: 'freeze' });
  }

  /** Settles the oldest message that a consumer worked by hand is holding. */
  async settle(name: string, how: 'ack' | 'nack' | 'reject', requeue = false): Promise<void> {
    await this.#troupe.thread.call('sync');
    for (let waitedMs = 0; this.#playing(name).held.length === 0; waitedMs += DELIVERY.pollMs) {
      if (waitedMs >= DELIVERY.patienceMs) throw new Hitch('holdsNothing', name);
      await this.wait(DELIVERY.pollMs);
    }
    await this.#command(name, { type: 'settle', how, requeue });
  }

  /** Has a one-off client connect and run errands, and shows the learner what it was told. */
  async visit({ errands = [], stay = false, dial }: Visit): Promise<void> {
    const { user, vhost } = this.#venue.place;
    const endpoint = this.#venue.scenes.control.endpoint(user.name);
    try {
      await this.#troupe.thread.call(
        'visit',
        { endpoint, vhost, name: VISITOR, incognito: true, ...dial?.(endpoint, vhost) },
        errands,
        stay,
      );
      this.#back.onReply({ ok: true, text: '' });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.#back.onReply({ ok: false, text: error.message });
    }
  }

  /** Through the broker's real recovery, for this vhost alone. */
  async restart(mode: 'clean' | 'crash'): Promise<void> {
    await this.#venue.api('POST', 'warren/faults', { mode }, 'restart');
  }

  async fault(faults: Partial<Faults>): Promise<void> {
    await this.#venue.api('PATCH', 'warren/faults', faults);
  }

  /** Drops an actor's connection from the broker's side, as a network failure would. */
  async cut(name: string): Promise<void> {
    const { clients } = await snapshotOf(this.#venue.scenes.control, this.#venue.place);
    const client = clients.find(({ actor, closedAt }) => actor === name && closedAt === null);
    if (!client) throw new Hitch(this.#venue.aside.has(name) ? 'aside' : 'gone', name);
    await this.#venue.api('POST', 'warren/faults', { client: client.id }, 'cut');
  }

  async firehose(tracing: boolean): Promise<void> {
    await this.#venue.api('PUT', 'vhosts', { tracing });
  }

  /** Forgets what has been seen, so that the goals judge only what comes next. */
  afresh(): Promise<void> {
    return this.#back.lookout.afresh();
  }

  /** Empties the queues and restarts the actors as the learner has set them up, for a fair trial. */
  async clearTheDecks(): Promise<void> {
    const venue = this.#venue;
    const scene = await venue.scenes.read(venue.place);
    await venue.arrange({ ...scene, actors: scene.actors.map((actor) => ({ ...actor, running: true })) });
    await this.afresh();
  }

  /** Waits for the broker to report something, and goes on regardless if it never does: the goals then say why. */
  async until(check: Check): Promise<void> {
    await this.#back.lookout.until(check, this.#back.signal);
    this.#back.signal.throwIfAborted();
  }

  wait(durationMs: number): Promise<void> {
    return sleep(durationMs, undefined, { signal: this.#back.signal });
  }

  measure(series: string, value: number): void {
    this.#back.charts.measure(series, Math.round(value));
    this.#back.onChange();
  }

  /** Draws the step's line charts for as long as the task runs. */
  async record(task: () => Promise<unknown>): Promise<void> {
    const { charts, stepCharts, onChange } = this.#back;
    const startedAt = performance.now();
    const now = { seen: this.seen, counts: (name: string) => this.status(name).counts };
    const progress = { running: true };
    const sample = async (): Promise<void> => {
      const isLast = !progress.running;
      await this.#troupe.thread.call('sync');
      charts.sample(stepCharts, (performance.now() - startedAt) / 1000, now);
      onChange();
      if (!isLast) await this.wait(SAMPLE_INTERVAL_MS).then(sample);
    };
    charts.clearLines();
    await Promise.all([sample(), task().finally(() => (progress.running = false))]);
  }

  status(name: string): ActorStatus {
    const status = this.#troupe.list(this.#venue.place).find(({ actor }) => actor.name === name);
    if (!status) throw new Hitch('gone', name);
    return status;
  }

  /** Every action goes through here, so a control that was overtaken by Reset stops at its next one. */
  get #venue(): Venue {
    this.#back.signal.throwIfAborted();
    return this.#back.venue;
  }

  get #troupe(): Troupe {
    return this.#venue.scenes.troupe;
  }

  #playing(name: string): ActorStatus {
    if (this.#venue.aside.has(name)) throw new Hitch('aside', name);
    return this.status(name);
  }

  async #command(name: string, command: ActorCommand): Promise<void> {
    this.#playing(name);
    await this.#troupe.command(this.#venue.place, name, command);
  }

  async #ready(name: string, { key, count = 1, perSecond, ...message }: Send): Promise<Sending> {
    await this.#troupe.thread.call('sync');
    const { state, actor } = this.#playing(name);
    if (key !== undefined) message.routingKeys = [key];
    parseInput(actorSchema, { ...actor, ...message });
    if (state !== 'running' && state !== 'blocked') await this.start(name);
    return { count, perSecond, message };
  }

  #unlessLeft(task: Promise<unknown>): Promise<unknown> {
    const { signal } = this.#back;
    return new Promise((resolve, reject) => {
      const leave = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', leave);
      void task.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave));
    });
  }
}
