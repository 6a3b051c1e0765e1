import { AMQP_HEADER, frame, SASL_HEADER } from '../client/amqp10.js';

const handshake = async (t, options) => (await t.dial10()).handshake(options);

export default {
  async 'opens with its limits and capabilities'(t) {
    const connection = await t.dial10();
    const opened = await connection.handshake();
    const mechanisms = connection.frames[1].mechanisms.array.toSorted();
    return {
      mechanisms,
      ...t.pick(opened, 'maxFrameSize channelMax idleTimeOut offered'),
      closed: await connection.close(),
    };
  },
  async 'answers a header without SASL with the SASL header'(t) {
    const connection = await t.dial10();
    connection.write(AMQP_HEADER);
    return [await connection.next(), await connection.ended()];
  },
  async 'refuses a wrong password'(t) {
    const connection = await t.dial10();
    return [await connection.handshake({ password: 'wrong' }), await connection.ended()];
  },
  async 'lets ANONYMOUS in'(t) {
    return (await handshake(t, { login: { mechanism: ':ANONYMOUS', response: undefined } })).$;
  },
  async 'takes any other hostname for the default vhost'(t) {
    return t.each(
      { none: undefined, host: 'example.com' },
      async (hostname) => (await handshake(t, { open: { hostname } })).$,
    );
  },
  async 'takes the whole handshake in one piece'(t) {
    const connection = await t.dial10();
    const init = { $: 'sasl-init', mechanism: ':PLAIN', response: { binary: '\0guest\0guest' } };
    connection.write(SASL_HEADER, frame(0, init, undefined, 1), AMQP_HEADER, frame(0, { $: 'open', containerId: 'c' }));
    return (await connection.take(5)).map(({ $, version }) => version ?? $);
  },
  async 'agrees on the lower of two limits'(t) {
    const connection = await t.connect10({ open: { channelMax: 3 } });
    const [narrow, wide] = [await connection.session({ handleMax: 5 }), await connection.session({}, 3)];
    return [connection.opened.channelMax, narrow.begun, wide.begun, (await connection.session({}, 4)).begun];
  },
  async 'sends empty frames within the idle timeout'(t) {
    const connection = await t.connect10({ open: { idleTimeOut: 1000 } });
    return (await t.poll(() => connection.heartbeats, Boolean)) > 0;
  },
  async 'passes over empty frames, extended headers and frames of no session'(t) {
    const connection = await t.connect10();
    const begin = frame(9, { $: 'detach', handle: 0 });
    const extended = Buffer.concat([begin.subarray(0, 8), Buffer.alloc(4), begin.subarray(8)]);
    extended.writeUInt32BE(extended.length);
    extended[4] = 3;
    connection.write(frame(0, Buffer.alloc(0)), extended);
    return (await connection.session()).begun.$;
  },
  async 'closes on a frame that is too large'(t) {
    const connection = await t.connect10();
    connection.write(Buffer.from([0, 3, 0, 0, 2, 0, 0, 0]));
    return connection.ended();
  },
  async 'ends a session, and lets its channel be used again'(t) {
    const connection = await t.connect10();
    return [await (await connection.session()).end(), (await connection.session({}, 0)).begun.$];
  },
  async 'ends the session alone for a handle that it does not know'(t) {
    const connection = await t.connect10();
    return t.each(
      {
        flow: (session) => session.flow({ handle: 7, linkCredit: 1 }),
        transfer: (session) => session.send({ $: 'transfer', handle: 7, deliveryId: 0, deliveryTag: { binary: '' } }),
        'too high': (session) => session.attach({ role: true, handle: 256 }),
        'ahead of it': (session) => session.flow({ nextIncomingId: 5 }),
      },
      async (act) => {
        const session = await connection.session();
        await act(session);
        return session.ended();
      },
    );
  },
  async 'passes over a detach and a disposition of nothing'(t) {
    const session = await t.session10();
    session.send({ $: 'detach', handle: 9, closed: true });
    session.settle(5, 'accepted');
    return [(await session.sender('/exchanges/amq.fanout')).granted.$, session.frames];
  },
  async 'says why the HTTP API closes it'(t) {
    const vhost = await t.vhost();
    const connection = await t.connect10();
    const [{ name, protocol, auth_mechanism }] = await t.poll(
      () => t.api('GET', `vhosts/${vhost}/connections`),
      (rows) => rows.length > 0,
      100,
    );
    await t.api('DELETE', `connections/${encodeURIComponent(name)}`);
    return [protocol, auth_mechanism, await connection.ended()];
  },
};
