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
  definitionsFile?: string;
  warnings: string[];
}

/** The keys it is for, and what it does with a value. `pathOf` resolves a path that is relative to the file. */
export type Rule = [keys: RegExp, apply: (config: Config, value: string, pathOf: (value: string) => string) => void];
