import type { Server } from 'node:net';
import type { Engine, User } from '#broker';
import { LAUNCH_FRAGMENT, type Endpoint, type ListenerName } from '#broker/contract';
import type { Config } from '../config/config.ts';
import { isTls } from './addresses.ts';
import { removeHostFile, writeHostFile } from './host-file.ts';
import type { HostFiles } from './host-files.ts';
import type { LaunchOptions } from './launch-options.ts';
import type { HostLog } from './log.ts';
import { Logins } from './logins.ts';
import { Network } from './network.ts';
import { RunningPlugins } from './plugins/running-plugins.ts';
import type { SavedSettings } from './saved-settings.ts';
import { SecurePort } from './secure-port.ts';

export interface HostParts {
  engine: Engine;
  log: HostLog;
  flags: LaunchOptions;
  config: Config;
  saved: SavedSettings;
  files: HostFiles;
  dataDir: string;
  /** The built entry files are in this folder. */
  codeDir: string;
  /** This is called when a port, the access or a preference has changed. */
  onChange?: () => void;
}

interface WebServer {
  createServer(): Server;
  stop(): Promise<void>;
}

/** A host owns a running broker, its ports and its logins. `startHost` makes one. */
export class Host {
  readonly parts: HostParts;
  readonly logins: Logins;
  readonly network: Network;
  readonly plugins: RunningPlugins;
  readonly tls: SecurePort;
  /** The studio and the terminal show these to the user. */
  readonly warnings: string[] = [];
  /** Settles once TLS is up, has failed or is off. */
  tlsSettled: Promise<void> = Promise.resolve();
  readonly #web: WebServer;

  constructor(parts: HostParts, serve: (host: Host) => WebServer) {
    const { engine, dataDir, config } = parts;
    this.parts = parts;
    this.#web = serve(this);
    this.logins = new Logins(engine.broker, dataDir, parts.files);
    this.tls = new SecurePort(engine, dataDir, config.tls);
    const plugins = (this.plugins = new RunningPlugins({ engine, config, ownNames: () => this.network.names }));
    const createServer = (name: ListenerName): Server => {
      if (name === 'http') return this.#web.createServer();
      if (isTls(name)) return this.tls.createServer(name);
      return plugins.createServer(name);
    };
    this.network = new Network({ ...parts, plugins, createServer });
  }

  get studioUrl(): string {
    return `http://localhost:${this.network.ports.http}/`;
  }

  /** The address opens the studio logged in, and works once. */
  launchUrl(): string {
    return this.studioUrl + LAUNCH_FRAGMENT + this.logins.newLaunchToken();
  }

  /** Says how a program of that user's should connect: as `guest` where that works, since its password can be shown. */
  endpoint(user: User = this.logins.owner, host = 'localhost', fromLoopback = true): Endpoint {
    const { users, settings, vhosts } = this.parts.engine.broker;
    const guest = users.authenticate('guest', 'guest', fromLoopback);
    const own = user.internal ? (users.get(settings.defaultUser) ?? guest ?? users.list()[0]) : user;
    const allowed = [settings.defaultVhost, '/', ...vhosts.keys()].find((name) => own?.permissions.has(name));
    return {
      host,
      ports: this.network.ports,
      username: own?.name ?? 'guest',
      password: own === guest ? 'guest' : null,
      vhost: allowed ?? settings.defaultVhost,
    };
  }

  /** Opens the ports, or moves them as the change says. */
  async listen(change?: Parameters<Network['apply']>[0]): Promise<void> {
    await this.network.apply(change);
    const { ports, names } = this.network;
    writeHostFile(this.parts.files, this.parts.dataDir, { pid: process.pid, ports, token: this.logins.runToken });
    this.parts.log.info({ ...ports, open: this.network.isOpen }, 'Listening');
    if (this.network.bound.some(({ name }) => isTls(name))) this.tlsSettled = this.tls.certify(names);
    this.parts.onChange?.();
  }

  warn(text: string): void {
    this.warnings.push(text);
    this.parts.log.warn({}, text);
  }

  /** Resolves when all that the broker has accepted is on disk. */
  async flush(): Promise<void> {
    const { broker } = this.parts.engine;
    await Promise.all([broker.synced(), ...Array.from(broker.vhosts.values(), (vhost) => vhost.synced())]);
  }

  async stop(): Promise<void> {
    removeHostFile(this.parts.files, this.parts.dataDir);
    this.network.stopListening();
    try {
      await Promise.all([this.#web.stop(), this.tls.stop()]);
      await this.plugins.stop();
    } finally {
      await this.parts.engine.stop().finally(() => this.network.disconnect());
      this.parts.files.stop();
    }
  }
}
