import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChannelModel } from 'amqplib';
import { z } from 'zod';
import { ApiError, apiPath, type RemoteProblem, urlHost } from '../contract/index.ts';
import type { AmqpAddress } from './address.ts';
import { networkProblem, onStatus, RemoteError } from './failures.ts';
import type { RabbitApi } from './rabbit-api.ts';

const CONNECT_TIMEOUT_MS = 10_000;
/** A queue declared on one node of a cluster may take a moment to be known on another. */
const LOOKS_FOR_QUEUE = 5;
const LOOK_MS = 100;

export interface Destination {
  address: AmqpAddress;
  api: RabbitApi;
  vhost: string;
}

/** Connects by AMQP, and makes sure that it is the attached RabbitMQ, by a queue that `setUp` must declare. */
export async function dial<Opened>(
  { address, api, vhost }: Destination,
  name: string,
  setUp: (connection: ChannelModel, queue: string) => Promise<Opened>,
): Promise<Opened> {
  const { connect } = await import('amqplib');
  const facts = {
    address: `${address.protocol}://${urlHost(address.hostname)}:${address.port}`,
    url: api.url,
    user: api.login.username,
    vhost,
  };
  // RabbitMQ's web server would keep the user waiting until its own timeout.
  if (new URL(api.url).host === new URL(facts.address).host) throw new RemoteError('not-amqp', facts);
  let connection: ChannelModel | undefined;
  try {
    const options = { timeout: CONNECT_TIMEOUT_MS, noDelay: true, clientProperties: { connection_name: name } };
    // amqplib unescapes the vhost even when it is not given in a URL.
    connection = await connect({ ...address, ...api.login, vhost: encodeURIComponent(vhost), heartbeat: 10 }, options);
    const queue = `${name}-${randomBytes(6).toString('hex')}`;
    const opened = await setUp(connection, queue);
    if (!(await isListed(api, vhost, queue))) throw new RemoteError('other-broker', facts);
    return opened;
  } catch (cause) {
    // It fails only if the connection has gone already.
    await Promise.allSettled([connection?.close()]);
    if (cause instanceof ApiError) throw cause;
    const code = networkProblem(cause) ?? amqpProblem(cause as Error, connection !== undefined);
    throw new RemoteError(code, facts, { cause });
  }
}

/** Names and logins can be alike on two brokers. Only the one that was dialled has a queue of this random name. */
async function isListed(api: RabbitApi, vhost: string, queue: string): Promise<boolean> {
  const path = `${apiPath('queues', vhost, queue)}?columns=name`;
  for (let look = 0; look < LOOKS_FOR_QUEUE; look++) {
    if (await api.get(path, z.object({})).catch(onStatus(404, undefined))) return true;
    await sleep(LOOK_MS);
  }
  return false;
}

/** amqplib gives a channel's refusal a code, but tells the failures of a handshake apart by their words alone. */
function amqpProblem({ message, code }: Error & { code?: unknown }, isConnected: boolean): RemoteProblem['code'] {
  if (code === 403) return 'firehose-forbidden';
  if (typeof code === 'number') return 'firehose-queue-refused';
  if (isConnected) return 'firehose-closed';
  if (message.includes('ETIMEDOUT')) return 'timed-out';
  if (/ACCESS-REFUSED|SASL mechanism/.test(message)) return 'amqp-login-refused';
  return /ConnectionClose|terminated by server/.test(message) ? 'vhost-refused' : 'not-amqp';
}
