import { createServer } from 'node:net';
import { Listener, openProbedVhost, startEngine } from '#broker';
import type { AttemptOptions } from '#tutorials/contract';
import { Attempts } from '../../../tutorials/exercises/index.ts';
import { version } from '../../../package.json';
import { temporaryDataDir } from '../../host/data-dir.ts';
import type { Sitting } from './judges.ts';

const onError = (error: unknown): void => console.error(error);
/** The verdict tells what the broker refused, so only a fault of its own is worth a line. */
const QUIET = { info: () => undefined, warn: () => undefined, error: onError };

/** Judges in this process, on a broker with a free port and data that goes when the process does. */
export async function sitInPrivate(id: string, options: AttemptOptions): Promise<Sitting> {
  const engine = await startEngine({ dataDir: temporaryDataDir().path, log: QUIET, settings: { version } });
  const { broker, transport } = engine;
  const listener = new Listener(
    () => createServer({ pauseOnConnect: true }, (socket) => transport.accept('amqp', socket)),
    onError,
  );
  await listener.listen([{ port: 0 }]);
  const attempts = new Attempts(
    (_, prefix, probe) => openProbedVhost(broker, { prefix, probe, viewer: undefined, amqpPort: listener.port }),
    onError,
  );
  const attempt = attempts.begin('', id, options);
  return {
    first: attempt.view,
    studioUrl: undefined,
    async next({ revision }) {
      await attempt.revision.past(revision, new AbortController().signal);
      return attempt.view;
    },
    report(run, end) {
      attempt.report(run, end);
      return Promise.resolve();
    },
    async leave() {
      listener.stopListening();
      await attempts.stop();
      await engine.stop();
      listener.disconnect();
    },
  };
}
