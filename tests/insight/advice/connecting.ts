import { createHash } from 'node:crypto';
import { expect } from 'vitest';
import { hashPassword } from '../../../broker/core/index.ts';
import { collect, send } from '../support.ts';
import type { Row } from './row.ts';
import { declare, fill, holds } from './world.ts';

const CLERK = { username: 'clerk', password: 'clerk' };
const asClerk = () => CLERK;
const setPassword = ({ broker }) => void broker.core.users.put('clerk', { credential: hashPassword('clerk') });

const withHash = (variant, passwordHash): Row => ({
  finding: { code: 'login-refused', variant },
  setup({ insight, broker }) {
    insight.addUser('clerk', {});
    broker.core.users.put('clerk', { credential: { ...hashPassword(''), passwordHash } });
  },
  login: asClerk,
  remedies: { 'set a password': setPassword },
});

const lacking = (right, name, run, variant?, pattern = `^${name}$`): Row => ({
  name: `${right} on ${name}`,
  finding: { code: 'permission-denied', variant, facts: { right, ...(!variant && { name }) } },
  setup: ({ insight, other }) => (insight.addUser('clerk', { [right]: '^mine$' }), declare(other)),
  login: asClerk,
  run,
  remedies: { 'widen the user’s {right} pattern': ({ permit }) => permit('clerk', { [right]: pattern }) },
  ends: 'widen the user’s {right} pattern',
});

const tooManyConnections = (variant, limit, phrase): Row => ({
  finding: { code: 'connection-limit', variant },
  async setup(world) {
    world.insight.addUser('clerk', {});
    await world.open('idle', CLERK);
    limit(world, variant === 'user' ? 1 : 2);
  },
  login: asClerk,
  remedies: {
    'close connections that are no longer used': ({ end }) => end('idle'),
    [phrase]: (world) => limit(world, 9),
  },
});

const permitKeys = ({ broker: { core } }, write) =>
  core.users.setTopicPermission(core.users.get('clerk'), '/', 'amq.topic', { write, read: '.*' });

export const connecting: Row[] = [
  {
    finding: { code: 'login-refused' },
    setup: ({ insight }) => insight.addUser('clerk', {}),
    login: ({ password = 'oops' }) => ({ ...CLERK, password }),
    remedies: {
      'correct the password': { password: 'clerk' },
      'set a new one': ({ broker }) => void broker.core.users.put('clerk', { credential: hashPassword('oops') }),
    },
  },
  withHash('no-password', ''),
  withHash('unusable-hash', createHash('sha256').update('clerk').digest('hex')),
  {
    finding: { code: 'unknown-user' },
    login: ({ login = CLERK }) => login,
    remedies: {
      'correct the name': { login: {} },
      'create the user': ({ insight }) => void insight.addUser('clerk', {}),
    },
    ends: 'create the user',
  },
  {
    finding: { code: 'guest-from-elsewhere' },
    setup({ broker: { core }, insight }) {
      insight.addUser('clerk', {});
      const accepted = core.observer.clientAccepted;
      // The test's socket is on loopback, so the broker is told that it came from a container.
      core.observer.clientAccepted = (connection) =>
        accepted(Object.assign(connection, { endpoints: { ...connection.endpoints, peerHost: '172.17.0.2' } }));
    },
    login: ({ login = {} }) => login,
    remedies: { 'log in as another user': { login: CLERK } },
  },
  {
    finding: { code: 'unknown-vhost' },
    login: ({ vhost = 'shop' }) => ({ vhost }),
    remedies: {
      'correct the vhost': { vhost: '/' },
      'create it under Manage, with permissions': ({ broker, permit }) => (
        broker.core.putVhost('shop'),
        permit('guest', {}, 'shop')
      ),
    },
    ends: 'create it under Manage, with permissions',
  },
  {
    name: 'that is encoded twice',
    finding: { code: 'unknown-vhost' },
    hints: ['corrected-vhost'],
    // amqplib decodes this field once, as it does the end of a URL.
    login: ({ vhost = '%252F' }) => ({ vhost }),
    remedies: { 'end the URL with /{encoded}': ({ finding }) => ({ vhost: finding.hints[0].facts.encoded }) },
  },
  {
    finding: { code: 'vhost-down', facts: { name: '/' } },
    setup: ({ broker }) => broker.vhost.stop('clean', 'a test stopped it'),
    remedies: { 'connect again once it is back': ({ broker }) => broker.core.restartVhost('/', 'clean') },
  },
  lacking('configure', 'q', (channel) => declare(channel)),
  lacking('write', 'amq.default', (channel, _change, { other }) => fill(channel).then(() => holds(other))),
  lacking('read', 'q', (channel) => collect(channel, 'q')),
  lacking(
    'configure',
    'a generated name',
    (channel) => channel.assertQueue('', { exclusive: true }),
    'generated',
    '^amq\\.gen-',
  ),
  {
    finding: { code: 'permission-denied', variant: 'topic', facts: { routingKey: 'eu.orders' } },
    setup: (world) => (world.insight.addUser('clerk', {}), permitKeys(world, '^us'), world.bind('amq.topic', '#')),
    login: asClerk,
    run: (channel) => send(channel, 'amq.topic', 'eu.orders').then(() => holds(channel)),
    remedies: { 'widen the {right} pattern of that topic permission': (world) => permitKeys(world, '^(us|eu)') },
  },
  {
    finding: { code: 'permission-denied', variant: 'vhost' },
    setup: ({ insight }) => insight.addUser('clerk'),
    login: asClerk,
    remedies: { 'give the user permissions in {name}': ({ permit }) => permit('clerk') },
    ends: 'give the user permissions in {name}',
  },
  {
    finding: { code: 'slow-pattern' },
    setup: ({ insight }) => insight.addUser('clerk', { configure: '^(a+)+$|b$' }),
    login: asClerk,
    run: (channel) => channel.assertQueue(`${'a'.repeat(60)}b`),
    remedies: { 'no repeat inside a repeat': ({ permit }) => permit('clerk', { configure: '^a+$|b$' }) },
  },
  tooManyConnections(
    undefined,
    ({ settings }, most) => void Object.assign(settings, { maxConnections: most }),
    'raise connection_max',
  ),
  tooManyConnections(
    'vhost',
    ({ limitVhost }, most) => limitVhost({ 'max-connections': most }),
    'raise the vhost’s max-connections',
  ),
  tooManyConnections(
    'user',
    ({ limitUser }, most) => limitUser({ 'max-connections': most }),
    'raise the user’s max-connections',
  ),
  {
    finding: { code: 'channel-limit', variant: 'user' },
    setup: ({ insight, limitUser }) => (insight.addUser('clerk', {}), limitUser({ 'max-channels': 1 })),
    login: asClerk,
    async run(channel, { closes }) {
      if (closes) await channel.close();
      expect(await declare(await channel.model.createChannel())).toMatchObject({ queue: 'q' });
    },
    remedies: {
      'close channels that are no longer used': { closes: true },
      'raise the user’s max-channels': ({ limitUser }) => limitUser({ 'max-channels': 2 }),
    },
  },
];
