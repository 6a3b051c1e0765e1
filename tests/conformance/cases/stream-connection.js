// The stream protocol's handshake, framing, declarations and permissions.
import { frame, list, map, text, u8, u16, u32 } from '../client/stream.js';

const codeOf = (reply) => reply.code ?? reply;

export default {
  async 'the handshake offers terms and names the address to use'(t) {
    const client = await t.dialStream();
    const { code, properties } = await client.handshake();
    const isOwnPort = Number(properties.advertised_port) === t.ports.stream;
    return { code, offered: client.offered, names: Object.keys(properties).sort(), isOwnPort };
  },

  async 'a refused handshake says why and hangs up'(t) {
    const cases = { password: { password: 'x' }, vhost: { vhost: t.name('none') }, mechanism: { mechanism: 'OTHER' } };
    const refuse = async ([label, options]) => {
      const client = await t.dialStream();
      return [label, (await client.handshake(options)).code, await client.ends()];
    };
    return Promise.all(Object.entries(cases).map(refuse));
  },

  async 'a command before the login ends the socket'(t) {
    const client = await t.dialStream();
    await client.call('peerProperties', map());
    return client.create(t.name('s'));
  },

  async 'a client may leave out its tune'(t) {
    const client = await t.dialStream();
    await client.call('peerProperties', map());
    await client.call('saslHandshake');
    await client.logIn('guest', 'guest');
    await client.take('tune');
    return [(await client.call('open', text('/'))).code, await client.call('unsubscribe', u8(0))];
  },

  async 'a close is answered'(t) {
    const client = await t.stream();
    return [await client.call('close', u16(1), text('bye')), await client.ends()];
  },

  async 'an unknown frame closes the connection'(t) {
    const client = await t.stream();
    client.write(frame(0x77, 1, u32(1)));
    return t.pick(await client.take('close'), 'code reason');
  },

  async 'heartbeats come, and a silent client is dropped'(t) {
    const client = await t.stream({ tune: { heartbeat: 1 } });
    return [(await client.take('heartbeat')).length > 0, await client.ends()];
  },

  async 'the same user may log in again, and no other'(t) {
    const other = await t.user('u');
    const client = await t.stream();
    return [await client.logIn('guest', 'guest'), await client.logIn(other.user, other.password), await client.ends()];
  },

  async 'command versions are exchanged'(t) {
    const { code, versions } = await (await t.stream()).call('commandVersions', list([]));
    // RabbitMQ 4.3 adds this one.
    return { code, versions: versions.filter((line) => !line.startsWith('resolveOffset')) };
  },

  async 'creating and deleting streams'(t) {
    await t.vhost();
    const client = await t.stream();
    await (await t.channel()).call('queue.declare', { queue: 'classic', durable: true });
    return {
      created: await client.create('s', { 'max-age': '7D' }),
      again: await client.create('s', { 'max-age': '7D' }),
      different: await client.create('s', { 'max-age': '1D' }),
      overQueue: await client.create('classic'),
      reserved: await client.create('amq.s'),
      empty: await client.create(''),
      deleteQueue: await client.call('delete', text('classic')),
      deleted: await client.call('delete', text('s')),
      gone: await client.call('delete', text('s')),
    };
  },

  async 'the arguments of a stream are checked and become those of its queue'(t) {
    const vhost = await t.vhost();
    const client = await t.stream();
    const bad = {
      'initial-cluster-size': '0',
      'queue-leader-locator': 'nowhere',
      'stream-filter-size-bytes': '5',
    };
    const refused = await t.each(bad, (value, name) => client.create(name, { [name]: value }));
    const good = { 'max-length-bytes': '2000000000', 'stream-max-segment-size-bytes': '500000', 'max-age': '60s' };
    await client.create('s', { ...good, 'queue-leader-locator': 'least-leaders', 'stream-filter-size-bytes': '32' });
    return { refused, queue: t.pick(await t.api('GET', `queues/${vhost}/s`), 'type durable arguments') };
  },

  async 'metadata names the leader of each stream that exists'(t) {
    await t.vhost();
    const client = await t.stream();
    await client.create('s');
    await (await t.channel()).call('queue.declare', { queue: 'classic', durable: true });
    const view = ({ brokers, streams }) => ({
      brokers: brokers.map(({ reference, port }) => [reference, port === t.ports.stream]),
      streams,
    });
    const ask = async (names) => view(await client.call('metadata', list(names)));
    return [await ask(['s', 'none', 'classic']), await ask(['none'])];
  },

  async 'commands on a missing stream'(t) {
    const client = await t.stream();
    const none = t.name('none');
    client.store('r', none, 1);
    return [
      await client.declare(0, none),
      await client.subscribe(0, none),
      await client.sequence('r', none),
      await client.offset('r', none),
      await client.call('stats', text(none)),
      await client.call('partitions', text(none)),
      await client.call('route', text('k'), text(none)),
      await client.call('deleteSuperStream', text(none)),
      await client.call('deletePublisher', u8(3)),
      await client.call('unsubscribe', u8(3)),
    ];
  },

  async 'each command needs its right on the stream itself'(t) {
    await t.vhost();
    await (await t.stream()).create('s');
    return t.each(['configure', 'write', 'read'], async (right) => {
      const permissions = { configure: '', write: '', read: '', [right]: '^(s|new)$' };
      const client = await t.stream(await t.user(right, { permissions }));
      return {
        create: await client.create('new'),
        delete: await client.call('delete', text('new')),
        declare: await client.declare(0, 's'),
        subscribe: await client.subscribe(0, 's'),
        sequence: codeOf(await client.sequence('r', 's')),
        offset: codeOf(await client.offset('r', 's')),
        stats: codeOf(await client.call('stats', text('s'))),
        published: right === 'write' && (await client.confirmed(0, [[1, 'a']])),
      };
    });
  },

  async 'a super stream is a direct exchange with ordered bindings'(t) {
    const vhost = await t.vhost();
    const client = await t.stream();
    const created = await client.createSuper('x', ['x-eu', 'x-amer', 'x-apac'], ['eu', 'amer', 'apac']);
    const bindings = await t.api('GET', `exchanges/${vhost}/x/bindings/source`);
    return {
      created,
      exchange: t.pick(await t.api('GET', `exchanges/${vhost}/x`), 'type durable arguments'),
      bindings: t.pick(bindings, 'destination routing_key arguments').map(JSON.stringify).sort(),
      queue: (await t.api('GET', `queues/${vhost}/x-eu`)).arguments,
      partitions: await client.call('partitions', text('x')),
      route: await client.call('route', text('amer'), text('x')),
      noRoute: await client.call('route', text('mars'), text('x')),
      deleted: await client.call('deleteSuperStream', text('x')),
      left: [await t.exists('exchange', 'x'), await t.exists('queue', 'x-eu')],
    };
  },

  async 'a super stream that is refused leaves nothing behind'(t) {
    await t.vhost();
    const client = await t.stream();
    await client.create('taken');
    await client.createSuper('there', ['there-0'], ['0']);
    const narrow = await t.stream(await t.user('u', { permissions: { write: '^x-0$' } }));
    return {
      exists: await client.createSuper('there', ['other'], ['0']),
      partitionExists: await client.createSuper('x', ['x-0', 'taken'], ['0', '1']),
      uneven: await client.createSuper('x', ['x-0', 'x-1'], ['0']),
      twice: await client.createSuper('x', ['x-0', 'x-0'], ['0', '1']),
      reserved: await client.createSuper('x', ['x-0', 'amq.1'], ['0', '1']),
      forbidden: await narrow.createSuper('x', ['x-0', 'x-1'], ['0', '1']),
      left: [await t.exists('exchange', 'x'), await t.exists('queue', 'x-0')],
    };
  },
};
