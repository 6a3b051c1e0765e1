import type { Ports } from './host.ts';

/** What a program needs to reach this broker. `password` is null unless it is the well-known `guest`. */
export interface Endpoint {
  host: string;
  ports: Ports;
  username: string;
  password: string | null;
  vhost: string;
}

/** The launcher opens `/#launch=TOKEN`. The token can be exchanged for a session once. */
export const LAUNCH_FRAGMENT = '#launch=';

export const PASSWORD_PLACEHOLDER = 'PASSWORD';

export function urlHost(host: string): string {
  return host.includes(':') ? `[${host}]` : host;
}

export function amqpUrl(endpoint: Endpoint, { vhost = endpoint.vhost, tls = false } = {}): string {
  const login = [endpoint.username, endpoint.password ?? PASSWORD_PLACEHOLDER].map(encodeURIComponent).join(':');
  const scheme = tls ? 'amqps' : 'amqp';
  return `${scheme}://${login}@${urlHost(endpoint.host)}:${endpoint.ports[scheme]}/${encodeURIComponent(vhost)}`;
}
