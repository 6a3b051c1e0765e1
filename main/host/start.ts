import { mkdirSync } from 'node:fs';
import { isLoopback, removeProbedVhosts, startEngine, type Broker, type Engine } from '#broker';
import type { Finding } from '#broker/contract';
import { keyPrefixOf, PLUGINS, withNeeded } from '#broker/plugins';
import { version } from '../../package.json';
import type { Config } from '../config/config.ts';
import { findEnabledPlugins, readEnabledPlugins } from '../config/enabled-plugins.ts';
import { matchKey } from '../config/keys.ts';
import { loadConfig } from '../config/load.ts';
import { keepToLoopback, namedHosts } from './addresses.ts';
import { processCollector } from './collector.ts';
import { tuneCompiler } from './compiler.ts';
import { unappliedDefaults } from './config-warnings.ts';
import { resolveDataDir, temporaryDataDir } from './data-dir.ts';
import { HostFiles } from './host-files.ts';
import { Host } from './host.ts';
import { WebPort } from './http/web-port.ts';
import type { LaunchOptions } from './launch-options.ts';
import { HostLog, type LogListener } from './log.ts';
import { SavedSettings } from './saved-settings.ts';
import { StartError } from './start-error.ts';

export interface Surroundings {
  /** The built entry files are in this folder. */
  codeDir: string;
  onLog?: LogListener;
  onFinding?: (finding: Finding) => void;
  onChange?: () => void;
}

const NEEDS_LOGIN =
  'Listening beyond this machine needs a login other than guest, who may only connect from here.\n' +
  'Create one under Settings, Access or with "warren ctl add_user"; for a new data directory, ' +
  'set RABBITMQ_DEFAULT_USER and RABBITMQ_DEFAULT_PASS.';

/** A file for a container names 0.0.0.0 as a matter of course, and with only guest nobody could come in by it. */
const STAYS_ON_LOOPBACK =
  'Only this computer can connect, although the configuration names other addresses: the only login is guest, ' +
  'who may not connect from elsewhere. Add a user and start Warren again.';

const hasOwnLogin = ({ users }: Broker): boolean =>
  users.list().some((user) => user.name !== 'guest' && user.passwordHash);

function warnOfThisStart(host: Host, { broker: asked, warnings, pluginEntries }: Config): void {
  const { broker } = host.parts.engine;
  for (const warning of warnings) broker.log.warn({}, warning);
  const running = withNeeded(host.network.enabledPlugins);
  for (const plugin of PLUGINS.filter((one) => !running.includes(one))) {
    for (const { key, place } of pluginEntries.filter((entry) => matchKey(`${keyPrefixOf(plugin)}.**`, entry.key)))
      broker.log.warn({}, `${place}: ${key} is ignored until the plugin is on: add --plugins ${plugin.name}`);
  }
  for (const warning of unappliedDefaults(broker, asked)) host.warn(warning);
  for (const { vhost, file, lostMessages, unreadableBytes } of broker.store.damage) {
    const what = vhost === undefined ? 'The definitions' : `The messages of vhost '${vhost}'`;
    const lost =
      lostMessages > 0 ? `${lostMessages} stored messages are lost` : `${unreadableBytes} bytes were unreadable`;
    host.warnings.push(`${what} were damaged on disk: ${lost}.${file ? ` The damaged file is kept as ${file}.` : ''}`);
  }
}

/** Starts a whole Warren, and resolves once its ports are open. TLS may take a moment longer. */
export async function startHost(flags: LaunchOptions, surroundings: Surroundings): Promise<Host> {
  const config = loadConfig(flags.configFile, process.env, flags.definitionsFile);
  const { definitionsFile } = config;
  const isOpenByFlag = flags.host !== undefined && !isLoopback(flags.host);
  const dataDir =
    flags.ephemeral && flags.dataDir === undefined ? temporaryDataDir().path : resolveDataDir(flags.dataDir);
  const pluginsFile = findEnabledPlugins(process.env, flags.configFile, dataDir);
  if (pluginsFile !== undefined) config.plugins = readEnabledPlugins(pluginsFile, config.warnings);
  const log = new HostLog(surroundings.onLog);

  // The start is refused before guest is seeded, so that the advice to set a default user still works.
  function beforeSeeding(): void {
    const { defaultUser = 'guest', defaultPassword, vhostDefaults } = config.broker;
    const bringsLogin =
      definitionsFile !== undefined ||
      vhostDefaults?.users.length ||
      (defaultUser !== 'guest' && defaultPassword !== undefined);
    if (isOpenByFlag && !bringsLogin) throw new StartError(NEEDS_LOGIN);
  }

  let engine: Engine;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const settings = { ...config.broker, version };
    engine = await startEngine({
      dataDir,
      log,
      settings,
      collect: processCollector(),
      onFinding: surroundings.onFinding,
      beforeSeeding,
    });
  } catch (cause) {
    throw new StartError((cause as Error).message, { cause });
  }

  let host: Host | undefined;
  try {
    const files = new HostFiles(log);
    const saved = new SavedSettings(dataDir, files);
    host = new Host(
      { ...surroundings, engine, log, flags, config, saved, files, dataDir },
      (made) => new WebPort(made),
    );
    const { network, tls } = host;
    engine.insight.followListeners(() => ({ ports: network.ports, tls: tls.status }));
    warnOfThisStart(host, config);
    await removeProbedVhosts(engine.broker);
    if (definitionsFile)
      await (await import('./definitions-file.ts')).importDefinitionsFrom(engine.broker, definitionsFile);
    if (isOpenByFlag && !hasOwnLogin(engine.broker)) throw new StartError(NEEDS_LOGIN);
    if (!hasOwnLogin(engine.broker)) {
      const plugins = [...network.enabledPlugins];
      if (!namedHosts({ flags, config, plugins }).every(isLoopback)) host.warn(STAYS_ON_LOOPBACK);
      keepToLoopback(config);
    }
    if (saved.current.openAs && !hasOwnLogin(engine.broker)) {
      saved.save({ openAs: null });
      host.warn('Only this computer can connect again, since no login other than guest is left.');
    }
    await host.listen({ ports: flags.chosenPorts });
    tuneCompiler(engine.insight);
    // A stray failure in a lesson or a route is no reason to drop every client.
    process.on('unhandledRejection', (err) => log.error({ err }, 'A background task failed'));
    return host;
  } catch (error) {
    await (host ?? engine).stop();
    throw error;
  }
}
