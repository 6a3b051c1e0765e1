import { SETTLED } from '../client/amqp10.js';

const QUORUM = { 'x-queue-type': 'quorum' };
const STREAM = { 'x-queue-type': 'stream' };
const TEMPORARY = { dynamic: true, capabilities: { array: [':temporary-queue'] } };
const VOLATILE = { dynamic: true, expiryPolicy: ':link-detach', capabilities: { array: [':rabbitmq:volatile-queue'] } };

async function filled(t, bodies, args) {
  const session = await t.session10();
  const queue = await session.queue(t.name('q'), args);
  await session.publish(queue, ...bodies);
  return [session, queue];
}

const filterOf = (descriptor, value) => ({ [descriptor]: { described: descriptor, value } });
const offset = (value) => filterOf(':rabbitmq:stream-offset-spec', value);
const withoutAddress = ({ address, ...terminus }) => ({ ...terminus, address: address.replace(/[-.][^.]*$/, '') });

export default {
  async 'attaches a receiver, and answers mixed with unsettled'(t) {
    const [session, queue] = await filled(t, []);
    const { attached } = await session.receiver(queue, { sndSettleMode: 2, maxMessageSize: 1000 });
    // RabbitMQ 4.3 adds the distribution mode.
    return { ...attached, source: { ...attached.source, distributionMode: undefined } };
  },
  async 'refuses the link alone for a source that cannot be read'(t) {
    const session = await t.session10();
    const locked = await (await t.session10()).queue(t.name('locked'), {}, { exclusive: true });
    return t.each({ missing: '/queues/none', locked, none: undefined }, async (address) => {
      const { attached, ending } = await session.receiver(address);
      return [attached, ending];
    });
  },
  async 'delivers as many as the credit, which settling does not renew'(t) {
    const [session, queue] = await filled(t, [...'abcde']);
    const link = await session.receiver(queue);
    const before = await link.bodies(0);
    link.flow(2);
    const first = await link.deliveries(2);
    session.settle(first[0].deliveryId, 'accepted', { last: first[1].deliveryId });
    const afterSettling = await link.bodies(0);
    // The credit counts from the delivery count that the receiver names.
    link.flow(3, { deliveryCount: 0 });
    return [before, t.pick(first, 'deliveryId messageFormat settled message'), afterSettling, await link.bodies(1)];
  },
  async 'drains, and echoes'(t) {
    return t.each({ classic: {}, quorum: QUORUM }, async (args, type) => {
      const session = await t.session10();
      const queue = await session.queue(t.name(type), args);
      await session.publish(queue, ...'abc');
      const link = await session.receiver(queue);
      const seen = [];
      for (const [credit, fields] of [
        [0, { echo: true }],
        [1, { drain: true }],
        [5, { drain: true }],
        [4, { echo: true }],
        [0, { drain: true }],
      ]) {
        link.flow(credit, fields);
        seen.push([await link.flowed(), link.frames.splice(0).map(({ message }) => message.data)]);
      }
      return seen;
    });
  },
  async 'takes settled deliveries off the queue for good'(t) {
    const [session, queue] = await filled(t, [...'ab']);
    const link = await session.receiver(queue, { ...SETTLED, credit: 1 });
    const { settled } = await link.delivery();
    await link.detach();
    return [link.attached.sndSettleMode, settled, await session.ready(queue)];
  },
  async 'gives back what a link holds when it detaches, and nothing of another'(t) {
    const [session, queue] = await filled(t, [...'abc']);
    const leaving = await session.receiver(queue, { credit: 1 });
    await leaving.delivery();
    const staying = await session.receiver(queue, { credit: 1 });
    await staying.delivery();
    await leaving.detach();
    staying.flow(5);
    return (await staying.deliveries(2)).map(({ message }) => [message.data, message.header.firstAcquirer]);
  },
  async 'acts on each outcome'(t) {
    const session = await t.session10();
    const dead = await session.queue(t.name('dead'));
    const outcomes = {
      accepted: 'accepted',
      rejected: 'rejected',
      released: 'released',
      modified: { $: 'modified' },
      failed: { $: 'modified', deliveryFailed: true, annotations: { ':x-opt-why': 'busy' } },
      undeliverable: { $: 'modified', undeliverableHere: true, annotations: { ':x-opt-why': { int: 3 } } },
    };
    const graveyard = await session.receiver(dead, { ...SETTLED, credit: 10 });
    const queue = await session.queue(t.name('q'), {
      ...QUORUM,
      'x-dead-letter-exchange': '',
      'x-dead-letter-routing-key': t.name('dead'),
    });
    const link = await session.receiver(queue, { credit: 100 });
    const view = ({ message: { header, annotations } }) => [
      header.firstAcquirer,
      annotations[':x-opt-why'],
      annotations[':x-first-death-reason'],
    ];
    return t.each(outcomes, async (state, name) => {
      await session.publish(queue, name);
      session.settle((await link.delivery()).deliveryId, state);
      if (name === 'accepted') return link.bodies(0);
      if (name === 'rejected' || name === 'undeliverable') return view(await graveyard.delivery());
      const again = await link.delivery();
      session.settle(again.deliveryId, 'accepted');
      return [...view(again), again.message.header.deliveryCount];
    });
  },
  async 'counts the rejection of a dead letter as a failed delivery'(t) {
    const args = { ...QUORUM, 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': t.name('dead') };
    const [session, queue] = await filled(t, ['a'], args);
    const graveyard = await session.receiver(await session.queue(t.name('dead')), { credit: 1 });
    session.settle((await (await session.receiver(queue, { credit: 1 })).delivery()).deliveryId, 'rejected');
    return (await graveyard.delivery()).message.header;
  },
  async 'names the filters of a queue that is no stream, and applies none'(t) {
    const [session, queue] = await filled(t, ['a']);
    const filters = { offset: offset('first'), expression: filterOf(':amqp:properties-filter', { ':subject': 'x' }) };
    return t.each(filters, async (filter) => {
      const link = await (await t.session10()).receiver(queue, { source: { filter }, credit: 1 });
      const { $, error, message } = await link.delivery();
      await link.detach();
      await t.poll(() => session.ready(queue), Boolean);
      return [link.attached.source?.filter, $, error, message?.data];
    });
  },
  async 'settles an outcome that the receiver has left unsettled'(t) {
    const [session, queue] = await filled(t, ['a']);
    const { deliveryId } = await (await session.receiver(queue, { credit: 1 })).delivery();
    session.settle(deliveryId, 'accepted', { settled: false });
    return session.next();
  },
  async 'ends the session for a state that is no outcome'(t) {
    const [session, queue] = await filled(t, ['a']);
    session.settle((await (await session.receiver(queue, { credit: 1 })).delivery()).deliveryId, undefined);
    return session.ended();
  },
  async 'cuts a message to the frame size, and keeps to the session window'(t) {
    const [, queue] = await filled(t, ['x'.repeat(2000), 'y']);
    const connection = await t.connect10({ open: { maxFrameSize: 512 } });
    const session = await connection.session({ incomingWindow: 2 });
    const link = await session.receiver(queue);
    connection.largestFrame = 0;
    link.flow(2, { drain: true });
    await t.poll(
      () => session.nextIncomingId,
      (count) => count >= 2,
    );
    const held = [(await link.take(0)).length, session.nextIncomingId];
    session.flow({ incomingWindow: 100 });
    return [held, (await link.take(3)).map(({ $, message }) => message?.data.length ?? $), connection.largestFrame];
  },
  async 'ends the session for a message above the size that the receiver allows'(t) {
    const [session, queue] = await filled(t, ['x'.repeat(2000)]);
    const link = await (await t.session10()).receiver(queue, { maxMessageSize: 100, credit: 1 });
    const { $, error } = await link.ended();
    return [$, error.condition, await t.poll(() => session.ready(queue), Boolean)];
  },
  async 'prefers the receiver of the higher priority while it has credit'(t) {
    const [session, queue] = await filled(t, []);
    const low = await session.receiver(queue, { credit: 5 });
    const high = await session.receiver(queue, { credit: 2, properties: { ':rabbitmq:priority': { int: 5 } } });
    await session.publish(queue, ...'abc');
    return [await high.bodies(2), await low.bodies(1)];
  },
  async 'hands a single active consumer over when its link goes'(t) {
    const [session, queue] = await filled(t, [], { 'x-single-active-consumer': true });
    const [first, second] = [
      await session.receiver(queue, { credit: 5 }),
      await session.receiver(queue, { credit: 5 }),
    ];
    await session.publish(queue, ...'ab');
    const before = [await first.bodies(2), await second.bodies(0)];
    await first.detach();
    return [before, await second.bodies(2)];
  },
  async 'makes a queue for a dynamic link, and deletes it with the link'(t) {
    const session = await t.session10();
    const receiver = await session.receiver(undefined, { name: 'r', source: TEMPORARY, credit: 1 });
    const sender = await session.sender(undefined, { name: 's', target: TEMPORARY });
    const [source, target] = [receiver.attached.source, sender.attached.target];
    await session.publish(source.address, 'x');
    const seen = [await receiver.bodies(1), await sender.send('y'), await session.ready(target.address)];
    await Promise.all([receiver.detach(), sender.detach()]);
    const after = await t.each(
      [source.address, target.address],
      async (address) => (await session.request('GET', address)).status,
    );
    const unnamed = ({ address, ...terminus }) => ({ ...terminus, address: address.slice(0, 30) });
    return [unnamed(source), unnamed(target), seen, Object.values(after)];
  },
  async 'refuses a dynamic link that asks for no kind of queue'(t) {
    const { ending } = await (await t.session10()).receiver(undefined, { source: { dynamic: true } });
    return [ending?.$, ending?.error.condition];
  },
  async 'replies directly, to each of two requesters'(t) {
    const [caller, server] = [await t.session10(), await t.session10()];
    const attach = () => caller.receiver(undefined, { ...SETTLED, source: VOLATILE, credit: 5 });
    const links = [await attach(), await attach()];
    const addresses = links.map(({ attached }) => attached.source.address);
    await caller.request('GET', '/queues/none');
    const outcomes = await server.publish(
      undefined,
      ...addresses.map((to, place) => ({ properties: { to }, data: `reply ${place}` })),
    );
    const seen = [
      await links[0].bodies(1),
      await links[1].bodies(1),
      (await server.request('GET', addresses[0])).status,
      await server.publish(addresses[1], 'x'),
    ];
    await links[0].detach();
    return [
      withoutAddress({ ...links[0].attached.source, address: '' }),
      outcomes,
      seen,
      (await server.request('GET', addresses[0])).status,
    ];
  },
  async 'reads a stream from where it is asked to'(t) {
    const [session, queue] = await filled(t, [...'abc'], STREAM);
    const starts = {
      first: ['first', 3],
      symbol: [':first', 3],
      offset: [{ ulong: 1 }, 2],
      time: [{ timestamp: 1000 }, 3],
      age: ['1h', 3],
      next: ['next', 0],
    };
    return t.each(starts, async ([start, count]) => {
      const link = await session.receiver(queue, { source: { filter: offset(start) }, credit: 10 });
      const read = (await link.deliveries(count)).map(({ message }) => [
        message.data,
        message.annotations[':x-stream-offset'],
      ]);
      return [link.attached.source.filter, read];
    });
  },
  async 'filters a stream, and names only the filters that it applies'(t) {
    const message = (data, subject, size) => ({ properties: { subject }, application: { size: { int: size } }, data });
    const [session, queue] = await filled(
      t,
      [message('a', 'red', 1), message('b', 'blue', 2), message('c', 'red', 3)],
      STREAM,
    );
    const sql = (value) => ({ ':sql-filter': { described: ':amqp:sql-filter', value } });
    const filters = {
      property: [filterOf(':amqp:properties-filter', { ':subject': 'red' }), 2],
      application: [filterOf(':amqp:application-properties-filter', { size: { int: 2 } }), 1],
      both: [
        {
          ...filterOf(':amqp:properties-filter', { ':subject': '&p:re' }),
          ...filterOf(':amqp:application-properties-filter', { size: { int: 3 } }),
        },
        1,
      ],
      sql: [sql("p.subject = 'red' AND size > 1"), 1],
      'bad sql': [sql('size >'), 3],
      unknown: [filterOf(':other', 'x'), 3],
    };
    return t.each(filters, async ([filter, count]) => {
      const link = await session.receiver(queue, {
        ...SETTLED,
        source: { filter: { ...offset('first'), ...filter } },
        credit: 10,
      });
      return [Object.keys(link.attached.source.filter), await link.bodies(count)];
    });
  },
};
