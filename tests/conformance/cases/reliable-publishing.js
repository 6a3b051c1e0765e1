// Publisher confirms, transactions, cancel notifications and user-id validation.
async function channelIn(t, mode) {
  const ch = await t.channel();
  await ch.call(`${mode}.select`);
  return ch;
}

export default {
  async 'confirms count from the select'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q');
    ch.publishMany(q, 2);
    const reply = await ch.call('confirm.select');
    ch.publishMany(q, 3);
    return { reply, confirms: await ch.confirms(3) };
  },

  async 'persistent, transient and unroutable messages are each confirmed once'(t) {
    const ch = await channelIn(t, 'confirm');
    const [durable, transient] = [await ch.queue('durable', { durable: true }), await ch.queue('transient')];
    for (const key of [durable, transient, t.name('nowhere'), durable, t.name('nowhere'), transient])
      ch.publish('', key, 'm', { deliveryMode: 2 });
    return ch.confirms(6);
  },

  async 'a return precedes its confirm'(t) {
    const ch = await channelIn(t, 'confirm');
    ch.publish('', t.name('nowhere'), 'm1', { mandatory: true });
    return t.brief(await ch.take(2));
  },

  async 'a confirmed message is in all its queues'(t) {
    const ch = await channelIn(t, 'confirm');
    const reader = await t.channel({});
    const x = await ch.exchange('x', 'fanout');
    const queues = { a: await ch.boundQueue('a', x), b: await ch.boundQueue('b', x) };
    ch.publish(x, '', 'm1');
    return {
      confirms: await ch.confirms(1),
      queues: await t.each(queues, async (q) => t.bodies(await reader.drain(q))),
    };
  },

  async 'each channel has its own confirm sequence'(t) {
    const [a, b] = [await channelIn(t, 'confirm'), await channelIn(t, 'confirm')];
    const q = await a.queue('q');
    a.publishMany(q, 2);
    b.publishMany(q, 1);
    return { a: await a.confirms(2), b: await b.confirms(1) };
  },

  async 'a refused publish is not confirmed'(t) {
    const ch = await channelIn(t, 'confirm');
    ch.publish(t.name('missing'), 'k', 'm');
    return { ending: await ch.ended(), events: ch.events };
  },

  async 'confirm mode and transactions exclude each other'(t) {
    return {
      txAfterConfirm: await (await channelIn(t, 'confirm')).try('tx.select'),
      confirmAfterTx: await (await channelIn(t, 'tx')).try('confirm.select'),
    };
  },

  async 'commit and rollback need a transaction'(t) {
    return { commit: await t.try('tx.commit'), rollback: await t.try('tx.rollback') };
  },

  async 'publishes appear on commit and vanish on rollback'(t) {
    const ch = await channelIn(t, 'tx');
    const q = await ch.queue('q');
    ch.publish('', q, 'rolled back');
    const rollback = await ch.call('tx.rollback');
    ch.publishMany(q, 2);
    const before = t.bodies(await ch.drain(q));
    const commit = await ch.call('tx.commit');
    ch.publish('', q, 'next transaction');
    return { rollback, before, commit, after: t.bodies(await ch.drain(q)) };
  },

  async 'a rolled-back ack leaves the message unacknowledged'(t) {
    const q = await (await t.channel()).filledQueue('q', 2);
    const ch = await channelIn(t, 'tx');
    await ch.get(q);
    await ch.get(q);
    ch.ack(2, true);
    await ch.call('tx.rollback');
    const afterRollback = t.brief(await ch.drain(q));
    ch.ack(1);
    await ch.call('tx.commit');
    await ch.close();
    return { afterRollback, afterClose: t.brief(await (await t.channel()).drain(q, 1)) };
  },

  async 'an ack frees prefetch only on commit'(t) {
    const q = await (await t.channel()).filledQueue('q', 2);
    const ch = await channelIn(t, 'tx');
    await ch.qos(1);
    await ch.consume(q, 'c');
    await ch.take(1);
    ch.ack(1);
    const before = t.brief(await ch.take(0));
    await ch.call('tx.commit');
    return { before, after: t.brief(await ch.take(1)) };
  },

  async 'a return waits for the commit'(t) {
    const ch = await channelIn(t, 'tx');
    ch.publish('', t.name('nowhere'), 'm1', { mandatory: true });
    const before = t.brief(await ch.take(0));
    ch.log.length = 0;
    await ch.call('tx.commit');
    return { before, received: ch.log };
  },

  async 'closing the channel abandons the transaction'(t) {
    const other = await t.channel();
    const q = await other.filledQueue('q', 1);
    const ch = await channelIn(t, 'tx');
    await ch.get(q);
    ch.ack(1);
    ch.publish('', q, 'uncommitted');
    await ch.close();
    return t.brief(await other.drain(q, 1));
  },

  async 'deleting a queue cancels its consumers'(t) {
    const ch = await t.channel();
    const queue = await ch.queue('q');
    await ch.consume(queue, 'c');
    await (await t.channel({})).call('queue.delete', { queue });
    const events = await ch.take(1);
    return { events, tagIsFree: await ch.try('basic.consume', { queue: await ch.queue('other'), consumerTag: 'c' }) };
  },

  async 'a client without consumer_cancel_notify is not told'(t) {
    const [plain, aware] = [await t.channel({ capabilities: {} }), await t.channel()];
    const queue = await aware.queue('q');
    await plain.consume(queue, 'plain');
    await aware.consume(queue, 'aware');
    await (await t.channel()).call('queue.delete', { queue });
    return { aware: t.brief(await aware.take(1)), plain: t.brief(await plain.take(0)), channel: await plain.status() };
  },

  async 'user-id must be the logged-in user'(t) {
    const q = await (await t.channel()).queue('q');
    return {
      own: await t.tryPublish('', q, 'own', { userId: 'guest' }),
      forged: await t.tryPublish('', q, 'forged', { userId: 'alice' }),
      queue: t.bodies(await (await t.channel()).drain(q, 1)),
    };
  },
};
