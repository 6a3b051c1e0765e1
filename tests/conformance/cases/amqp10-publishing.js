import { encodeMessage } from '../client/amqp10-values.js';
import { SETTLED } from '../client/amqp10.js';

const to = (address) => ({ properties: { to: address }, data: 'x' });
const conditionOf = ({ $, error }) => [$, error?.condition];

export default {
  async 'attaches a sender and gives it credit'(t) {
    const session = await t.session10();
    const link = await session.sender(await session.queue(t.name('q')), { initialDeliveryCount: 7 });
    return [link.attached, link.granted, await link.detach()];
  },
  async 'refuses the link alone for a target that cannot be published to'(t) {
    const session = await t.session10();
    await session.request('PUT', `/exchanges/${t.name('internal')}`, { internal: true });
    const addresses = [
      '/queues/none',
      '/exchanges/none/key',
      `/exchanges/${t.name('internal')}`,
      '/queues/',
      '/exchanges/',
      '/exchanges/amq.default/q',
      '/exchanges/amq.direct/a/b',
      '/queues/%zz',
    ];
    return t.each(addresses, async (address) => {
      const { attached, granted } = await session.sender(address);
      return [attached.target, granted.error];
    });
  },
  async 'routes by a percent-encoded address'(t) {
    const session = await t.session10();
    const name = t.name('a/b c+é');
    const queue = await session.queue(name);
    await session.request('POST', '/bindings', {
      source: 'amq.direct',
      destination_queue: name,
      binding_key: name,
      arguments: {},
    });
    await session.publish(`/exchanges/amq.direct/${encodeURIComponent(name)}`, 'by key');
    await session.publish(queue, 'by name');
    return (await (await session.receiver(queue, { credit: 5 })).deliveries(2)).map(({ message }) => message);
  },
  async 'takes in an address only what a path may hold'(t) {
    const session = await t.session10();
    return t.each(['a/b', 'a b', 'é', 'a#', 'a?', 'a[', "a!$&'()*+,;=:@~"], async (name) => {
      await session.queue(name);
      const links = [
        await session.sender(`/queues/${name}`),
        await session.receiver(`/queues/${name}`),
        await session.sender(`/exchanges/amq.topic/${name}`),
      ];
      return links.map(({ ending }) => ending?.error.condition);
    });
  },
  async 'releases what reaches no queue, among what does'(t) {
    const session = await t.session10();
    const queue = await session.queue(t.name('q'));
    const link = await session.sender(undefined);
    const ids = [queue, '/queues/none', queue, '/exchanges/amq.direct/none', queue].flatMap((address) => {
      link.transfer(to(address), { settled: true });
      return link.transfer({ header: { durable: true }, ...to(address) });
    });
    return [await Promise.all(ids.map((id) => link.outcome(id))), session.outcomes.size, await session.ready(queue)];
  },
  async 'rejects a bad `to` on the anonymous terminus'(t) {
    const link = await (await t.session10()).sender(undefined);
    return t.each({ missing: 'x', 'no exchange': to('/exchanges/none/k'), malformed: to('q') }, (message) =>
      link.send(message),
    );
  },
  async 'detaches for a bad `to` that is settled'(t) {
    const link = await (await t.session10()).sender(undefined);
    link.transfer(to('/exchanges/none'), { settled: true });
    return link.ended();
  },
  async 'detaches when the exchange has gone'(t) {
    const session = await t.session10();
    const address = `/exchanges/${t.name('x')}`;
    await session.request('PUT', address, {});
    const link = await session.sender(address);
    await session.request('DELETE', address);
    return [await link.send('x'), await link.ended()];
  },
  async 'detaches both links when their queue is deleted'(t) {
    const session = await t.session10();
    const queue = await session.queue(t.name('q'));
    const [sender, receiver] = [await session.sender(queue), await session.receiver(queue)];
    await sender.send('x');
    await (await t.session10()).request('DELETE', queue);
    return [await sender.ended(), await receiver.ended()];
  },
  async 'answers a deletion before it detaches the links of the same session'(t) {
    const session = await t.session10();
    const queue = await session.queue(t.name('q'));
    const link = await session.sender(queue);
    await link.send('x');
    let repliesBefore;
    const receiveOwn = link.receiveOwn.bind(link);
    link.receiveOwn = (performative) => {
      if (performative.$ === 'detach') repliesBefore = session.nextIncomingId;
      receiveOwn(performative);
    };
    await session.request('DELETE', queue);
    return [conditionOf(await link.ended()), repliesBefore];
  },
  async 'rejects what a full queue refuses'(t) {
    const session = await t.session10();
    const queue = await session.queue(t.name('q'), { 'x-max-length': { long: 1 }, 'x-overflow': 'reject-publish' });
    return (await session.publish(queue, 'a', 'b')).map(({ $ }) => $);
  },
  async 'detaches for the user-id of someone else'(t) {
    const session = await t.session10();
    const queue = await session.queue(t.name('q'));
    return session.publish(
      queue,
      ...['guest', 'other'].map((binary) => ({ properties: { userId: { binary } }, data: 'x' })),
    );
  },
  async 'ends the session for a permission that is refused'(t) {
    await t.vhost();
    const queue = await (await t.session10()).queue('q');
    const connection = await t.connect10(await t.user('u', { permissions: { write: '', read: '', configure: '' } }));
    return t.each(
      {
        sender: (session) => session.sender(queue),
        receiver: (session) => session.receiver(queue),
        anonymous: (session) => session.publish(undefined, to(queue)),
        management: (session) => session.request('PUT', '/queues/other', {}),
      },
      async (act) => {
        const session = await connection.session();
        await act(session);
        return session.ended();
      },
    );
  },
  async 'joins a message from many frames, between those of another link'(t) {
    const session = await t.session10();
    const queue = await session.queue(t.name('q'));
    const [link, other] = [await session.sender(queue), await session.sender(queue)];
    const bytes = encodeMessage({ properties: { subject: 'pieces' }, data: 'abcdefghij' });
    const id = link.transfer(bytes.subarray(0, 5), { more: true });
    await other.send('whole');
    session.send({ $: 'transfer', handle: link.handle, more: true }, bytes.subarray(5));
    session.send({ $: 'transfer', handle: link.handle });
    return [await link.outcome(id), await (await session.receiver(queue, { credit: 5 })).bodies(2)];
  },
  async 'refuses a transfer that breaks the terms of its link'(t) {
    const follow = (fields) => (link) => {
      link.transfer(Buffer.from([0]), { more: true });
      link.session.send({ $: 'transfer', handle: link.handle, ...fields });
    };
    return t.each(
      {
        'unsettled on a settled link': [SETTLED, (link) => link.transfer('x')],
        'settled on an unsettled link': [{ sndSettleMode: 0 }, (link) => link.transfer('x', { settled: true })],
        'another id midway': [{}, follow({ deliveryId: 9 })],
        'settled midway': [{}, follow({ settled: true })],
        'settle mode second': [{}, (link) => link.transfer('x', { rcvSettleMode: 1 })],
      },
      async ([terms, act]) => {
        const link = await (await t.session10()).sender('/exchanges/amq.direct/none', terms);
        act(link);
        return link.ended();
      },
    );
  },
  async 'refuses transactions, link recovery and settle mode second'(t) {
    const coordinator = { role: false, initialDeliveryCount: 0, source: { $: 'source' }, target: { $: 'coordinator' } };
    const sender = { ...coordinator, target: { $: 'target', address: '/exchanges/amq.direct' } };
    const links = {
      coordinator,
      recovery: { ...sender, incompleteUnsettled: true },
      second: { ...sender, rcvSettleMode: 1 },
    };
    return t.each(links, async (fields) => (await (await t.session10()).attach(fields)).ended());
  },
  async 'takes a null body that comes before the properties, and no message without a body'(t) {
    const session = await t.session10();
    const queue = await session.queue(t.name('q'));
    const backwards = Buffer.concat([{ value: null }, { properties: { subject: 's' } }].map(encodeMessage));
    const [taken, bodiless] = await session.publish(queue, backwards, { properties: { subject: 's' } });
    const { bytes } = await (await session.receiver(queue, { credit: 1 })).delivery();
    return [taken, bytes.includes(backwards), conditionOf(bodiless)];
  },
  async 'routes by x-cc as well'(t) {
    const session = await t.session10();
    const [first, second] = [await session.queue(t.name('a')), await session.queue(t.name('b'))];
    await session.publish(first, { annotations: { ':x-cc': [t.name('b')] }, data: 'x' });
    const bad = { annotations: { ':x-cc': 'b' }, ...to(first) };
    const link = await session.sender(first);
    return [
      await session.ready(first),
      await session.ready(second),
      (await session.publish(undefined, bad)).map(conditionOf),
      await link.send(bad),
      conditionOf(await link.ended()),
    ];
  },
  async 'renews credit and the window as they are used, across the wrap of ids'(t) {
    const start = 2 ** 32 - 50;
    await t.vhost();
    const session = await (await t.connect10()).session({ nextOutgoingId: start });
    session.nextDeliveryId = start;
    const queue = await session.queue(t.name('q'));
    const link = await session.sender(queue, { initialDeliveryCount: start });
    const ids = Array.from({ length: 100 }, () => link.transfer('x'));
    const outcomes = await Promise.all(ids.map((id) => link.outcome(id)));
    return [new Set(outcomes.map(({ $ }) => $)).size, outcomes[99], await link.flowed(), await session.ready(queue)];
  },
};
