import type { Client } from '../core/index.ts';
import type { ByteStream } from './byte-stream.ts';

/** This many bytes tell protocols apart, and every client sends at least as many before it waits for an answer. */
export const FIRST_BYTES = 8;

/** What a protocol gives the transport. */
export interface FrontEnd {
  /** Whether a stream that starts with these `FIRST_BYTES` is meant for it. */
  recognizes(firstBytes: Buffer): boolean;
  /** While this returns a promise, the protocol's code is still loading, and `open` waits for it. */
  load?(): Promise<unknown> | undefined;
  open(stream: ByteStream): StreamHandler;
}

/** Makes a front end whose code is loaded for its first client, so that an unused protocol adds nothing to start-up. */
export function lazyFrontEnd(
  recognizes: FrontEnd['recognizes'],
  load: () => Promise<(stream: ByteStream) => StreamHandler>,
): FrontEnd {
  let open: FrontEnd['open'] | undefined;
  let loading: Promise<unknown> | undefined;
  return {
    recognizes,
    load: () => (open ? undefined : (loading ??= load().then((loaded) => (open = loaded)))),
    open: (stream) => (open as FrontEnd['open'])(stream),
  };
}

/** Cuts a stream into a protocol's frames, and asks `Input.proceed` before it handles each. */
export interface Parser {
  push(chunk: Buffer): void;
  /** Handles every whole frame. Returns false if one was put off, and throws if the bytes are not frames. */
  run(): boolean;
  /** Copies what is left of the last chunk, whose buffer is about to be used again. */
  leaveChunk(): void;
}

/** A front end's side of one stream. */
export interface StreamHandler {
  readonly parser: Parser;
  /** The stream itself tells it of time passing, of room in the socket, and of the end. */
  readonly client: Client;
  /** Takes all that has arrived so far, at least `FIRST_BYTES`, and pushes to the input what is for the parser. */
  greet(bytes: Buffer): void;
  /** A run of frames has ended, and the chunks that they lay in are about to be used again. */
  leaveChunk(): void;
  /** The parser has thrown, and nothing more is read. */
  broken(error: unknown): void;
  /** Sends something that shows the client that the broker is alive. */
  heartbeat(): void;
  /** The client is dropped after this many intervals of silence. Without it, that is 2. */
  readonly silentIntervals?: number;
  /** The client has been silent for too long. A protocol that can say so does, and then ends the stream itself. */
  timedOut?(): void;
}
