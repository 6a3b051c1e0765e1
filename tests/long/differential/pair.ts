import amqplib from 'amqplib';
import { afterAll, beforeAll, expect } from 'vitest';
import { Peer } from '../../../bench/peers.ts';
import { rawClient } from '../../support/raw-client.ts';

const PLUGINS = { RabbitMQ: [], 'RabbitMQ 4': ['rabbitmq_consistent_hash_exchange', 'rabbitmq_sharding'] };

export const EVERYTHING = { configure: '.*', write: '.*', read: '.*' };

/** One broker, as seen from a vhost of its own. */
class Side {
  #clients = new Map();

  constructor(peer, vhost) {
    Object.assign(this, { peer, vhost, port: peer.ports.port });
  }

  async api(method, path, body) {
    const headers = { authorization: `Basic ${btoa('guest:guest')}`, 'content-type': 'application/json' };
    const url = `http://127.0.0.1:${this.peer.ports.httpPort}/api/${path}`;
    return (await fetch(url, { method, headers, body: JSON.stringify(body) })).ok;
  }

  /** Sends a method and returns the answer: its name, or a refusal in full. A closed channel is replaced. */
  async ask(name, fields, user = 'guest') {
    const client = this.#clients.get(user) ?? (await rawClient(this.port, { vhost: this.vhost, user }));
    this.#clients.set(user, client);
    const answer = await client.call(1, name, fields);
    if (answer?.replyCode === undefined) return answer?.name ?? 'hung up';
    this.hangUp(user);
    return `${answer.name} ${answer.replyCode} ${answer.classId}/${answer.methodId} ${answer.replyText}`;
  }

  /** An amqplib channel in confirm mode, on a connection of its own. `failure` is the text of what closed it. */
  async channel(username = 'guest') {
    const address = { hostname: '127.0.0.1', port: this.port, vhost: this.vhost, username, password: username };
    const model = await amqplib.connect(address, { noDelay: true });
    const channel = Object.assign(await model.createConfirmChannel(), { model });
    for (const emitter of [model, channel]) emitter.on('error', ({ message }) => (channel.failure = message));
    return channel;
  }

  hangUp(user = 'guest') {
    this.#clients.get(user)?.socket.destroy();
    this.#clients.delete(user);
  }
}

/** Runs Warren and a RabbitMQ for the tests of a file. What it returns makes a new vhost on each, Warren's first. */
export function usePair(rabbitmq = 'RabbitMQ 4') {
  const peers = [];
  let vhosts = 0;
  beforeAll(async () => {
    peers.push(await Peer.start('Warren'));
    peers.push(await Peer.start(rabbitmq, { plugins: PLUGINS[rabbitmq] }));
  }, 180_000);
  afterAll(() => Promise.all(peers.map((peer) => peer.stop())));
  return () => {
    const vhost = `v${++vhosts}`;
    return Promise.all(
      peers.map(async (peer) => {
        const side = new Side(peer, vhost);
        await expect.poll(() => side.api('PUT', `vhosts/${vhost}`, {}).catch(() => false)).toBe(true);
        await side.api('PUT', `permissions/${vhost}/guest`, EVERYTHING);
        return side;
      }),
    );
  };
}
