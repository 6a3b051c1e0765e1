import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { WireClient } from './client.ts';

const START_TIMEOUT_MS = 120_000;
export const CLI = fileURLToPath(new URL('../dist/node/cli.js', import.meta.url));

/** Debian's 3.10, and the 4.2 that `scripts/install-rabbitmq4.sh` installs. */
export const RABBITMQS = ['RabbitMQ', 'RabbitMQ 4'] as const;
export type RabbitmqName = (typeof RABBITMQS)[number];
export type PeerName = 'Warren' | RabbitmqName | 'GarageMQ' | 'Mosquitto';

export interface PeerOptions {
  /** RabbitMQ's or Warren's plugins, besides management. Those that listen get their ports in `pluginPorts`. */
  plugins?: string[];
  /** More lines for `rabbitmq.conf`. */
  config?: string;
  /** A Warren's `tls` directory, whose certificate is to be served, by the plugins too. */
  tlsDir?: string;
  /** The Erlang cookie that the nodes of a cluster share. The first of them runs the port mapper for all. */
  cluster?: { cookie: string; isFirst: boolean };
}

interface Ports {
  port: number;
  tlsPort: number;
  httpPort: number;
  clusterPort: number;
  mapperPort: number;
  pluginPorts?: Record<string, number>;
}

/** Where each plugin's listener is, by the listener's name. Both brokers read these keys. */
const PLUGIN_PORT_KEYS: Record<string, (port: number) => string> = {
  mqtt: (port) => `mqtt.listeners.tcp.1 = 127.0.0.1:${port}`,
  stomp: (port) => `stomp.listeners.tcp.1 = 127.0.0.1:${port}`,
  stream: (port) => `stream.listeners.tcp.1 = 127.0.0.1:${port}\nstream.advertised_host = localhost`,
  'mqtt-tls': (port) => `mqtt.listeners.ssl.1 = 127.0.0.1:${port}`,
  'stomp-tls': (port) => `stomp.listeners.ssl.1 = 127.0.0.1:${port}`,
  'stream-tls': (port) => `stream.listeners.ssl.1 = 127.0.0.1:${port}`,
  'web-mqtt': (port) => `web_mqtt.tcp.ip = 127.0.0.1\nweb_mqtt.tcp.port = ${port}`,
  'web-stomp': (port) => `web_stomp.tcp.ip = 127.0.0.1\nweb_stomp.tcp.port = ${port}`,
};

function withPluginPorts(ports: Ports, free: number[], { plugins = [], tlsDir }: PeerOptions): Ports {
  const isOn = (name: string): boolean =>
    [name, `web-${name}`].some((one) => plugins.includes(`rabbitmq_${one.replace('-', '_')}`));
  const names = Object.keys(PLUGIN_PORT_KEYS).filter((name) => isOn(tlsDir ? name.replace('-tls', '') : name));
  return { ...ports, pluginPorts: Object.fromEntries(names.map((name, index) => [name, free[index] ?? 0])) };
}

const pluginLines = ({ pluginPorts = {} }: Ports): string[] =>
  Object.entries(pluginPorts).flatMap(([name, port]) => PLUGIN_PORT_KEYS[name]?.(port) ?? []);

const certificateLines = (tlsDir: string): string[] =>
  Object.entries({ cacertfile: 'ca.pem', certfile: 'server.pem', keyfile: 'server-key.pem' }).map(
    ([key, file]) => `ssl_options.${key} = ${join(tlsDir, file)}`,
  );

type Launch = (command: string, args: string[], env?: Record<string, string>) => void;

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

function debian(...args: string[]): string {
  try {
    return execFileSync('dpkg-query', args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });
  } catch (cause) {
    throw new Error(`This needs Debian's package: apt-get install --no-install-recommends ${args.at(-1) ?? ''}`, {
      cause,
    });
  }
}

function rabbitmq4Prefix(): string {
  const { RABBITMQ4_PREFIX, XDG_CACHE_HOME } = process.env;
  const prefix = RABBITMQ4_PREFIX || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'warren-rabbitmq4');
  if (existsSync(join(prefix, 'lib/rabbitmq/sbin/rabbitmq-server'))) return prefix;
  throw new Error(`There is no RabbitMQ 4 in ${prefix}. Run scripts/install-rabbitmq4.sh, or set RABBITMQ4_PREFIX.`);
}

export function peerVersion(name: Exclude<PeerName, 'Warren'>): string {
  if (name !== 'RabbitMQ 4')
    return debian('-W', '-f=${Version}', name === 'RabbitMQ' ? 'rabbitmq-server' : name.toLowerCase());
  const applications = readdirSync(join(rabbitmq4Prefix(), 'lib/rabbitmq/plugins'));
  return applications.find((folder) => folder.startsWith('rabbit-'))?.slice('rabbit-'.length) ?? 'unknown';
}

/** One of RabbitMQ's own scripts. Those on the PATH switch to the system's user and data. */
export function rabbitmqProgram(name: string, peer: PeerName): string {
  if (peer === 'RabbitMQ 4') return join(rabbitmq4Prefix(), 'lib/rabbitmq/sbin', name);
  const path = debian('-L', 'rabbitmq-server')
    .split('\n')
    .find((file) => file.endsWith(`/sbin/${name}`) && file.includes('rabbitmq_server-'));
  if (!path) throw new Error(`rabbitmq-server has no ${name}`);
  return path;
}

const nodeName = (port: number): string => `peer${port}@localhost`;

/** What a RabbitMQ node and its `rabbitmqctl` need to find each other, on loopback. */
export function erlangEnvironment(dir: string, { port, mapperPort }: Ports, peer: PeerName): Record<string, string> {
  return {
    ...(peer === 'RabbitMQ 4' && { PATH: [join(rabbitmq4Prefix(), 'bin'), process.env.PATH].join(delimiter) }),
    ERL_EPMD_ADDRESS: '127.0.0.1',
    ERL_EPMD_PORT: String(mapperPort),
    HOME: dir,
    RABBITMQ_NODENAME: nodeName(port),
    RABBITMQ_CTL_ERL_ARGS: '-kernel inet_dist_use_interface {127,0,0,1}',
  };
}

function launchRabbitmq(
  launch: Launch,
  dir: string,
  ports: Ports,
  { plugins = [], config = '', tlsDir, cluster }: PeerOptions,
  name: PeerName,
): void {
  const lines = [
    `listeners.tcp.1 = 127.0.0.1:${ports.port}`,
    'management.tcp.ip = 127.0.0.1',
    `management.tcp.port = ${ports.httpPort}`,
    ...pluginLines(ports),
    config,
  ];
  if (tlsDir) lines.push(`listeners.ssl.1 = 127.0.0.1:${ports.tlsPort}`, ...certificateLines(tlsDir));
  writeFileSync(join(dir, 'rabbitmq.conf'), `${lines.join('\n')}\n`);
  writeFileSync(join(dir, 'plugins'), `[${['rabbitmq_management', ...plugins].join(',')}].`);
  if (cluster) writeFileSync(join(dir, '.erlang.cookie'), cluster.cookie, { mode: 0o600 });
  if (cluster?.isFirst ?? true) launch('epmd', [], erlangEnvironment(dir, ports, name));
  launch(rabbitmqProgram('rabbitmq-server', name), [], {
    ...erlangEnvironment(dir, ports, name),
    RABBITMQ_DIST_PORT: String(ports.clusterPort),
    RABBITMQ_CONFIG_FILE: join(dir, 'rabbitmq.conf'),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(dir, 'plugins'),
    RABBITMQ_MNESIA_BASE: join(dir, 'data'),
    RABBITMQ_LOG_BASE: join(dir, 'log'),
    RABBITMQ_PID_FILE: join(dir, 'pid'),
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: '-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}',
  });
}

function launchGaragemq(launch: Launch, dir: string, { port, httpPort }: Ports): void {
  const packaged =
    debian('-L', 'garagemq')
      .split('\n')
      .find((file) => file.endsWith('config.yaml')) ?? '';
  const config = readFileSync(packaged, 'utf8')
    .replace(/port: (1?)5672/g, (_, http) => `port: ${http ? httpPort : port}`)
    .replace(/ip: .*/g, 'ip: 127.0.0.1')
    .replace(/defaultPath: .*db/, `defaultPath: ${join(dir, 'db')}`)
    .replace('nodelay: false', 'nodelay: true');
  writeFileSync(join(dir, 'config.yaml'), config);
  launch('garagemq', ['--config', join(dir, 'config.yaml'), '--log-level', 'error']);
}

/** With its defaults it may drop messages. It keeps nothing on disk. */
function launchMosquitto(launch: Launch, dir: string, { pluginPorts }: Ports): void {
  const lines = ['allow_anonymous true', 'max_queued_messages 0', 'max_inflight_messages 200', 'set_tcp_nodelay true'];
  writeFileSync(join(dir, 'mosquitto.conf'), `${[`listener ${pluginPorts?.mqtt} 127.0.0.1`, ...lines].join('\n')}\n`);
  const program = debian('-L', 'mosquitto')
    .split('\n')
    .find((file) => file.endsWith('bin/mosquitto'));
  launch(program ?? 'mosquitto', ['-c', join(dir, 'mosquitto.conf')]);
}

function launchWarren(
  launch: Launch,
  dir: string,
  ports: Ports,
  { plugins = [], config = '', tlsDir }: PeerOptions,
): void {
  const flags = { '--amqp-port': ports.port, '--amqps-port': ports.tlsPort, '--http-port': ports.httpPort };
  const args = [CLI, 'serve', '--data-dir', dir, ...Object.entries(flags).flat().map(String)];
  if (plugins.length > 0) {
    const withoutTls = ['mqtt', 'stomp', 'stream'].filter((name) => ports.pluginPorts?.[name]);
    const tlsLines = tlsDir ? certificateLines(tlsDir) : withoutTls.map((name) => `${name}.listeners.ssl = none`);
    const lines = [...pluginLines(ports), ...tlsLines, config];
    const file = `${dir}.conf`;
    writeFileSync(file, lines.join('\n'));
    args.push('--plugins', plugins.join(), '--config', file);
  }
  launch(process.execPath, args);
}

const LAUNCHERS = {
  Warren: launchWarren,
  RabbitMQ: launchRabbitmq,
  'RabbitMQ 4': launchRabbitmq,
  GarageMQ: launchGaragemq,
  Mosquitto: launchMosquitto,
};

/** A throw-away broker with default settings on free loopback ports. The login is guest/guest. Linux only. */
export class Peer {
  readonly name: PeerName;
  readonly dir = mkdtempSync(join(tmpdir(), 'warren-peer-'));
  readonly ports: Ports;
  /** From launch to the first finished handshake. */
  startMs = 0;
  readonly #options: PeerOptions;
  #children: ChildProcess[] = [];
  #output = '';

  private constructor(name: PeerName, ports: Ports, options: PeerOptions) {
    this.name = name;
    this.ports = ports;
    this.#options = options;
  }

  static async start(name: PeerName, options: PeerOptions = {}): Promise<Peer> {
    const [port = 0, tlsPort = 0, httpPort = 0, clusterPort = 0, mapperPort = 0, ...free] = await freePorts(13);
    const ports = withPluginPorts({ port, tlsPort, httpPort, clusterPort, mapperPort }, free, options);
    const peer = new Peer(name, ports, options);
    await peer.#launch();
    return peer;
  }

  /** RabbitMQ nodes that share a cookie. They form a cluster if the options, made from their names, say so. */
  static async startCluster(
    size: number,
    optionsFor: (nodes: string[]) => PeerOptions,
    name: RabbitmqName = 'RabbitMQ',
  ): Promise<Peer[]> {
    const [mapperPort = 0, ...free] = await freePorts(1 + 4 * size);
    const allPorts = Array.from({ length: size }, () => {
      const [port = 0, tlsPort = 0, httpPort = 0, clusterPort = 0] = free.splice(0, 4);
      return { port, tlsPort, httpPort, clusterPort, mapperPort };
    });
    const [options, cookie] = [optionsFor(allPorts.map(({ port }) => nodeName(port))), randomUUID()];
    const peers = allPorts.map(
      (ports, index) => new Peer(name, ports, { ...options, cluster: { cookie, isFirst: index === 0 } }),
    );
    try {
      // One at a time: RabbitMQ 3 nodes that start together can each decide to be the first.
      for (const peer of peers) await peer.#launch();
    } catch (error) {
      await Promise.all(peers.map((peer) => peer.stop()));
      throw error;
    }
    return peers;
  }

  get nodeName(): string {
    return nodeName(this.ports.port);
  }

  get pid(): number {
    return this.name.startsWith('RabbitMQ')
      ? Number(readFileSync(join(this.dir, 'pid'), 'utf8'))
      : (this.#children[0]?.pid ?? 0);
  }

  /** User and system time of all its threads. */
  get cpuMs(): number {
    const [user, system] =
      readFileSync(`/proc/${this.pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11, 13) ?? [];
    return (Number(user) + Number(system)) * 10;
  }

  /** Resident now, or the most it has ever been. */
  memoryBytes(which: 'VmRSS' | 'VmHWM' = 'VmRSS'): number {
    return 1024 * Number(new RegExp(`${which}:\\s*(\\d+)`).exec(readFileSync(`/proc/${this.pid}/status`, 'utf8'))?.[1]);
  }

  /** Stops it as `signal` does, and starts it on the same data. */
  async restart(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    await this.#kill(signal);
    await this.#launch();
  }

  async stop(): Promise<void> {
    await this.#kill('SIGKILL');
    for (const path of [this.dir, `${this.dir}.conf`]) rmSync(path, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Each child leads a process group, which holds whatever it started. */
  async #kill(signal: NodeJS.Signals): Promise<void> {
    process.off('exit', this.#killOnExit);
    for (const child of this.#running().reverse()) {
      process.kill(-(child.pid as number), signal);
      await once(child, 'close');
    }
  }

  readonly #killOnExit = (): void => {
    for (const child of this.#running()) process.kill(-(child.pid as number), 'SIGKILL');
  };

  #running(): ChildProcess[] {
    return this.#children.filter(
      (child) => child.pid !== undefined && child.exitCode === null && child.signalCode === null,
    );
  }

  /** A cluster that loads definitions has no `guest` to shake hands as. */
  async #answers(): Promise<true> {
    if (this.#options.cluster) await fetch(`http://127.0.0.1:${this.ports.httpPort}/`, { method: 'HEAD' });
    else if (this.name !== 'Mosquitto') (await WireClient.connect(this.ports)).socket.destroy();
    // RabbitMQ opens its other ports in its own time.
    const hasTls = this.#options.tlsDir !== undefined && this.name.startsWith('RabbitMQ');
    for (const port of [...Object.values(this.ports.pluginPorts ?? {}), ...(hasTls ? [this.ports.tlsPort] : [])]) {
      const probe = connect(port, '127.0.0.1');
      await once(probe, 'connect').finally(() => probe.destroy());
    }
    return true;
  }

  async #launch(): Promise<void> {
    this.#children = [];
    process.on('exit', this.#killOnExit);
    let launchedAt = 0;
    const launch: Launch = (command, args, env) => {
      launchedAt = performance.now();
      const child = spawn(command, args, { cwd: this.dir, env: { ...process.env, ...env }, detached: true });
      for (const stream of [child.stdout, child.stderr])
        stream.on('data', (text) => (this.#output = (this.#output + String(text)).slice(-4000)));
      this.#children.push(child.on('error', (error) => (this.#output += error.message)));
    };
    LAUNCHERS[this.name](launch, this.dir, this.ports, this.#options, this.name);
    while (this.#running().length === this.#children.length && performance.now() - launchedAt < START_TIMEOUT_MS) {
      if (!(await this.#answers().catch(() => sleep(10, false)))) continue;
      this.startMs = performance.now() - launchedAt;
      return;
    }
    await this.stop();
    throw new Error(`${this.name} did not start:\n${this.#output}`);
  }
}
