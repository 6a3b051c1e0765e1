import { Worker } from 'node:worker_threads';
import { ApiError } from '#broker/contract';
import type { ActorPool, StatusChange } from './pool.ts';
import type { Call, Method, Report } from './messages.ts';

interface Listeners {
  onChanges: (changes: StatusChange[]) => void;
  /** The worker has died, and every actor with it. The next call starts another. */
  onDeath: (error: Error) => void;
}

/** The host's end of the actors' worker, which starts on first use. */
export class ActorThread {
  readonly #path: string;
  readonly #listeners: Listeners;
  readonly #calls = new Map<number, { resolve: (result: unknown) => void; reject: (error: Error) => void }>();
  #worker: Worker | undefined;
  #nextId = 0;
  #stopped = false;

  constructor(path: string, listeners: Listeners) {
    this.#path = path;
    this.#listeners = listeners;
  }

  call<M extends Method>(
    method: M,
    ...parameters: Parameters<ActorPool[M]>
  ): Promise<Awaited<ReturnType<ActorPool[M]>>> {
    if (this.#stopped) return Promise.reject(new ApiError(503, 'Warren is stopping'));
    const id = this.#nextId++;
    (this.#worker ??= this.#start()).postMessage({ id, method, parameters } satisfies Call);
    return new Promise((resolve, reject) => {
      this.#calls.set(id, { resolve: resolve as (result: unknown) => void, reject });
    });
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#worker?.terminate();
  }

  #start(): Worker {
    const worker = new Worker(this.#path);
    worker.on('message', ({ changes, answer }: Report) => {
      this.#listeners.onChanges(changes);
      if (!answer) return;
      const call = this.#calls.get(answer.id);
      this.#calls.delete(answer.id);
      if (answer.error === undefined) call?.resolve(answer.result);
      else call?.reject(new ApiError(409, answer.error));
    });
    worker.on('error', this.#listeners.onDeath);
    worker.on('exit', () => {
      this.#worker = undefined;
      for (const { reject } of this.#calls.values()) reject(new ApiError(503, 'the built-in actors have stopped'));
      this.#calls.clear();
    });
    return worker;
  }
}
