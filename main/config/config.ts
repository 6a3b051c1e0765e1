import type { SecureContextOptions } from 'node:tls';
import type { Address, BrokerListener, BrokerSettings } from '#broker';

/** Whatever the configuration file and the environment leave out keeps Warren's default. */
export interface Config {
  /** An empty list turns that listener off. */
  listeners: Partial<Record<BrokerListener, Address[]>>;
  webSockets: Partial<Record<BrokerListener, { path?: string; origins: string[] }>>;
  /** An `enabled_plugins` file names these. */
  plugins: string[];
  /** These are the plugins' keys, which each reads when it starts. */
  pluginEntries: Entry[];
  http: Partial<Address>;
  broker: Partial<BrokerSettings>;
  tls: {
    context: SecureContextOptions;
    caFile?: string;
    verifyPeer?: boolean;
    failIfNoPeerCert?: boolean;
    depth?: number;
    handshakeTimeoutMs?: number;
  };
  /** The file's TLS options cannot be met, so not even a flag may open that port without them. */
  isTlsShut?: boolean;
  /** What relative limits are shares of, if not the machine's memory. */
  totalMemoryBytes?: number;
  definitionsFile?: string;
  warnings: string[];
}

export interface Entry {
  /** As it was written. A dot inside a name has a backslash before it. */
  key: string;
  /** It has no quotes around it. */
  value: string;
  /** RabbitMQ reads this instead, where it differs: it keeps double quotes, and stops at any `#`. */
  literal?: string;
  /** A `#` that touches the value has cut it short. */
  isCutShort?: boolean;
  /** The value names this variable, and the environment lacks it. */
  unsetVariable?: string;
  /** It is `FILE:LINE`, or the name of a variable. */
  place: string;
  /** A relative path starts from here. */
  folder: string;
}

/** What a rule can ask about the line that it applies, besides the value. */
export interface Line {
  folder: string;
  name: string;
  /** Gives the value as a name or a password, of which every character counts. */
  text(): string;
  /** Gives the same, once it is known to be a regular expression. */
  pattern(): string;
  /** The path must exist. `advice` says what to do if it does not. */
  path(advice: string): string;
  warn(text: string): void;
}

/** The keys are written as `matchKey` takes them. */
export type Rule = [keys: string, apply: (config: Config, value: string, line: Line) => void];
