import { totalmem } from 'node:os';
import type { QueueType } from '../../contract/management/arguments.ts';
import { FULL_PERMISSION, type Permission } from '../access/permissions.ts';
import type { Interceptors } from '../message/interceptors.ts';
import type { Policy } from './policies/policy-set.ts';

const MIB = 2 ** 20;

/** The RabbitMQ release whose behaviour is followed. Clients gate features on it. */
export const RABBITMQ_VERSION = '4.3.0';

export interface VhostOptions {
  description: string;
  tags: string[];
  defaultQueueType: QueueType;
  protectedFromDeletion?: boolean;
  tracing: boolean;
  /** A negative limit is none. */
  limits: Partial<Record<'max-connections' | 'max-queues', number>>;
}

/** Each is for the vhosts whose names match its pattern. */
export interface VhostDefaults {
  /** Only the first that matches applies. */
  limits: { name: string; vhostPattern: string; limits: VhostOptions['limits'] }[];
  operatorPolicies: { name: string; vhostPattern: string; policy: Policy }[];
  users: { vhostPattern: string; name: string; password?: string; tags: string[]; permission: Permission }[];
}

export interface Settings {
  /** This is Warren's own version, not RabbitMQ's. */
  version: string;
  nodeName: string;
  /** As in RabbitMQ, it replaces the stored name at every start. */
  clusterName?: string;
  /** These five seed a new data directory, and are ignored afterwards. */
  defaultUser: string;
  defaultPassword: string;
  defaultVhost: string;
  defaultUserTags: string[];
  defaultPermission: Permission;
  /** A client that gives no login, where its protocol allows that, gives this one. With the user `none`, it is refused. */
  anonymousUser: string;
  anonymousPassword: string;
  /** A vhost takes these two when it is made. */
  defaultQueueType: QueueType;
  vhostDefaults: VhostDefaults;
  disabledTypes: string[];
  /** This lets a quorum queue be declared again as a classic one. */
  relaxedQuorumRedeclaration: boolean;
  interceptors?: Interceptors;
  heartbeatSeconds: number;
  channelMax: number;
  frameMax: number;
  maxMessageSize: number;
  /** These five count across all vhosts. */
  maxConnections: number;
  maxChannels: number;
  maxVhosts: number;
  maxQueues: number;
  maxExchanges: number;
  maxConsumersPerChannel: number;
  handshakeTimeoutMs: number;
  consumerTimeoutMs: number;
  /** Publishers are blocked while the heap and the buffers together hold more. */
  memoryLimitBytes: number;
  /** It runs inside another program, whose memory does not count. */
  sharesProcess: boolean;
  /** Publishers are blocked while the data directory's disk has less free. */
  diskFreeLimitBytes: number;
}

export function defaultSettings(totalMemoryBytes = totalmem()): Settings {
  return {
    version: '0.0.0',
    nodeName: 'warren@localhost',
    defaultUser: 'guest',
    defaultPassword: 'guest',
    defaultVhost: '/',
    defaultUserTags: ['administrator'],
    defaultPermission: FULL_PERMISSION,
    anonymousUser: 'guest',
    anonymousPassword: 'guest',
    defaultQueueType: 'classic',
    vhostDefaults: { limits: [], operatorPolicies: [], users: [] },
    disabledTypes: [],
    relaxedQuorumRedeclaration: false,
    heartbeatSeconds: 60,
    channelMax: 2047,
    frameMax: 131_072,
    maxMessageSize: 16 * MIB,
    maxConnections: 10_000,
    maxChannels: Infinity,
    maxVhosts: Infinity,
    maxQueues: Infinity,
    maxExchanges: Infinity,
    maxConsumersPerChannel: Infinity,
    handshakeTimeoutMs: 10_000,
    consumerTimeoutMs: 1_800_000,
    // Waiting messages spill to disk, so this is reached only by what must stay in memory, such as unacked ones.
    memoryLimitBytes: Math.floor(Math.min(0.4 * totalMemoryBytes, 1536 * MIB)),
    sharesProcess: false,
    diskFreeLimitBytes: 50_000_000,
  };
}

/** The broker uses this much of a logger. Pino's fits. */
export type Log = Record<'info' | 'warn' | 'error', (facts: object, text: string) => void>;
