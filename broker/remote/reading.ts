import type { z } from 'zod';
import { type ClientIdentity, identifyClient } from '../contract/client-name.ts';
import { apiPath, type Json, type RemoteFigures } from '../contract/index.ts';
import {
  bindingAnswer,
  channelAnswer,
  connectionAnswer,
  consumerAnswer,
  exchangeAnswer,
  policyAnswer,
  queueAnswer,
  vhostAnswer,
} from './answers.ts';
import { onStatus } from './failures.ts';
import type { RabbitApi } from './rabbit-api.ts';

/** A reading is all that RabbitMQ says about one vhost at about one time. */
export interface Reading {
  vhost: z.output<typeof vhostAnswer>;
  exchanges: z.output<typeof exchangeAnswer>[];
  queues: z.output<typeof queueAnswer>[];
  bindings: z.output<typeof bindingAnswer>[];
  policies: z.output<typeof policyAnswer>[];
  connections: z.output<typeof connectionAnswer>[];
  channels: z.output<typeof channelAnswer>[];
  consumers: z.output<typeof consumerAnswer>[];
}

/** Warren's own connection and queue have this name, so that readings can leave them out. */
export const FIREHOSE_NAME = 'warren-firehose';

/** Gives nothing when the vhost is missing or hidden from this login. It sends one request at a time, to spare a busy broker. */
export async function readVhost(api: RabbitApi, name: string): Promise<Reading | undefined> {
  const vhost = (await api.list('vhosts', vhostAnswer)).find((candidate) => candidate.name === name);
  if (!vhost) return undefined;
  // With statistics turned off, RabbitMQ answers 400 for channels and consumers.
  const sampled = onStatus(400, []);
  const exchanges = await api.pages(apiPath('exchanges', name), exchangeAnswer);
  const queues = await api.pages(apiPath('queues', name), queueAnswer);
  const bindings = await api.list(apiPath('bindings', name), bindingAnswer);
  const policies = await api.list(apiPath('policies', name), policyAnswer).catch(onStatus(401, []));
  const connections = await api.pages(apiPath('vhosts', name, 'connections'), connectionAnswer).catch(sampled);
  const channels = await api.pages(apiPath('vhosts', name, 'channels'), channelAnswer).catch(sampled);
  const consumers = await api.list(apiPath('consumers', name), consumerAnswer).catch(sampled);

  const ownQueue = (queue: { name: string }): boolean => queue.name.startsWith(`${FIREHOSE_NAME}-`);
  const queueNames = new Set(queues.filter((queue) => !ownQueue(queue)).map((queue) => queue.name));
  const exchangeNames = new Set(exchanges.map((exchange) => exchange.name));
  return {
    vhost,
    exchanges,
    policies,
    channels,
    queues: queues.filter((queue) => queueNames.has(queue.name)),
    // The lists were read one after another, so one may name what another lacks.
    bindings: bindings.filter(
      ({ source, destination, destination_type: kind }) =>
        source !== '' && exchangeNames.has(source) && (kind === 'queue' ? queueNames : exchangeNames).has(destination),
    ),
    connections: connections.filter(({ client_properties: client }) => client.connection_name !== FIREHOSE_NAME),
    consumers: consumers.filter(({ queue }) => queueNames.has(queue.name)),
  };
}

/** RabbitMQ numbers no clients, so the port in a connection's name, `PEER -> BROKER`, tells them apart. */
export function identityOf({ name, client_properties: properties }: Reading['connections'][number]): ClientIdentity {
  return identifyClient(
    (key) => properties[key],
    () => /:\d+(?= ->)/.exec(name)?.[0] ?? name,
  );
}

export function figuresOf({ queues, connections, channels }: Reading): RemoteFigures {
  const clients = new Map(
    connections.map((connection) => [
      connection.name,
      {
        id: connection.name,
        name: identityOf(connection).name,
        user: connection.user ?? '',
        node: connection.node ?? null,
        publishRate: 0,
        deliverRate: 0,
      },
    ]),
  );
  for (const { connection_details: connection, message_stats: stats } of channels) {
    const client = connection && clients.get(connection.name);
    if (!client) continue;
    client.publishRate += stats?.publish_details?.rate ?? 0;
    client.deliverRate += stats?.deliver_get_details?.rate ?? 0;
  }
  return {
    clients: [...clients.values()],
    queues: queues.map(({ name, type, state, leader, node, members, online, message_stats: stats, ...depth }) => {
      const idleRate = depth.messages_ready === undefined ? null : 0;
      return {
        name,
        type,
        state: state ?? null,
        node: (type === 'classic' ? node : leader) ?? null,
        members,
        online,
        ready: depth.messages_ready ?? null,
        unacked: depth.messages_unacknowledged ?? null,
        inRate: stats?.publish_details?.rate ?? idleRate,
        outRate: stats?.deliver_get_details?.rate ?? idleRate,
      };
    }),
  };
}

/** Gives the settings that an object has from its policy. */
export function policyOf({ policy }: { policy?: string | undefined }, { policies }: Reading): Record<string, Json> {
  return policies.find(({ name }) => name === policy)?.definition ?? {};
}

export function alternateOf(exchange: Reading['exchanges'][number], reading: Reading): string | undefined {
  const name = exchange.arguments['alternate-exchange'] ?? policyOf(exchange, reading)['alternate-exchange'];
  return typeof name === 'string' ? name : undefined;
}
