import pLimit from 'p-limit';
import { apiPath, type ClientView, type FeedMessage, type Finding, type MessageDetail } from '#broker/contract';
import { SCENE_VERSION, sceneSchema, type SceneQueue } from '../contract/index.ts';
import type { Sandbox } from './sandbox.ts';
import type { Seen } from './seen.ts';

/** A program from a tutorial names no vhost, and so gets this one. */
const TUTORIAL_VHOST = '/';
/** No step needs more, and a busy program of the user's must not flood the lesson. */
const COPIES_PER_STEP = 10;

/** Finds the refusal of a program that declared the queue with other settings than the lesson did. */
export function mismatchOf(seen: Seen, queue: string): Finding | undefined {
  return [...seen.findings.values()].findLast(
    (finding) => finding.code === 'queue-mismatch' && finding.queue === queue,
  );
}

/** A client that is not built in has connected during the step. */
export function hasProgramRun({ arrivals }: Seen): boolean {
  return arrivals.some(({ actor }) => actor === null);
}

/** Returns the queue as the refused program asked for it. */
export function requestedQueue({ queue: name, comparison }: Finding): SceneQueue | undefined {
  const rows = comparison.filter((row) => row.requested !== null && row.field !== 'exclusive');
  const requested = rows.map((row) => [row.field, row.requested] as const);
  const { durable, auto_delete: autoDelete, ...table } = Object.fromEntries(requested);
  const queue = { name, durable, autoDelete, arguments: table };
  return sceneSchema.safeParse({ version: SCENE_VERSION, queues: [queue] }).data?.queues[0];
}

/**
 * Lets a program that was pasted from a tutorial take part as it is. What the learner's own programs send to one queue
 * of the default vhost is copied into the lesson. That vhost is only watched, with the learner's rights.
 */
export class TutorialPrograms {
  readonly #sandbox: Sandbox;
  readonly #queue: string;
  readonly #onCopied: () => void;
  readonly #own = new Set<string>();
  readonly #inTurn = pLimit(1);
  #unwatch: (() => void) | undefined;
  #copies = 0;

  constructor(sandbox: Sandbox, queue: string, onCopied: () => void) {
    this.#sandbox = sandbox;
    this.#queue = queue;
    this.#onCopied = onCopied;
  }

  /** Begins anew for a step. */
  async watch(signal: AbortSignal): Promise<void> {
    const { scenes, place } = this.#sandbox;
    const logins = [place.user.name, (await scenes.status(place)).endpoint.username];
    signal.throwIfAborted();
    this.stop();
    this.#copies = 0;
    this.#unwatch = scenes.control.watch(place.user.name, TUTORIAL_VHOST, (message) => this.#take(message, logins));
  }

  stop(): void {
    this.#unwatch?.();
    this.#unwatch = undefined;
    this.#own.clear();
    this.#inTurn.clearQueue();
  }

  #take(message: FeedMessage, logins: string[]): void {
    const note = ({ id, actor, user, closedAt }: ClientView): void => {
      if (actor === null && closedAt === null && logins.includes(user)) this.#own.add(id);
      else this.#own.delete(id);
    };
    if (message.type === 'snapshot') message.snapshot.clients.forEach(note);
    if (message.type !== 'batch') return;
    for (const event of message.events) {
      if (event.type === 'client') note(event.client);
      if (event.type === 'removed' && event.kind === 'client') this.#own.delete(event.id);
      if (event.type !== 'published' || !this.#own.has(event.summary.client ?? '')) continue;
      const { exchange, routingKey } = event.summary;
      if (exchange !== '' || routingKey !== this.#queue || this.#copies++ >= COPIES_PER_STEP) continue;
      // A copy fails when the message or the lesson's vhost has gone, and then the goal simply stays open.
      void Promise.allSettled([this.#inTurn(() => this.#copy(event.message))]);
    }
  }

  async #copy(id: number): Promise<void> {
    const { scenes, place } = this.#sandbox;
    const path = `/api/warren/messages/${apiPath(TUTORIAL_VHOST, String(id))}`;
    const response = await scenes.control.request(place.user.name, path);
    if (!response.ok) return;
    const { body, properties } = (await response.json()) as MessageDetail;
    const copy = {
      routing_key: this.#queue,
      payload: body.data,
      payload_encoding: body.encoding === 'base64' ? 'base64' : 'string',
      properties: { content_type: properties.content_type, delivery_mode: properties.delivery_mode },
    };
    await this.#sandbox.api('POST', 'exchanges', copy, 'amq.default', 'publish');
    this.#onCopied();
  }
}
