import { readFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { Listener, startEngine, type Engine, type Inspection, type Log } from '#broker';
import { amqpUrl, findingText } from '#broker/contract';
import { version } from '../../package.json';
import { temporaryDataDir } from '../host/data-dir.ts';
import { listMessages, waitForMessage } from './messages.ts';
import type { OpenPlugins } from './plugins.ts';
import type { BrokerOptions, Finding, RunningBroker } from './public.d.ts';

/** A test's output is its own: only a fault in the broker itself is worth a line. */
const QUIET: Log = { info: () => undefined, warn: () => undefined, error: (facts, text) => console.error(text, facts) };

const OPTIONS = Object.keys({
  port: true,
  username: true,
  password: true,
  vhost: true,
  dataDir: true,
  definitions: true,
  protos: true,
  plugins: true,
} satisfies Record<keyof BrokerOptions, true>);

function findingsOf({ insight }: Engine): Finding[] {
  return insight.findings().map((finding) => {
    const { kind, code, vhost, queue, exchange, count, facts } = finding;
    return { kind, code, vhost, queue, exchange, count, facts: { ...facts }, ...findingText(finding) };
  });
}

export async function startBroker(options: BrokerOptions = {}): Promise<RunningBroker> {
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown) throw new TypeError(`startBroker has no option '${unknown}'. It takes ${OPTIONS.join(', ')}.`);
  const { port = 0, username = 'guest', password = 'guest', vhost = '/', dataDir, definitions, protos = [] } = options;
  const dir = dataDir === undefined ? temporaryDataDir() : { path: dataDir, remove: () => undefined };
  let engine: Engine | undefined;
  let plugins: OpenPlugins | undefined;
  const listener = new Listener(
    () => createServer({ pauseOnConnect: true }, (socket) => engine?.transport.accept('amqp', socket)),
    (err) => QUIET.error({ err }, 'The listener failed'),
  );

  let lastFindings: Finding[] = [];
  let stopping: Promise<void> | undefined;
  async function stop(): Promise<void> {
    listener.stopListening();
    try {
      if (engine) lastFindings = findingsOf(engine);
      await plugins?.stop();
      await engine?.stop();
    } finally {
      // The caller may keep what it was given for long, and that must not keep the broker.
      plugins?.disconnect();
      engine = plugins = undefined;
      listener.disconnect();
      dir.remove();
    }
  }

  async function inspect(): Promise<Inspection> {
    if (!engine || stopping) throw new Error('The broker has stopped, and its messages have gone with it.');
    const inspection = await engine.insight.inspect(vhost);
    if (!inspection) throw new Error(`There is no vhost '${vhost}'. Name one that exists in the option 'vhost'.`);
    return inspection;
  }

  try {
    const settings = { version, defaultUser: username, defaultPassword: password, defaultVhost: vhost };
    engine = await startEngine({ dataDir: dir.path, log: QUIET, settings: { ...settings, sharesProcess: true } });
    if (definitions) {
      const { importDefinitions } = await import('#broker/api');
      await importDefinitions(engine.broker, JSON.stringify(definitions), { starting: true });
    }
    for (const path of protos) await engine.insight.addProto(String(path), await readFile(path, 'utf8'));
    await listener.listen([{ port }]);
    if (options.plugins) plugins = await (await import('./plugins.ts')).openPlugins(engine, options.plugins, QUIET);
    const ports = { amqp: listener.port, amqps: 0, http: 0 };
    return {
      url: amqpUrl({ host: '127.0.0.1', ports, username, password, vhost }),
      port: ports.amqp,
      ports: { amqp: ports.amqp, ...plugins?.ports },
      urls: { ...plugins?.urls },
      findings: () => (engine ? findingsOf(engine) : lastFindings),
      messages: async (filter) => listMessages(await inspect(), filter),
      waitFor: async (filter, waiting) => waitForMessage(await inspect(), filter, waiting),
      faults: async (changes = {}) => (await inspect()).changeFaults(changes),
      stop: () => (stopping ??= stop()),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
