import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { StartError } from '../host/start-error.ts';
import type { Entry } from './config.ts';
import { ENABLED_PLUGINS } from './enabled-plugins.ts';
import { isErlangFormat, parseErlangConfig } from './erlang-config.ts';
import { filesIn, isFolder, locate } from './locate.ts';
import { type Include, parseLines, readUserFile } from './syntax.ts';

const VARIABLES = ['default_user', 'default_pass', 'default_vhost'];
/** `rabbitmq-env.conf` is a shell script. */
const CONF_FILES = /^(?!rabbitmq-env\.).*\.conf$/;
const ERLANG_FILES = /^(rabbitmq|advanced)\.config$/;

function filesOfFolder(folder: string): string[] {
  const more = join(folder, 'conf.d');
  const files = [
    ...filesIn(folder, CONF_FILES),
    ...(isFolder(more) ? filesIn(more, CONF_FILES) : []),
    ...filesIn(folder, ERLANG_FILES),
  ];
  if (files.length === 0 && !existsSync(join(folder, ENABLED_PLUGINS)))
    throw new StartError(`${folder} holds no .conf file. Pass the file itself to --config.`);
  return files;
}

function includedFiles({ include, place, folder }: Include): string[] {
  const hasWildcard = basename(include).includes('*');
  const found = locate(hasWildcard ? dirname(include) : include, folder)?.path;
  if (found === undefined || isFolder(found) !== hasWildcard) {
    throw new StartError(`${place}: ${include} was not found. Put it beside the configuration, or remove the line.`);
  }
  if (!hasWildcard) return [found];
  const source = basename(include).replace(/[^\w-]/gu, (sign) => (sign === '*' ? '.*' : `[${sign}]`));
  return filesIn(found, new RegExp(`^${source}$`, 'u'));
}

export class Sources {
  readonly #env: NodeJS.ProcessEnv;
  readonly #byKey = new Map<string, Entry>();
  readonly #read = new Set<string>();
  readonly warnings: string[] = [];

  /** Reads the file or folder, if one is named, and then the `RABBITMQ_DEFAULT_` variables. A key's last value wins. */
  constructor(path: string | undefined, env: NodeJS.ProcessEnv) {
    this.#env = env;
    if (path !== undefined && isFolder(path)) for (const file of filesOfFolder(path)) this.#addFile(file);
    else if (path !== undefined && (basename(path) !== ENABLED_PLUGINS || !existsSync(path))) {
      this.#addFile(path);
      this.#noteNeighbours(dirname(path));
    }
    for (const key of VARIABLES) {
      const place = `RABBITMQ_${key.toUpperCase()}`;
      const value = env[place];
      if (value) this.#byKey.set(key, { key, value, place, folder: '.' });
    }
  }

  get entries(): Entry[] {
    return [...this.#byKey.values()];
  }

  #addFile(file: string): void {
    const text = readUserFile(file);
    // Each is read once, so that files which include one another come to an end.
    if (this.#hasRead(file)) return;
    this.#read.add(realpathSync(file));
    for (const line of isErlangFormat(text) ? parseErlangConfig(text, file) : parseLines(text, file, this.#env)) {
      if ('key' in line) this.#byKey.set(line.key.toLowerCase(), line);
      else for (const included of includedFiles(line)) this.#addFile(included);
    }
  }

  #hasRead(file: string): boolean {
    return existsSync(file) && this.#read.has(realpathSync(file));
  }

  /** RabbitMQ would read these unasked. */
  #noteNeighbours(folder: string): void {
    const [more, advanced] = [join(folder, 'conf.d'), join(folder, 'advanced.config')];
    for (const file of [...(isFolder(more) ? filesIn(more, CONF_FILES) : []), advanced]) {
      if (!existsSync(file) || this.#hasRead(file)) continue;
      this.warnings.push(`${file} is not read. To read it too, pass the folder: --config ${folder}`);
    }
  }
}
