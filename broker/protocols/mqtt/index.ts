import type { Broker } from '../../core/index.ts';
import type { PluginFrontEnd, PluginKeys } from '../../transport/index.ts';
import { Connection, isConnect } from './connection.ts';
import { readOptions } from './options.ts';

export function mqtt(broker: Broker, keys: PluginKeys): PluginFrontEnd {
  const plugin = { options: readOptions(broker, keys), connections: new Map() };
  return { recognizes: isConnect, open: (stream) => new Connection(stream, plugin) };
}
