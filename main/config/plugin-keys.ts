import type { PluginKeys } from '#broker';
import { StartError } from '../host/start-error.ts';
import type { Entry } from './config.ts';
import { matchKey } from './keys.ts';
import { checkUsable } from './line.ts';
import { PLUGIN_RULES } from './plugin-rules.ts';
import * as values from './values.ts';

const NO = /^(false|off|none)$/i;

/** These keys are alike in every plugin. The first row that matches counts. */
const WITHOUT_EFFECT: { keys: string; met?: RegExp; reason: string }[] = [
  { keys: '*.num_acceptors.* *.cowboy_opts.**', reason: 'it tunes Erlang, which Warren does not run on' },
  { keys: '*.tcp_listen_options.** *.tcp.backlog *.ws_opts.**', reason: 'Warren sets up its sockets itself' },
  { keys: '*.ssl.**', met: NO, reason: 'Warren serves WebSockets without TLS, so that port stays shut' },
  { keys: '*.ssl_cert_login', met: NO, reason: 'a client logs in with a password, not with its certificate' },
  { keys: '*.use_http_auth', met: NO, reason: 'a client logs in with its first frame, not with an HTTP header' },
  { keys: '*.login_timeout', reason: 'handshake_timeout is the limit for every protocol' },
];

/** Hands a plugin the values of its keys, and keeps track of which it has asked for. */
export class KeyReader implements PluginKeys {
  readonly #entries: Entry[];
  readonly #asked = new Set<Entry>();

  constructor(entries: Entry[]) {
    this.#entries = entries;
  }

  text(key: string): string | undefined {
    return this.#read(key, ({ literal, value }) => literal ?? value);
  }

  flag(key: string): boolean | undefined {
    return this.#read(key, ({ value }) => values.flag(value));
  }

  integer(key: string, min: number, max?: number): number | undefined {
    return this.#read(key, ({ value }) => {
      if (max !== Infinity) return values.integer(value, min, max);
      return /^infinity$/i.test(value) ? Infinity : values.integer(value, min);
    });
  }

  oneOf<const T extends string>(key: string, choices: readonly T[]): T | undefined {
    return this.#read(key, ({ value }) => values.oneOf(value, choices));
  }

  /** Warns of the keys with this prefix that nothing has read. Throws for one that cannot be safely ignored. */
  leftOver(prefix: string): string[] {
    return this.#entries.flatMap((entry) => {
      const { key, value, place } = entry;
      if (!matchKey(`${prefix}.**`, key) || this.#asked.has(entry)) return [];
      if (PLUGIN_RULES.some(([keys]) => matchKey(keys, key))) return [];
      if (matchKey('*.proxy_protocol', key)) {
        if (NO.test(value)) return [];
        throw new StartError(`${place}: ${key}: Warren cannot learn a client's address from a proxy. Remove the line`);
      }
      const { met, reason = "Warren's plugin has no such setting" } =
        WITHOUT_EFFECT.find(({ keys }) => matchKey(keys, key)) ?? {};
      return met?.test(value) ? [] : `${place}: ${key} is ignored: ${reason}`;
    });
  }

  #read<T>(key: string, parse: (entry: Entry) => T): T | undefined {
    const entry = this.#entries.find((one) => one.key.toLowerCase() === key);
    if (!entry) return undefined;
    this.#asked.add(entry);
    try {
      checkUsable(entry);
      return parse(entry);
    } catch (cause) {
      if (!(cause instanceof values.ValueError)) throw cause;
      throw new StartError(`${entry.place}: ${entry.key}: ${cause.message}`, { cause });
    }
  }
}
