// Content, properties and field tables, and the frames a buggy client sends.
const pattern = (size) =>
  Buffer.from(Array.from({ length: size }, (_, n) => (n * 7 + (n >> 8)) % 256)).toString('latin1');

async function roundTrip(t, properties, body = 'm') {
  const ch = await t.channel();
  const q = await ch.queue('q');
  ch.publish('', q, body, properties);
  return ch.get(q, true);
}

/** Writes the frames that `build` makes for an open channel and returns how the broker ends things. */
async function sendFrames(t, build) {
  const ch = await t.channel();
  const publish = t.wire.methodFrame(ch.id, 'basic.publish', { key: t.name('nowhere') });
  ch.connection.write(...build({ ...t.wire, id: ch.id, publish }));
  return ch.ended();
}

export default {
  'every basic property survives': (t) =>
    roundTrip(t, {
      contentType: 'text/plain',
      contentEncoding: 'gzip',
      headers: { a: 'b' },
      deliveryMode: 2,
      priority: 7,
      correlationId: 'c-1',
      replyTo: 'r',
      expiration: '600000',
      messageId: 'id-1',
      timestamp: 1700000000,
      type: 'kind',
      userId: 'guest',
      appId: 'app',
      clusterId: 'cl',
    }),

  'no property is invented': (t) => roundTrip(t, {}),

  'integer headers keep their types': (t) =>
    roundTrip(t, {
      headers: {
        b: t.typed('b', -128),
        B: t.typed('B', 255),
        s: t.typed('s', -32768),
        u: t.typed('u', 65535),
        I: t.typed('I', -2147483648),
        i: t.typed('i', 4294967295),
        l: t.typed('l', '-9223372036854775807'),
        small: t.typed('l', 1),
      },
    }),

  'other header types survive': (t) =>
    roundTrip(t, {
      headers: {
        t: false,
        f: t.typed('f', 1.5),
        d: t.typed('d', 2),
        D: t.typed('D', [2, 12345]),
        S: '你好',
        x: t.typed('x', '00ffce'),
        T: t.typed('T', 1700000000),
        V: null,
      },
    }),

  'a zero-length body has no body frame': (t) => roundTrip(t, { type: 'empty' }, ''),

  async 'a large body is cut to the frame_max of its receiver'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q');
    const body = pattern(300000);
    ch.publish('', q, body);
    const small = await t.channel({ tune: { frameMax: 8192 } });
    const got = await small.next(q);
    return { intact: got.body === body, withinFrameMax: small.connection.largestFrame <= 8192 };
  },

  async 'content frames of two channels may interleave'(t) {
    const { FRAME, frame, headerFrame, methodFrame } = t.wire;
    const [a, b] = [await t.channel(), await t.channel()];
    const [qa, qb] = [await a.queue('a'), await b.queue('b')];
    a.connection.write(
      methodFrame(a.id, 'basic.publish', { key: qa }),
      methodFrame(b.id, 'basic.publish', { key: qb }),
      headerFrame(b.id, 4),
      headerFrame(a.id, 4),
      frame(FRAME.body, a.id, 'aa'),
      frame(FRAME.body, b.id, 'bb'),
      frame(FRAME.heartbeat, 0),
      frame(FRAME.body, b.id, 'BB'),
      frame(FRAME.body, a.id, 'AA'),
    );
    return { a: t.bodies(await a.drain(qa)), b: t.bodies(await b.drain(qb)) };
  },

  async 'frames may arrive a byte at a time'(t) {
    const { FRAME, frame, headerFrame, methodFrame } = t.wire;
    const ch = await t.channel();
    const q = await ch.queue('q');
    const frames = [
      methodFrame(ch.id, 'basic.publish', { key: q }),
      headerFrame(ch.id, 4, { type: 'x' }),
      frame(FRAME.body, ch.id, 'slow'),
    ];
    for (const byte of Buffer.concat(frames)) {
      ch.connection.write(Buffer.of(byte));
      await t.sleep(1);
    }
    return ch.drain(q);
  },

  'a method where a content header is due': (t) =>
    sendFrames(t, ({ id, publish, methodFrame }) => [publish, methodFrame(id, 'basic.qos')]),

  'a body frame without a publish': (t) => sendFrames(t, ({ id, frame, FRAME }) => [frame(FRAME.body, id, 'stray')]),

  'a method in the middle of a body': (t) =>
    sendFrames(t, ({ id, publish, headerFrame, frame, FRAME }) => [
      publish,
      headerFrame(id, 10),
      frame(FRAME.body, id, 'half'),
      publish,
    ]),

  'a bad frame end marker': async (t) =>
    t.gist(await sendFrames(t, ({ frame, FRAME }) => [frame(FRAME.heartbeat, 0, '', 0x00)])),

  'an unknown frame type': async (t) => t.gist(await sendFrames(t, ({ id, frame }) => [frame(9, id, 'x')])),

  async 'a frame larger than frame_max'(t) {
    const ch = await t.channel({ tune: { frameMax: 8192 } });
    ch.connection.frameMax = 131072;
    ch.publish('', t.name('nowhere'), pattern(9000));
    return t.gist(await ch.ended());
  },
};
