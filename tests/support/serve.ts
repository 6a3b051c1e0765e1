import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Ports } from '../../broker/contract/index.ts';
import { listenersOf, withNeeded } from '../../broker/plugins.ts';

export const CLI = fileURLToPath(new URL('../../dist/node/cli.js', import.meta.url));
export const FREE_PORTS = ['--amqp-port', '0', '--amqps-port', '0', '--http-port', '0'];

export interface ServeOptions {
  args?: string[];
  /** These are enabled, on free ports. */
  plugins?: string[];
  env?: Record<string, string>;
  /** The flags that choose the ports. */
  portArgs?: string[];
  /** A directory that the caller owns, in place of a temporary one. */
  dataDir?: string;
  /** What runs `serve`, in place of the built command line under this Node. */
  command?: string[];
}

// Making RSA keys takes about a second, so the hosts of one test process share the first one's.
let certificates: [string, Buffer][] = [];

/** The built `warren serve` in a process of its own. */
export class ServedWarren {
  readonly dataDir: string;
  /** Everything it has printed. */
  output = '';
  #child!: ChildProcess;
  readonly #options: ServeOptions;

  constructor(options: ServeOptions) {
    this.#options = options;
    this.dataDir = options.dataDir ?? mkdtempSync(join(tmpdir(), 'warren-test-'));
    if (options.dataDir) return;
    writeFileSync(join(this.dataDir, 'format-version'), '2\n');
    mkdirSync(this.#tlsFile(''));
    for (const [name, bytes] of certificates) writeFileSync(this.#tlsFile(name), bytes, { mode: 0o600 });
  }

  get #hostFile(): { ports: Ports; token: string } {
    return JSON.parse(readFileSync(join(this.dataDir, 'host.json'), 'utf8'));
  }

  get ports() {
    return this.#hostFile.ports;
  }

  get pid() {
    return this.#child.pid as number;
  }

  get httpUrl() {
    return `http://127.0.0.1:${this.ports.http}`;
  }

  get caFile() {
    return this.#tlsFile('ca.pem');
  }

  amqpUrl(vhost = '/') {
    return `amqp://guest:guest@127.0.0.1:${this.ports.amqp}/${encodeURIComponent(vhost)}`;
  }

  /** A request as the host's owner, who is an administrator. `path` starts with `/api`. */
  request(method: string, path: string, body?: unknown): Promise<Response> {
    const headers = { authorization: `Bearer ${this.#hostFile.token}`, 'content-type': 'application/json' };
    return fetch(this.httpUrl + path, { method, headers, body: body === undefined ? body : JSON.stringify(body) });
  }

  /** The parsed answer to a request that must succeed. */
  async api(method: string, path: string, body?: unknown) {
    const response = await this.request(method, path, body);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  /** An address that opens the studio logged in, once. */
  async launchUrl(): Promise<string> {
    return (await this.api('POST', '/api/warren/launch')).url;
  }

  async start(portArgs = this.#options.portArgs ?? FREE_PORTS) {
    const { command = [process.execPath, CLI], args = [], plugins = [], env, dataDir } = this.#options;
    const pluginArgs = listenersOf(withNeeded(plugins)).flatMap(({ name }) => [`--${name}-port`, '0']);
    if (plugins.length > 0) pluginArgs.push('--plugins', plugins.join());
    const [program = '', ...rest] = [
      ...command,
      'serve',
      '--data-dir',
      this.dataDir,
      ...pluginArgs,
      ...portArgs,
      ...args,
    ];
    const child = (this.#child = spawn(program, rest, { env: { ...process.env, ...env } }));
    const from = this.output.length;
    await new Promise<void>((resolve, reject) => {
      const read = (text: string) => {
        this.output += text;
        if (this.output.includes('Ctrl+C', from)) resolve();
      };
      child.stdout.setEncoding('utf8').on('data', read);
      child.stderr.setEncoding('utf8').on('data', read);
      child.on('error', reject);
      child.on('close', (code) => reject(new Error(`warren serve exited with ${code}:\n${this.output}`)));
    });
    if (certificates.length > 0 || dataDir || args.length > 0) return;
    certificates = readdirSync(this.#tlsFile('')).map((name) => [name, readFileSync(this.#tlsFile(name))]);
  }

  /** Ends the process and keeps its data. Resolves with its exit code. */
  async kill(signal: NodeJS.Signals = 'SIGTERM') {
    if (this.#child.exitCode === null && this.#child.signalCode === null) {
      this.#child.kill(signal);
      await once(this.#child, 'close');
    }
    return this.#child.exitCode;
  }

  /** Starts it again on the same ports and data. */
  async restart(signal?: NodeJS.Signals) {
    const portArgs = Object.entries(this.ports).flatMap(([name, port]) => [`--${name}-port`, String(port)]);
    await this.kill(signal);
    await this.start(portArgs);
  }

  async stop() {
    await this.kill('SIGKILL');
    if (!this.#options.dataDir) rmSync(this.dataDir, { recursive: true, force: true, maxRetries: 5 });
  }

  #tlsFile(name: string) {
    return join(this.dataDir, 'tls', name);
  }
}

export async function serveWarren(options: ServeOptions = {}): Promise<ServedWarren> {
  const warren = new ServedWarren(options);
  try {
    await warren.start();
  } catch (error) {
    await warren.stop();
    throw error;
  }
  return warren;
}
