import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Ports, Preferences } from '#broker/contract';
import { readUserFile } from '../config/syntax.ts';
import type { HostFiles } from './host-files.ts';
import { StartError } from './start-error.ts';

/** The user chooses these in the app. */
export interface Settings {
  ports: Partial<Ports>;
  /** These names go on the certificate while other machines may connect. It is null while they may not. */
  openAs: string[] | null;
  plugins: string[];
  preferences: Preferences;
}

const VERSION = 1;
const DEFAULTS: Settings = { ports: {}, openAs: null, plugins: [], preferences: { language: 'auto', theme: 'auto' } };

const isPort = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= 65_535;

/** The file is checked without a schema, since loading the schemas would delay the AMQP port. */
function parse(text: string): Settings {
  const { version, ...saved } = JSON.parse(text) as Partial<Settings> & { version: unknown };
  if (version !== VERSION) throw new Error(`its format is ${String(version)}, and this Warren reads ${VERSION}`);
  const settings = { ...DEFAULTS, ...saved, preferences: { ...DEFAULTS.preferences, ...saved.preferences } };
  if (!Object.values(settings.ports).every(isPort)) throw new Error('a port is not a number from 0 to 65535');
  if (settings.openAs !== null && !Array.isArray(settings.openAs)) throw new Error('openAs is not a list of names');
  if (!Array.isArray(settings.plugins)) throw new Error('plugins is not a list of names');
  return settings;
}

/** Keeps the settings in `settings.json`, in the data directory. */
export class SavedSettings {
  readonly #file: string;
  readonly #files: HostFiles;
  #current = DEFAULTS;

  constructor(dataDir: string, files: HostFiles) {
    this.#files = files;
    this.#file = join(dataDir, 'settings.json');
    if (!existsSync(this.#file)) return;
    try {
      this.#current = parse(readUserFile(this.#file));
    } catch (cause) {
      const reason = (cause as Error).message;
      throw new StartError(`${this.#file} cannot be used: ${reason}. Delete it to go back to the defaults.`, { cause });
    }
  }

  get current(): Readonly<Settings> {
    return this.#current;
  }

  save(change: Partial<Settings>): void {
    const next = { ...this.#current, ...change };
    this.#files.write(this.#file, `${JSON.stringify({ version: VERSION, ...next }, null, 2)}\n`);
    this.#current = next;
  }
}
