import type { SecureContextOptions } from 'node:tls';
import type { Address, BrokerSettings } from '#broker';

/** What a configuration file and the environment ask for. Whatever is absent keeps Warren's default. */
export interface Config {
  /** An empty list turns that listener off. */
  listeners: { amqp?: Address[]; amqps?: Address[] };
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
  /** A file, or a folder of them. */
  definitionsFile?: string;
  warnings: string[];
}

/** One `key = value` setting. */
export interface Entry {
  /** As it was written. A dot inside a name has a backslash before it. */
  key: string;
  /** Without any quotes around it. */
  value: string;
  /** The value as RabbitMQ reads it, where that is another: it keeps double quotes, and stops at any `#`. */
  literal?: string;
  /** Whether a `#` that touches the value has cut it short. */
  isCutShort?: boolean;
  /** A variable that the value names and the environment lacks. */
  unsetVariable?: string;
  /** `FILE:LINE`, or the name of a variable. */
  place: string;
  /** Where a relative path starts from. */
  folder: string;
}

/** What a rule can ask about the line that it applies, besides the value. */
export interface Line {
  folder: string;
  /** What stands in the key for the `*` of the rule. */
  name: string;
  /** The value as a name or a password, of which every character counts. */
  text(): string;
  /** The same, once it is known to be a regular expression. */
  pattern(): string;
  /** The value as the path of something that exists. `advice` says what to do if nothing does. */
  path(advice: string): string;
  warn(text: string): void;
}

/** The keys that it is for, as `matchKey` takes them, and what it does with a value. */
export type Rule = [keys: string, apply: (config: Config, value: string, line: Line) => void];
