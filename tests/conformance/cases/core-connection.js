// The handshake, heartbeats, and the life of connections and channels.
export default {
  async 'start and tune carry the defaults'(t) {
    const { start, tune } = await t.connect();
    const capabilities = t.pick(
      start.serverProperties.capabilities?.value,
      'publisher_confirms exchange_exchange_bindings basic.nack consumer_cancel_notify connection.blocked consumer_priorities authentication_failure_close per_consumer_qos direct_reply_to',
    );
    const mechanisms = start.mechanisms
      .split(' ')
      .filter((name) => name.endsWith('PLAIN'))
      .sort();
    return { ...t.pick(start, 'versionMajor versionMinor locales'), mechanisms, capabilities, tune };
  },

  async 'an unsupported protocol version is answered with a header'(t) {
    const connection = await t.dial();
    connection.write(Buffer.from('AMQP\x00\x00\x09\x07', 'latin1'));
    return { ending: await connection.ended(), header: connection.refusal };
  },

  'a wrong password is refused': (t) => t.handshake({ password: 'wrong' }),

  'a failed login just hangs up on a client without authentication_failure_close': (t) =>
    t.handshake({ password: 'wrong', capabilities: {} }),

  'AMQPLAIN logs in': (t) =>
    t.handshake({
      login: { mechanism: 'AMQPLAIN', response: t.wire.bareTable({ LOGIN: 'guest', PASSWORD: 'guest' }) },
    }),

  'a missing vhost is refused': (t) => t.handshake({ vhost: t.name('missing') }),

  "a frame_max above the broker's is refused": (t) => t.handshake({ tune: { frameMax: 1 << 20 } }),

  async 'the negotiated channel_max is enforced'(t) {
    const connection = await t.connect({ tune: { channelMax: 2 } });
    await connection.channel();
    await connection.channel();
    return connection.channelAt(3).try('channel.open');
  },

  async 'an idle broker sends heartbeats'(t) {
    const connection = await t.connect({ tune: { heartbeat: 1 } });
    for (let beat = 0; beat < 14; beat += 1) {
      connection.write(t.wire.frame(t.wire.FRAME.heartbeat, 0));
      await t.sleep(250);
    }
    return { heardSeveral: connection.heartbeats >= 2, channel: await (await connection.channel()).status() };
  },

  async 'a silent client is dropped and its message requeued'(t) {
    const ch = await t.channel();
    const q = await ch.filledQueue('q', 1);
    const silent = await t.channel({ tune: { heartbeat: 1 } });
    await silent.get(q);
    return { ending: await silent.ended(), queue: t.brief(await ch.drain(q, 1)) };
  },

  async 'publishes sent just before connection.close are kept'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q');
    const publisher = await t.channel({});
    publisher.publishMany(q, 20);
    return { close: await publisher.connection.close(), queue: t.bodies(await ch.drain(q, 20)).join() };
  },

  async 'a channel number can be reused and starts afresh'(t) {
    const ch = await t.channel();
    const q = await ch.filledQueue('q', 2);
    const before = await ch.get(q, true);
    const close = await ch.close();
    const again = await ch.connection.channel(ch.id);
    return { before: t.brief(before), close, after: t.brief(await again.get(q, true)) };
  },

  async 'opening an open channel is a connection error'(t) {
    return (await t.channel()).try('channel.open');
  },

  async 'using an unopened channel is a connection error'(t) {
    return (await t.connect()).channelAt(5).try('basic.qos', { prefetchCount: 1 });
  },

  async 'a channel error leaves the other channels alone'(t) {
    const ch = await t.channel();
    return { error: await t.try('basic.get', { queue: t.name('missing') }), other: await ch.status() };
  },

  async 'methods sent after a channel error are discarded'(t) {
    const { methodFrame } = t.wire;
    const ch = await t.channel();
    const q = await ch.filledQueue('q', 1);
    const doomed = await t.channel();
    ch.connection.write(
      methodFrame(doomed.id, 'basic.get', { queue: t.name('missing') }),
      methodFrame(doomed.id, 'queue.purge', { queue: q }),
    );
    await doomed.ended();
    return { queue: t.bodies(await ch.drain(q)), received: doomed.log };
  },

  async 'channel.flow can only switch on'(t) {
    return { on: await t.try('channel.flow', { active: true }), off: await t.try('channel.flow', { active: false }) };
  },

  async 'pipelined requests are answered in order'(t) {
    const ch = await t.channel();
    const queue = t.name('q');
    ch.send('queue.declare', { queue });
    ch.send('queue.bind', { queue, exchange: 'amq.direct', key: queue });
    ch.publish('amq.direct', queue, 'm1');
    ch.send('basic.get', { queue, noAck: true });
    ch.send('queue.delete', { queue });
    return [await ch.reply(), await ch.reply(), await ch.reply(), await ch.reply()];
  },
};
