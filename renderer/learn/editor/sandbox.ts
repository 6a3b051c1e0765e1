import runtime from 'virtual:program-runtime';
import { fromProgramSchema, type Launch, type Printed, type ProgramEnding } from '#tutorials/contract';
import { type Destination, Sockets } from './sockets.ts';

/** The runtime ends a loop by itself. This is for what it cannot see, such as a regular expression or a full heap. */
const SILENT_SECONDS = 10;

export type Ending = ProgramEnding | { reason: 'stopped' } | { reason: 'silent'; seconds: number };

export interface Sandboxed {
  /** Resolves once nothing of the program is left, its connections included. */
  ended: Promise<Ending>;
  stop: () => void;
}

/**
 * Runs a program in a worker, within a frame that has an origin of its own and may load nothing. So the program has no
 * network, none of the studio's storage and not its login. It can only send the messages that are handled here.
 */
export function runSandboxed(launch: Launch, destination: Destination, print: (printed: Printed[]) => void): Sandboxed {
  const { port1: port, port2: workerPort } = new MessageChannel();
  const sockets = new Sockets(destination, (message) => port.postMessage(message));
  const frame = Object.assign(document.createElement('iframe'), { src: '/sandbox.html', hidden: true });
  frame.sandbox.add('allow-scripts');
  frame.addEventListener('load', () => frame.contentWindow?.postMessage({ runtime, launch }, '*', [workerPort]));
  document.body.append(frame);

  let end: (ending: Ending) => void;
  // Ticks are counted, because a clock would also count the time that the machine slept.
  let silentTicks = 0;
  const watchdog = setInterval(() => {
    if (++silentTicks > SILENT_SECONDS) end({ reason: 'silent', seconds: SILENT_SECONDS });
  }, 1000);
  const ended = new Promise<Ending>((resolve) => {
    end = (ending): void => {
      clearInterval(watchdog);
      port.onmessage = null;
      port.close();
      frame.remove();
      void sockets.endAll().then(() => resolve(ending));
      end = (): void => undefined;
    };
  });

  port.onmessage = ({ data }): void => {
    const message = fromProgramSchema.safeParse(data).data;
    if (message?.type === 'alive') silentTicks = 0;
    else if (message?.type === 'print') print(message.printed);
    else if (message?.type === 'connect') sockets.connect(message.socket);
    else if (message?.type === 'write') sockets.write(message.socket, message.bytes);
    else if (message?.type === 'end') sockets.end(message.socket);
    else if (message) end(message.ending);
  };
  return { ended, stop: () => end({ reason: 'stopped' }) };
}
