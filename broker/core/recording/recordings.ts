import { randomUUID } from 'node:crypto';
import { ApiError, RECORDING_TYPE } from '../../contract/index.ts';
import type { Recorder } from './recorder.ts';

/** Each may hold some tens of megabytes for a slow reader. */
const MOST_AT_ONCE = 8;

/** The recordings that are being made, each as the answer to an HTTP request. Only its reader knows a recording's id. */
export class Recordings {
  readonly #byId = new Map<string, Recorder>();

  /** `attach` starts to offer the recorder messages, and returns the way to stop that. */
  respond(url: string, recorder: Recorder, attach: () => () => void): Response {
    if (this.#byId.size >= MOST_AT_ONCE)
      throw new ApiError(409, `${MOST_AT_ONCE} recordings are being made already: stop one of them first`);
    const id = randomUUID();
    const detach = attach();
    const chunks = recorder.chunks();
    const leave = (): void => {
      if (this.#byId.delete(id)) detach();
    };
    this.#byId.set(id, recorder);
    const stream = new ReadableStream<Uint8Array>({
      async pull(output): Promise<void> {
        const next = await chunks.next().catch((error: unknown) => {
          leave();
          throw error;
        });
        if (next.done) {
          leave();
          output.close();
        } else output.enqueue(next.value);
      },
      cancel(): void {
        recorder.stop();
        leave();
      },
    });
    const location = `${new URL(url).pathname}/${id}`;
    return new Response(stream, {
      headers: { 'content-type': RECORDING_TYPE, 'transfer-encoding': 'chunked', location },
    });
  }

  /** It may have ended by itself a moment ago, so an id that is not known is no error. */
  stop(id: string): void {
    this.#byId.get(id)?.stop();
  }
}
