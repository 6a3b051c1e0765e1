import { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { Broker, Endpoints } from '../core/index.ts';
import type { Carrier } from './byte-stream.ts';
import type { PluginFrontEnd } from './plugin.ts';

const NORMAL_CLOSURE = 1000;
const UNSUPPORTED_DATA = 1003;
const MOST_UNSENT_FOR_PONG = 64 * 1024;

export interface WebSocketRules {
  /** A text message from the client closes the socket. */
  isStrict: boolean;
  /** No message is sent as text. */
  isBinary: boolean;
  frontEnd: Pick<PluginFrontEnd, 'cutMessages'>;
}

/** Carries a byte stream in WebSocket messages. `raw` is the socket beneath, which is corked around each write. */
export function overWebSocket(
  webSocket: WebSocket,
  raw: Duplex,
  endpoints: Endpoints,
  garbage: Broker['garbage'],
  { isStrict, isBinary, frontEnd }: WebSocketRules,
): Carrier {
  let hasEnded = false;
  function endInput(): void {
    if (!hasEnded) socket.push(null);
    hasEnded = true;
  }

  const socket = new Duplex({
    read: () => webSocket.resume(),
    // The output writes whole frames, but may write them in several pieces.
    writev(pieces: { chunk: Buffer }[], done): void {
      if (webSocket.readyState === webSocket.CLOSED) return done();
      if (webSocket.readyState === webSocket.CLOSING) {
        // The close may take long to finish. A write that waits for it keeps a queue from being emptied into nothing.
        webSocket.once('close', () => done());
        return endInput();
      }
      const frames = Buffer.concat(pieces.map(({ chunk }) => chunk));
      garbage.noteBuffer(frames.length);
      let unsent = 1;
      const sent = (): void => {
        if (--unsent === 0) done();
      };
      const send = (message: Buffer, isText: boolean): void => {
        unsent++;
        webSocket.send(message, { binary: isBinary || !isText }, sent);
      };
      raw.cork();
      if (frontEnd.cutMessages) frontEnd.cutMessages(frames, send);
      else send(frames, false);
      raw.uncork();
      sent();
    },
    final(done): void {
      webSocket.close(NORMAL_CLOSURE);
      done();
    },
    destroy(error, done): void {
      webSocket.terminate();
      done(error);
    },
  });
  webSocket.on('message', (message: Buffer, cameAsBinary) => {
    garbage.noteBuffer(message.length);
    if (hasEnded) return;
    if (isStrict && !cameAsBinary) webSocket.close(UNSUPPORTED_DATA, 'only binary messages are accepted');
    else if (!socket.push(message)) webSocket.pause();
  });
  // A client that pings and never reads must not fill the memory with answers.
  webSocket.on('ping', (data) => raw.writableLength < MOST_UNSENT_FOR_PONG && webSocket.pong(data));
  webSocket.on('close', endInput);
  return { socket, endpoints, listen: (onChunk) => socket.on('data', onChunk) };
}
