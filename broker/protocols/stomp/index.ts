import type { Broker } from '../../core/index.ts';
import type { PluginFrontEnd, PluginKeys } from '../../transport/index.ts';
import { Connection, looksLikeStomp } from './connection.ts';
import { cutMessages } from './framing.ts';
import { readOptions } from './options.ts';

export function stomp(_: Broker, keys: PluginKeys): PluginFrontEnd {
  const options = readOptions(keys);
  return { recognizes: looksLikeStomp, open: (stream) => new Connection(stream, options), cutMessages };
}
