import type { PluginListenerName } from '../contract/plugins.ts';
import type { Broker } from '../core/index.ts';
import type { FrontEnd } from './front-end.ts';

/**
 * A plugin reads its configuration keys with this while it starts. A bad value throws, with the file and the line.
 * The user is warned of every key of the plugin's that it has not asked for by then.
 */
export interface PluginKeys {
  text(key: string): string | undefined;
  flag(key: string): boolean | undefined;
  /** With a `max` of Infinity, `infinity` is a value too. */
  integer(key: string, min: number, max?: number): number | undefined;
  oneOf<const T extends string>(key: string, choices: readonly T[]): T | undefined;
}

export interface PluginFrontEnd extends FrontEnd {
  /** Cuts whole frames into WebSocket messages. Without it, they go as one binary message. */
  cutMessages?(frames: Buffer, send: (message: Buffer, isText: boolean) => void): void;
  /** The plugin has been disabled or the broker is stopping, and its clients have been closed. */
  stop?(): void | Promise<void>;
}

export interface PluginListener {
  name: PluginListenerName;
  port: number;
  /** The scheme of its address. */
  scheme: string;
  tls?: boolean;
  webSocket?: {
    /** The preferred one is first. */
    subprotocols: string[];
    /** A client that offers none of the subprotocols is refused, and so is a text message. */
    isStrict: boolean;
  };
}

/** A row of the table of plugins. It either loads a front end, or serves that of the plugin which it `needs`. */
export interface Plugin {
  /** As in RabbitMQ. Without `rabbitmq_`, it is what the plugin's configuration keys begin with. */
  name: string;
  title: string;
  listeners: PluginListener[];
  needs?: string;
  load?(): Promise<(broker: Broker, keys: PluginKeys) => PluginFrontEnd | Promise<PluginFrontEnd>>;
}
