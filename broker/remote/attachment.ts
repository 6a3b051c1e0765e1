import pLimit from 'p-limit';
import {
  ApiError,
  type LeftoverTracing,
  type RecordQuery,
  type RemoteAttachment,
  type RemoteCluster,
} from '../contract/index.ts';
import type { Log } from '../core/index.ts';
import { Recorder } from '../core/recording/recorder.ts';
import { queuesAt } from '../core/triage/failure.ts';
import type { AmqpAddress } from './address.ts';
import { nodeAnswer, overviewAnswer, vhostAnswer, whoamiAnswer } from './answers.ts';
import { asRemoteError, onStatus, type RemoteError } from './failures.ts';
import { Firehose } from './firehose.ts';
import { HeldLetters } from './held-letters.ts';
import type { RabbitApi } from './rabbit-api.ts';
import type { TracingSwitch } from './tracing.ts';
import { VhostPoller } from './vhost-poller.ts';

const CLUSTER_FRESH_MS = 1500;
const MOST_POLLERS = 16;

export async function readCluster(api: RabbitApi): Promise<RemoteCluster> {
  const { tags } = await api.get('whoami', whoamiAnswer);
  const overview = await api.get('overview?columns=rabbitmq_version,cluster_name,node,listeners', overviewAnswer);
  const nodes = await api.list('nodes', nodeAnswer).catch(onStatus(401, null));
  const vhosts = await api.list('vhosts', vhostAnswer.pick({ name: true }));
  const node = overview.node ?? overview.cluster_name;
  const portsOf = (...protocols: string[]): number[] =>
    overview.listeners
      .filter((listener) => listener.node === node && protocols.includes(listener.protocol))
      .map(({ port }) => port);
  return {
    clusterName: overview.cluster_name,
    version: overview.rabbitmq_version,
    node,
    amqpPort: portsOf('amqp')[0] ?? null,
    amqpsPort: portsOf('amqp/ssl')[0] ?? null,
    managementPorts: portsOf('http', 'https'),
    nodes,
    vhosts: vhosts.map(({ name }) => name),
    isAdministrator: tags.includes('administrator'),
  };
}

interface Tap {
  vhost: string;
  firehose: Firehose;
  poller: VhostPoller;
  /** There is no note when tracing was on already, and it then stays on. */
  note: LeftoverTracing | undefined;
}

/** Holds what Warren has open in one RabbitMQ. Only the firehose and triage change anything there, and only once allowed. */
export class Attachment {
  readonly api: RabbitApi;
  readonly #tracing: TracingSwitch;
  readonly #log: Log;
  readonly #pollers = new Map<string, Promise<VhostPoller>>();
  #cluster: RemoteCluster;
  #clusterProblem: RemoteError | undefined;
  #pollProblem: RemoteError | undefined;
  #answeredAt = Date.now();
  /** The cluster is next read at this time, which is infinite while a reading is under way. */
  #nextReadAt = Date.now() + CLUSTER_FRESH_MS;
  #writable = false;
  #tap: Tap | undefined;
  #held: { vhost: string; letters: HeldLetters } | undefined;
  #firehoseFailure: RemoteError | undefined;
  /** Starting and stopping the firehose or a triage take turns. */
  readonly #inTurn = pLimit(1);
  /** Warren is tracing this vhost now, so its note is not a leftover. */
  tracedVhost: string | undefined;

  constructor(api: RabbitApi, cluster: RemoteCluster, tracing: TracingSwitch, log: Log) {
    this.api = api;
    this.#cluster = cluster;
    this.#tracing = tracing;
    this.#log = log;
  }

  /** Answers at once with what is known, so that a node that hangs does not hang the studio. */
  view(): RemoteAttachment {
    const failure = this.#clusterProblem ?? this.#pollProblem;
    return {
      ...this.#cluster,
      url: this.api.url,
      username: this.api.login.username,
      writable: this.#writable,
      firehose: this.#tap ? { vhost: this.#tap.vhost, skipped: this.#tap.firehose.skipped } : null,
      firehoseFailure: this.#firehoseFailure?.message ?? null,
      problem: failure?.message ?? null,
      causes: { firehoseFailure: this.#firehoseFailure?.problem, problem: failure?.problem },
      answeredAt: this.#answeredAt,
    };
  }

  async refresh(): Promise<void> {
    if (Date.now() < this.#nextReadAt) return;
    this.#nextReadAt = Infinity;
    try {
      this.#cluster = await readCluster(this.api);
      this.#clusterProblem = undefined;
      if (!this.#pollProblem) this.#answeredAt = Date.now();
    } catch (error) {
      this.#clusterProblem = asRemoteError(error, this.api.url, this.#log);
    }
    this.#nextReadAt = Date.now() + CLUSTER_FRESH_MS;
  }

  poll(vhost: string): Promise<VhostPoller> {
    const known = this.#pollers.get(vhost);
    if (known) return known;
    if (this.#pollers.size >= MOST_POLLERS)
      throw new ApiError(
        409,
        `At most ${MOST_POLLERS} vhosts of RabbitMQ are followed at once. Try again in a minute.`,
      );
    const poller = VhostPoller.open(vhost, {
      api: this.api,
      log: this.#log,
      report: (problem) => (this.#pollProblem = problem),
      idle: (idle) => {
        this.#pollers.delete(vhost);
        this.#pollProblem = undefined;
        void idle.stop();
        if (this.#tap?.vhost === vhost) void this.#stopQuietly();
      },
    });
    this.#pollers.set(vhost, poller);
    return poller;
  }

  async allow(writable: boolean): Promise<void> {
    this.#writable = writable;
    if (!writable) await Promise.all([this.stopFirehose(), this.releaseLetters()]);
  }

  startFirehose(vhost: string, address: AmqpAddress): Promise<void> {
    return this.#inTurn(async () => {
      this.#checkWritable();
      if (!this.#cluster.isAdministrator) throw new ApiError(409, 'Only a RabbitMQ administrator can turn tracing on.');
      await this.#closeTap();
      const poller = await this.poll(vhost);
      await poller.reading();
      // The queue comes first: if it cannot be had, tracing is never touched.
      const firehose = await Firehose.open(
        { address, api: this.api, vhost },
        {
          traces: (traces, skipped) => poller.see(traces, skipped),
          ended: (reason) => {
            this.#firehoseFailure = reason;
            void this.#stopQuietly();
          },
        },
      );
      this.tracedVhost = vhost;
      try {
        this.#tap = { vhost, firehose, poller, note: await this.#tracing.turnOn(this.api, vhost) };
        this.#firehoseFailure = undefined;
      } catch (error) {
        this.tracedVhost = undefined;
        await firehose.stop();
        throw error;
      }
    });
  }

  /** Records what the firehose shows from now on. It gives the recorder, and the way to attach it. */
  recorder(vhost: string, choice: RecordQuery): [Recorder, attach: () => () => void] {
    if (this.#tap?.vhost !== vhost)
      throw new ApiError(409, `The firehose of vhost '${vhost}' is off. Choose Show moving messages there first.`);
    const { firehose, poller } = this.#tap;
    const { recorders, stories } = poller.messages;
    const skippedBefore = firehose.skipped;
    const recorder = new Recorder(vhost, choice, { ...stories, skipped: () => firehose.skipped - skippedBefore });
    recorder.lacks('firehose', 0);
    return [
      recorder,
      (): (() => void) => {
        recorders.add(recorder);
        return () => recorders.delete(recorder);
      },
    ];
  }

  /** If tracing cannot be put back, this throws, and its note stays to be offered as a leftover. */
  stopFirehose(): Promise<void> {
    return this.#inTurn(() => this.#closeTap());
  }

  /** One queue is held at a time. */
  holdLetters(vhost: string, queue: string, address: AmqpAddress): Promise<void> {
    return this.#inTurn(async () => {
      this.#checkWritable();
      await this.#held?.letters.close();
      const poller = await this.poll(vhost);
      await poller.reading();
      const around = { queue, queuesAt: queuesAt(poller.routing.vhost) };
      this.#held = { vhost, letters: await HeldLetters.open({ address, api: this.api, vhost }, around) };
    });
  }

  letters(vhost: string, queue: string): HeldLetters {
    const held = this.#held;
    if (held?.vhost === vhost && held.letters.queue === queue && held.letters.isOpen) return held.letters;
    throw new ApiError(
      409,
      `Warren holds no messages of '${queue}' now, and any that it held are back. Start the triage again.`,
    );
  }

  /** With no queue named, it lets go of whichever is held. */
  releaseLetters(vhost?: string, queue?: string): Promise<void> {
    return this.#inTurn(async () => {
      const held = this.#held;
      if (queue === undefined || (held?.vhost === vhost && held?.letters.queue === queue)) await held?.letters.close();
    });
  }

  async leave(): Promise<void> {
    this.#writable = false;
    await Promise.all([this.#stopQuietly(), this.releaseLetters()]);
    for (const poller of this.#pollers.values()) await (await poller).stop();
    this.#pollers.clear();
  }

  #checkWritable(): void {
    if (!this.#writable) throw new ApiError(409, 'This RabbitMQ is attached read-only. Allow changes first.');
  }

  async #closeTap(): Promise<void> {
    const tap = this.#tap;
    if (!tap) return;
    this.#tap = undefined;
    for (const recorder of tap.poller.messages.recorders) recorder.interrupt();
    try {
      if (tap.note) await this.#tracing.undo(this.api, tap.note);
    } finally {
      this.tracedVhost = undefined;
      await tap.firehose.stop();
    }
  }

  #stopQuietly(): Promise<void> {
    return this.stopFirehose().catch((error: unknown) => {
      this.#log.warn({}, `Tracing could not be turned off at ${this.api.url}: ${(error as Error).message}`);
    });
  }
}
