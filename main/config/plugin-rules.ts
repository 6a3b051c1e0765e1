import type { PluginListener } from '#broker';
import { keyPrefixOf, PLUGINS } from '#broker/plugins';
import type { Config, Rule } from './config.ts';
import * as values from './values.ts';

function socketRules(prefix: string, { name, tls }: PluginListener): Rule[] {
  const key = `${prefix}.listeners.${tls ? 'ssl' : 'tcp'}`;
  return [
    [`${key}.*`, ({ listeners }, value) => (listeners[name] ??= []).push(values.address(value))],
    [
      key,
      ({ listeners }, value) => {
        if (value.toLowerCase() !== 'none')
          throw new values.ValueError(`a listener needs a name, as in ${key}.default = ${value}`);
        listeners[name] = [];
      },
    ],
  ];
}

function origin(text: string): string {
  if (text === '*' || text === 'null') return text;
  const url = URL.parse(text);
  if (url && url.host !== '' && ['', '/'].includes(url.pathname)) return `${url.protocol}//${url.host}`;
  throw new values.ValueError(`expected an origin such as https://app.example.com, but got "${text}"`);
}

function webSocketRules(prefix: string, { name, port }: PluginListener): Rule[] {
  const change = ({ listeners }: Config, to: object): unknown =>
    (listeners[name] = [{ port, ...listeners[name]?.[0], ...to }]);
  return [
    [`${prefix}.port ${prefix}.tcp.port`, (config, value) => change(config, { port: values.port(value) })],
    [`${prefix}.tcp.ip`, (config, value) => change(config, { host: values.host(value) })],
    [
      `${prefix}.tcp.listener`,
      ({ listeners }, value) => {
        values.oneOf(value, ['none']);
        listeners[name] = [];
      },
    ],
    [
      `${prefix}.ws_path`,
      ({ webSockets }, value) => {
        if (!value.startsWith('/')) throw new values.ValueError(`expected a path such as /ws, but got "${value}"`);
        (webSockets[name] ??= { origins: [] }).path = value;
      },
    ],
    [
      `${prefix}.allow_origins ${prefix}.allow_origins.*`,
      ({ webSockets }, value) => value === 'none' || (webSockets[name] ??= { origins: [] }).origins.push(origin(value)),
    ],
  ];
}

/** Where the plugins listen. A plugin reads the rest of its keys itself, when it starts. */
export const PLUGIN_RULES: Rule[] = PLUGINS.flatMap((plugin) =>
  plugin.listeners.flatMap((one) => (one.webSocket ? webSocketRules : socketRules)(keyPrefixOf(plugin), one)),
);

export const PLUGIN_KEYS = PLUGINS.map((plugin) => `${keyPrefixOf(plugin)}.**`).join(' ');
