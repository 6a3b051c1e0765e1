import { type PluginStatus, urlHost } from '#broker/contract';
import { PLUGINS } from '#broker/plugins';
import type { Host } from '../host.ts';

/** Lists every plugin that can be switched, with its addresses as a client on `hostName` would write them. */
export function pluginStatuses({ network, plugins, parts }: Host, hostName = 'localhost'): PluginStatus[] {
  const running = plugins.names;
  return PLUGINS.map(({ name, title, listeners }) => {
    const unasked = running.includes(name) ? 'implicit' : 'off';
    return {
      name,
      title,
      state: network.enabledPlugins.includes(name) ? 'enabled' : unasked,
      neededBy: PLUGINS.flatMap((other) => (other.needs === name && running.includes(other.name) ? other.name : [])),
      fixed: network.fixedPlugins.includes(name),
      listeners: listeners.flatMap(({ name: listener, scheme, tls = false, webSocket }) => {
        const port = network.portFor(listener);
        const path = webSocket ? (parts.config.webSockets[listener]?.path ?? '/ws') : '';
        return port === undefined
          ? []
          : { name: listener, port, tls, url: `${scheme}://${urlHost(hostName)}:${port}${path}` };
      }),
      connections: listeners.reduce((sum, one) => sum + parts.engine.transport.streamsOf(one.name).length, 0),
    };
  });
}
