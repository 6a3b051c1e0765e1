import { z } from 'zod';
import { CLIENT_LIBRARIES } from './client-libraries.ts';
import type { Endpoint } from './endpoint.ts';
import { PLUGIN_LISTENERS, type PluginListenerName } from './plugins.ts';

/** The token that a login gives is sent as `Authorization: Bearer TOKEN`. It outlives a restart, and ends with its password. */
export const sessionRequestSchema = z.union([
  z.object({ username: z.string(), password: z.string() }),
  z.object({ launchToken: z.string() }),
]);
export type SessionRequest = z.infer<typeof sessionRequestSchema>;

export interface SessionUser {
  name: string;
  tags: string[];
}

export interface Session {
  token: string;
  user: SessionUser;
}

export const SOCKET_PROTOCOL = 'warren';
export const SOCKET_TOKEN_PREFIX = 'bearer.';
/** An AMQP socket may offer a second login, `USER:PASSWORD` in hexadecimal, under which its connection then runs. */
export const SOCKET_AMQP_LOGIN_PREFIX = 'amqp-login.';

/** The token goes among the subprotocols, since a browser can set no other header and a URL ends up in logs. */
export function socketProtocols(token: string): string[] {
  return [SOCKET_PROTOCOL, SOCKET_TOKEN_PREFIX + token];
}

const portSchema = z.int().min(0).max(65_535);
const pluginPorts = Object.fromEntries(Object.keys(PLUGIN_LISTENERS).map((name) => [name, portSchema.optional()]));
/** A plugin's ports are there only while they are open. */
export const portsSchema = z.object({
  amqp: portSchema,
  amqps: portSchema,
  http: portSchema,
  ...(pluginPorts as Record<PluginListenerName, z.ZodOptional<typeof portSchema>>),
});
export type Ports = z.infer<typeof portsSchema>;
export type ListenerName = keyof Ports;

/** `ports` are for the plugins that are enabled. Disabling one also disables those that need it. */
export const pluginsChangeSchema = z.object({
  enable: z.array(z.string()).optional(),
  disable: z.array(z.string()).optional(),
  ports: portsSchema.omit({ amqp: true, amqps: true, http: true }).optional(),
});

export type TlsStatus =
  | { state: 'starting' }
  /** `caFile` is null when the user's own certificate came without a CA. */
  | { state: 'ready'; caFile: string | null; ownCertificate: boolean; names: string[]; expiresAt: number }
  | { state: 'failed'; reason: string }
  | { state: 'off' };

export interface HostStatus {
  version: string;
  user: SessionUser;
  startedAt: number;
  endpoint: Endpoint;
  /** Whether other machines and containers can connect. */
  open: boolean;
  tls: TlsStatus;
  dataDir: string;
  ephemeral: boolean;
  alarms: ('memory' | 'disk')[];
  /** They tell of this start, as when a damaged file was set aside. */
  warnings: string[];
}

export interface Reach {
  vhost: string;
  /** What the login in the status's `endpoint` may do there. With `none` it cannot connect. */
  rights: 'all' | 'some' | 'none';
  /** Other machines reach the AMQP port by these names. There are none while it is shut to them. */
  outsideHosts: string[];
  /** These logins work from there, as far as the asker may know of them. */
  outsideLogins: string[];
  needsClientCertificate: boolean;
}

export type SnippetClient = 'amqplib' | 'pika' | 'java' | 'spring' | 'go' | 'c';

export interface Snippet {
  /** For AMQP it is a `SnippetClient`. */
  client: string;
  /** A plugin's snippet names its own tab. */
  label?: string;
  files: {
    name: string;
    language: 'javascript' | 'python' | 'java' | 'yaml' | 'shell' | 'xml' | 'go' | 'c';
    code: string;
  }[];
  install: string;
  run: string;
}

/** The host keeps these, since browser storage changes with the port. */
export const preferencesSchema = z.object({
  language: z.enum(['auto', 'en', 'zh-CN']),
  theme: z.enum(['auto', 'light', 'dark']),
  /** Code is shown for this client library. It is absent until one is chosen. */
  client: z.enum(CLIENT_LIBRARIES).optional(),
});
export type Preferences = z.infer<typeof preferencesSchema>;

/** Opening up creates or updates the login that others will use. */
export const accessRequestSchema = z.discriminatedUnion('open', [
  z.object({ open: z.literal(false) }),
  z.object({
    open: z.literal(true),
    username: z.string().min(1).max(255),
    password: z.string().min(8),
    names: z.array(z.union([z.ipv4(), z.ipv6(), z.hostname()], 'must be a host name or an address')).max(50),
  }),
]);
export type AccessRequest = z.infer<typeof accessRequestSchema>;

export interface HostSettings {
  ports: Ports;
  open: boolean;
  /** Others reach this machine by these names. While it is closed they are only suggestions. */
  names: string[];
  /** A flag or the configuration file fixes these, so a change here would not last. */
  fixed: (ListenerName | 'access')[];
}

/** When the HTTP port has moved, `studioUrl` logs in at the new one. */
export interface PortsChange {
  settings: HostSettings;
  studioUrl: string | null;
}

export interface LogEntry {
  id: number;
  time: number;
  level: 'info' | 'warn' | 'error';
  message: string;
}
