import { setImmediate } from 'node:timers/promises';
import { expect } from 'vitest';
import { FULL_PERMISSION } from '../../../broker/core/index.ts';
import { collect, send, stopClock } from '../support.ts';

export const QUORUM = { 'x-queue-type': 'quorum' };
export const STREAM = { 'x-queue-type': 'stream' };
export const TO_PARKING = { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'parked' };
export const PARKING_POLICY = { 'dead-letter-exchange': '', 'dead-letter-routing-key': 'parked' };

export const declare = (channel, args = {}, options = {}) => channel.assertQueue('q', { arguments: args, ...options });
export const depth = async (channel, queue = 'q') => (await channel.checkQueue(queue)).messageCount;
export const holds = async (channel, queue = 'q') => expect(await depth(channel, queue)).toBeGreaterThan(0);

export async function fill(channel, count = 1, options = {}) {
  await Promise.all(Array.from({ length: count }, () => send(channel, '', 'q', 'x', options)));
}

/** Starts a consumer and waits for this many deliveries. */
export async function receive(channel, count = 1, options?) {
  const received = await collect(channel, 'q', options);
  await expect.poll(() => received.length).toBeGreaterThanOrEqual(count);
  return received;
}

/** What a row can reach besides its program's channel. `other` is a channel of another client, which stays connected. */
export async function worldOf(broker, insight) {
  const open = (name, options = {}) =>
    broker.channel({ confirm: true, ...options, clientProperties: { connection_name: name } });
  const connectionsOf = (name) =>
    [...broker.core.clients].filter(({ terms }) => terms.clientProperties.get('connection_name')?.value === name);
  const world = {
    broker,
    insight,
    open,
    other: await open('other'),
    settings: broker.core.settings,
    end: (name = 'app') => connectionsOf(name).forEach((connection) => connection.cut()),
    /** Lets the coach look, now and after this long. */
    async later(ms) {
      insight.findings();
      stopClock(ms);
      // A vhost reads the clock once for each event.
      await setImmediate();
      insight.findings();
    },
    policy(definition, { name = 'rules', kind = 'policy', priority = 0, pattern = '^q$', applyTo = 'all' } = {}) {
      broker.vhost.policies.put(kind, { name, pattern, applyTo, priority, definition });
    },
    permit(name, permission = {}, vhost = '/') {
      const { users } = broker.core;
      users.setPermission(users.get(name), vhost, { ...FULL_PERMISSION, ...permission });
    },
    limitVhost: (limits) => void broker.core.putVhost('/', { limits }),
    limitUser: (limits) => void broker.core.users.put('clerk', { limits }),
    async bind(exchange, key = '', queue = 'q', args = {}) {
      await world.other.assertQueue(queue);
      await world.other.bindQueue(queue, exchange, key, args);
    },
    /** A remedy that deletes the queue, so that the program can declare it with this change. */
    async redeclare(change = {}) {
      await world.other.deleteQueue('q');
      return change;
    },
    async restart() {
      await insight.api('POST', 'faults/%2F/restart', { mode: 'clean' });
      world.other = await open('other');
    },
  };
  return world;
}
