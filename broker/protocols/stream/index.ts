import type { Broker } from '../../core/index.ts';
import type { PluginFrontEnd, PluginKeys } from '../../transport/index.ts';
import { Connection, isGreeting } from './connection.ts';
import { readOptions } from './options.ts';

export function streamProtocol(_broker: Broker, keys: PluginKeys): PluginFrontEnd {
  const options = readOptions(keys);
  return { recognizes: isGreeting, open: (stream) => new Connection(stream, options) };
}
