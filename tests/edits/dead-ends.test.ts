import { expect, test } from 'vitest';
import { exchange, useVhosts } from './support.ts';

const vhostWith = useVhosts();
const remove = (kind: string, name: string) => ({ do: 'delete', kind, name });
const deadEnds = ({ losses }) =>
  losses.filter(({ outlet }) => outlet).map(({ name, fate, outlet }) => `${name} ${fate} ${outlet.isDeleted}`);
const lettering = (name: string, to: string, key?: string, more = {}) => ({
  name,
  arguments: { 'x-dead-letter-exchange': to, 'x-dead-letter-routing-key': key, ...more },
});

test('names what is left without its dead-letter or alternate exchange, or without a queue behind it', async () => {
  const atLeastOnce = {
    'x-queue-type': 'quorum',
    'x-dead-letter-strategy': 'at-least-once',
    'x-overflow': 'reject-publish',
  };
  const binding = { source: 'inner', destination: 'dead' };
  const { warren, vhost, plan, attempt } = await vhostWith({
    exchanges: [{ name: 'dlx', type: 'fanout' }, { name: 'inner', type: 'fanout' }, { name: 'x' }],
    queues: [
      lettering('q', 'dlx'),
      lettering('safe', 'dlx', undefined, atLeastOnce),
      { name: 'dead' },
      { name: 'other' },
    ],
    bindings: [{ source: 'dlx', destination: 'inner', destinationType: 'exchange' }, binding],
  });
  await warren.api('PUT', `/api/policies/${vhost}/ae`, { pattern: '^x$', definition: { 'alternate-exchange': 'dlx' } });
  const all = (isDeleted: boolean) =>
    ['q drops-dead-letters', 'safe retains-dead-letters', 'x drops-unroutable'].map((text) => `${text} ${isDeleted}`);
  expect(deadEnds(await plan(remove('exchange', 'dlx')))).toEqual(all(true));
  for (const change of [remove('queue', 'dead'), remove('exchange', 'inner'), { do: 'unbind', binding }])
    expect(deadEnds(await plan(change))).toEqual(all(false));
  expect((await attempt([{ do: 'unbind', binding }])).status).toBe(412);

  for (const changes of [
    [remove('queue', 'other')],
    [remove('queue', 'q')],
    [{ do: 'redeclare', definition: exchange('dlx', { type: 'fanout', durable: false }) }],
    [remove('queue', 'dead'), { do: 'bind', binding: { source: 'dlx', destination: 'other' } }],
  ])
    expect(deadEnds(await plan(...changes))).toEqual([]);
});

test('follows the dead-letter routing key, and passes over what led nowhere before', async () => {
  const { plan } = await vhostWith({
    queues: [
      lettering('a', 'amq.topic', 'dead.a'),
      lettering('b', 'amq.topic', 'dead.b'),
      lettering('c', '', 'dead-a'),
      lettering('d', 'amq.topic', 'unbound'),
      { name: 'dead-a' },
      { name: 'dead-b' },
    ],
    bindings: ['a', 'b'].map((end) => ({ source: 'amq.topic', destination: `dead-${end}`, routingKey: `*.${end}` })),
  });
  expect(deadEnds(await plan(remove('queue', 'dead-a')))).toEqual([
    'a drops-dead-letters false',
    'c drops-dead-letters false',
  ]);
});
