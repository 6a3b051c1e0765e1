import { dirname } from 'node:path';
import { StartError } from '../host/start-error.ts';
import type { Entry } from './config.ts';
import { parseTerm, type Term } from './erlang-terms.ts';

type Setting = [key: string, value: string, line: number];

/** `rabbitmq.conf` spells these keys in another way. The others lose only their application's prefix. */
const RENAMED = new Map(
  Object.entries({
    rabbit: '',
    rabbitmq_web_dispatch: 'http_dispatch',
    tcp_listeners: 'listeners.tcp',
    ssl_listeners: 'listeners.ssl',
    num_tcp_acceptors: 'num_acceptors.tcp',
    num_ssl_acceptors: 'num_acceptors.ssl',
    'management.tcp_config': 'management.tcp',
    'management.ssl_config': 'management.ssl',
    'disk_free_limit.mem_relative': 'disk_free_limit.relative',
    'definitions.local_path': 'definitions.local.path',
    'definitions.url': 'definitions.https.url',
  }),
);

/** These keys take a value alone, where `rabbitmq.conf` says what kind of value it is. */
const BARE = new Map(
  Object.entries({
    vm_memory_high_watermark: 'vm_memory_high_watermark.relative',
    disk_free_limit: 'disk_free_limit.absolute',
  }),
);

/** These keys take lists, where `rabbitmq.conf` numbers the values. */
const NUMBERED =
  /^((\w+\.)?listeners\.(tcp|ssl)|\w+\.allow_origins|auth_backends|auth_mechanisms|ssl_options\.(versions|ciphers))$/;

export const isErlangFormat = (text: string): boolean => /^\[[{\]]/.test(text.replace(/%.*|\s/g, ''));

/** An address and a port are joined by a colon, as are any other two. An address may be a tuple of numbers. */
function textOf(term: Term): string {
  if (term.kind === 'text') return term.text;
  const parts = term.items.map(textOf);
  const isAddress = parts.every((part) => /^\d+$/.test(part));
  if (isAddress && parts.length === 8) return parts.map((part) => Number(part).toString(16)).join(':');
  return parts.join(isAddress && parts.length === 4 ? '.' : ':');
}

function pairOf(term: Term): [string, Term] | undefined {
  const [name, value, extra] = term.kind === 'tuple' ? term.items : [];
  return name?.kind === 'text' && value && !extra ? [name.text, value] : undefined;
}

function listed(key: string, items: Term[], line: number): Setting[] | undefined {
  const each = (setting: (text: string, index: number) => [string, string]): Setting[] =>
    items.map((item, index) => [...setting(textOf(item), index), item.line]);
  if (key === 'default_permissions') {
    return each((pattern, index) => [`${key}.${['configure', 'write', 'read'][index] ?? index}`, pattern]);
  }
  if (key === 'default_user_tags' && items.length === 0) return [[`${key}.administrator`, 'false', line]];
  if (key === 'default_user_tags' || key === 'loopback_users') {
    return items.length > 0 ? each((name) => [`${key}.${name.replaceAll('.', '\\.')}`, 'true']) : [[key, 'none', line]];
  }
  if (!NUMBERED.test(key)) return undefined;
  if (items.length === 0 && key.includes('listeners')) return [[key, 'none', line]];
  return each((value, index) => [`${key}.${index + 1}`, value]);
}

function settingsOf(path: string, term: Term): Setting[] {
  const key =
    RENAMED.get(path) ??
    path
      .replace(/^rabbitmq_/, '')
      .replace(/\.(tcp|ssl)_listeners$/, '.listeners.$1')
      .replace(/\.(tcp|ssl)_config$/, '.$1');
  if (term.kind === 'text') return [[BARE.get(key) ?? key, term.text, term.line]];
  if (key.endsWith('.ip')) return [[key, textOf(term), term.line]];
  const items = term.kind === 'list' ? term.items : [term];
  const asValues = listed(key, items, term.line);
  if (asValues) return asValues;
  const pairs = items.map(pairOf).filter((pair) => pair !== undefined);
  if (pairs.length === 0 && items.length > 0) return [[key, textOf(term), term.line]];
  return pairs.flatMap(([name, value]) => {
    if (name === 'encrypted') return [[key, 'encrypted:', value.line]];
    return settingsOf(key === '' ? name : `${key}.${name}`, value);
  });
}

/** Gives the settings of a `rabbitmq.config` or an `advanced.config` the keys that a `rabbitmq.conf` has for them. */
export function parseErlangConfig(text: string, file: string): Entry[] {
  const whole = parseTerm(text, file);
  const stray = whole.kind === 'list' ? whole.items.find((item) => !pairOf(item)) : whole;
  if (stray) throw new StartError(`${file}:${stray.line}: expected {application, [settings]}`);
  const folder = dirname(file);
  return settingsOf('', whole).map(([key, value, line]) => ({ key, value, place: `${file}:${line}`, folder }));
}
