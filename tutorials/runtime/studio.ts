import type { FromProgram, ProgramEnding, ToProgram } from '../contract/index.ts';

/** The runtime's end of a `MessageChannel`. */
export interface Port {
  postMessage(message: FromProgram): void;
  onmessage: ((event: { data: ToProgram }) => void) | null;
}

/** The worker's one line to the outside. A worker runs a single program, so there is one of these. */
class Studio {
  /** Each hands over what it has buffered, before the program ends. */
  readonly flushers = new Set<() => void>();
  #port: Port | undefined;

  attach(port: Port, receive: (message: ToProgram) => void): void {
    this.#port = port;
    port.onmessage = ({ data }): void => receive(data);
  }

  send(message: FromProgram): void {
    this.#port?.postMessage(message);
  }

  /** The studio takes a moment to end the worker, and nothing that the program does meanwhile gets out. */
  end(ending: ProgramEnding): void {
    for (const flush of this.flushers) flush();
    this.send({ type: 'ended', ending });
    this.#port = undefined;
  }

  /** Ends the program from within one of its own calls, which must not return. */
  abort(ending: ProgramEnding): never {
    this.end(ending);
    throw new Error('The program has ended');
  }
}

export const studio = new Studio();
