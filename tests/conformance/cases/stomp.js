import { frameBytes, openIn as open, shown, StompClient } from '../client/stomp.js';

const dial = async (t, options) => t.adopt(await StompClient.dial(t.ports[options ? 'web-stomp' : 'stomp'], options));

const error = (frame) => (frame.command === 'ERROR' ? [frame.headers.message, frame.body] : shown(frame));
const title = (frame) => frame.headers?.message ?? frame.command ?? frame;
const bodies = (frames) => frames.map(({ body, headers }) => body + (headers.redelivered === 'true' ? ' again' : ''));

/** What each frame is answered with, on a connection of its own, and what becomes of that. */
const refusals = (t, frames, view = error) =>
  t.each(frames, async ([command, headers, body]) => {
    const client = await open(t);
    const answer = await client.call(command, headers, body);
    return [view(answer), title(await client.state())];
  });

async function traits(t, name) {
  const queue = await t.api('GET', `queues/${t.host}/${encodeURIComponent(name)}`);
  const args = { ...queue.arguments, 'x-queue-type': undefined };
  return { ...t.pick(queue, 'durable auto_delete exclusive type'), args };
}

async function filled(t, count, subscription, connection) {
  const client = await open(t, connection);
  for (let n = 1; n <= count; n++) await client.call('SEND', { destination: '/queue/q' }, `m${n}`);
  await client.call('SUBSCRIBE', { id: 's', destination: '/queue/q', ...subscription });
  return client;
}

/** Disconnects, and returns what is then in the queue, once that is so many. */
async function leftAfter(t, client, count, queue = 'q') {
  await client.call('DISCONNECT');
  const channel = await t.channel();
  const depth = async () => (await channel.try('queue.declare', { queue, passive: true })).messageCount;
  await t.poll(depth, (ready) => ready >= count);
  return t.bodies(await channel.drain(queue));
}

export default {
  'agrees on the highest common version': (t) =>
    t.each({ none: undefined, 1.1: '1.1', all: '1.2,1.0,1.1', future: '1.1,2.0', unknown: '2.0' }, async (versions) =>
      shown(await (await dial(t)).ask('CONNECT', { 'accept-version': versions })),
    ),

  'takes STOMP for CONNECT, and CRLF for LF': async (t) => {
    const client = await dial(t);
    client.write('\r\n\nSTOMP\r\naccept-version:1.2\r\n\r\n\0\r\n');
    return shown(await client.next());
  },

  'counts heart-beats in whole seconds': (t) =>
    t.each(['0,0', '1,1', '2500,0', '0,10000', '4000,7000'], async (beat) => {
      const { connected } = await open(t, { 'heart-beat': beat });
      return connected.headers['heart-beat'];
    }),

  'sends heart-beats, and drops a client that sends none': async (t) => {
    const [listening, silent] = [await open(t, { 'heart-beat': '0,1' }), await open(t, { 'heart-beat': '1,0' })];
    const end = await silent.next();
    return [end, silent.heartBeats, listening.heartBeats > 1, await listening.state()];
  },

  'refuses a login and lets the client try again': async (t) => {
    const { user, password } = await t.user('u', { permissions: null });
    const logins = {
      password: { login: 'guest', passcode: 'no' },
      user: { login: 'nobody', passcode: 'no' },
      vhost: { host: 'localhost' },
      permission: { login: user, passcode: password },
    };
    return t.each(logins, async (headers) => {
      const client = await dial(t);
      return [error(await client.ask('CONNECT', headers)), title(await client.ask('CONNECT'))];
    });
  },

  'wants CONNECT first, and only once': async (t) => {
    const client = await dial(t);
    const early = await client.ask('SEND', { destination: '/queue/q' });
    return [shown(early), title(await client.ask('CONNECT')), await client.ask('CONNECT')];
  },

  'answers DISCONNECT with its receipt and hangs up': async (t) => {
    const client = await open(t);
    return [await client.ask('DISCONNECT', { receipt: 'a\\cb' }), await client.next()];
  },

  'answers a wrong destination and stays open': (t) =>
    refusals(
      t,
      Object.fromEntries(
        ['SEND', 'SUBSCRIBE'].flatMap((command) =>
          [undefined, '', '/', '/app/chat', 'a/b', '/queue', '/queue/', '/queues/a', '/queue/a/b', '/topic/a/b']
            .concat('/topic/', '/exchange', '/exchange//k', '/exchange/x/a/b', '/amq/queue', '/temp-queue/t')
            .map((destination) => [`${command} ${destination}`, [command, { id: 's', destination }]]),
        ),
      ),
    ),

  'answers a frame that lacks something and stays open': (t) =>
    refusals(t, {
      command: ['FETCH'],
      'lower case': ['send', { destination: '/queue/q' }],
      'message-id': ['SEND', { destination: '/queue/q', 'message-id': '1' }],
      ack: ['ACK'],
      'ack id': ['NACK', { id: '7' }],
      'ack subscription': ['ACK', { id: 'T_s@@x@@1' }],
      unsubscribe: ['UNSUBSCRIBE'],
      'unsubscribe id': ['UNSUBSCRIBE', { id: 's' }],
      'unsubscribe temp': ['UNSUBSCRIBE', { id: '/temp-queue/t' }],
      durable: ['SUBSCRIBE', { destination: '/topic/t', durable: true }],
      begin: ['BEGIN'],
      commit: ['COMMIT', { transaction: 'tx' }],
      abort: ['ABORT', { transaction: 'tx' }],
      send: ['SEND', { destination: '/queue/q', transaction: 'tx' }],
    }),

  'answers a header that it cannot read and stays open': (t) =>
    refusals(
      t,
      {
        ack: ['SUBSCRIBE', { id: 's', destination: '/queue/q', ack: 'manual' }],
        prefetch: ['SUBSCRIBE', { id: 's', destination: '/queue/q', 'prefetch-count': 'ten' }],
        argument: ['SUBSCRIBE', { id: 's', destination: '/queue/q2', 'x-max-length': 'ten' }],
        priority: ['SEND', { destination: '/queue/q', priority: 'high' }],
        timestamp: ['SEND', { destination: '/queue/q', timestamp: 'now' }],
        'reply-to': ['SEND', { destination: '/queue/q', 'reply-to': '/replies/a' }],
      },
      title,
    ),

  'closes for what would close a channel': (t) =>
    refusals(t, {
      queue: ['SUBSCRIBE', { id: 's', destination: '/amq/queue/none' }],
      exchange: ['SUBSCRIBE', { id: 's', destination: '/exchange/none/k' }],
      publish: ['SEND', { destination: '/exchange/none/k' }],
      'user-id': ['SEND', { destination: '/topic/t', 'user-id': 'other' }],
      expiration: ['SEND', { destination: '/topic/t', expiration: '-1' }],
    }),

  'closes on a repeated subscription id': async (t) => {
    const client = await filled(t, 0);
    return [error(await client.call('SUBSCRIBE', { id: 's', destination: '/queue/other' })), await client.state()];
  },

  'hangs up on bytes that are no frame': (t) =>
    t.each(
      {
        colon: 'SEND\ndestination\n\n\0',
        escape: 'SEND\ndestination:a\\tb\n\n\0',
        return: 'SEND\ndestination:a\rb\n\n\0',
        length: 'SEND\ndestination:q\ncontent-length:1\n\nabc\0',
        number: 'SEND\ndestination:q\ncontent-length:one\n\n\0',
        size: frameBytes('SEND', { destination: 'q' }, 'x'.repeat(4 * 2 ** 20)),
      },
      async (bytes) => {
        const client = await open(t);
        client.write(bytes);
        return client.next();
      },
    ),

  'checks permissions and topic permissions': async (t) => {
    await open(t);
    const { user, password } = await t.user('u', { permissions: { configure: '^(stomp-|mine)' } });
    await t.api('PUT', `topic-permissions/${t.host}/${user}`, { exchange: 'amq.topic', read: '^r', write: '^w' });
    const frames = {
      declare: ['SUBSCRIBE', '/queue/theirs'],
      own: ['SUBSCRIBE', '/queue/mine'],
      read: ['SUBSCRIBE', '/topic/w'],
      'may read': ['SUBSCRIBE', '/topic/r'],
      write: ['SEND', '/topic/r'],
      'may write': ['SEND', '/topic/w'],
    };
    return t.each(frames, async ([command, destination]) => {
      const client = await open(t, { login: user, passcode: password });
      return error(await client.call(command, { id: 's', destination }));
    });
  },

  'shapes a MESSAGE by version and ack mode': (t) =>
    t.each(['1.0 client', '1.1 client', '1.2 auto', '1.2 client'], async (label) => {
      const [version, ack] = label.split(' ');
      const client = await open(t, { 'accept-version': version });
      const destination = `/queue/${label}`;
      await client.call('SUBSCRIBE', { id: version === '1.0' ? undefined : 'a\\cb', destination, ack });
      return shown(await client.ask('SEND', { destination, note: '  spaced ' }, ack === 'auto' ? '' : 'hi'));
    }),

  'names in a MESSAGE the destination that it was sent to': async (t) => {
    const client = await open(t);
    const pairs = {
      bare: ['plain', '/queue/plain'],
      slash: ['/queue/a%2Fb', '/amq/queue/a%2Fb'],
      signs: ['/topic/#', '/topic/50%.订单 a\\cb'],
      exchange: ['/exchange/amq.direct/k', '/exchange/amq.direct/k'],
      keyless: ['/exchange/amq.fanout', '/exchange/amq.fanout/'],
    };
    return t.each(pairs, async ([from, to], id) => {
      await client.call('SUBSCRIBE', { id, destination: from });
      return (await client.ask('SEND', { destination: to })).headers.destination;
    });
  },

  'carries headers, escapes and any bytes': async (t) => {
    const client = await filled(t, 0);
    const headers = [
      ['destination', '/queue/q'],
      ['a\\cb', 'x\\ny\\\\z\\r:'],
      ['twice', 'first'],
      ['twice', 'second'],
      ['empty', ''],
      ['名', '值'],
      ['content-length', 4],
    ];
    const message = await client.ask('SEND', headers, Buffer.of(0, 255, 10, 0));
    return [shown(message).headers, [...message.bytes]];
  },

  'turns headers into 0-9-1 properties': async (t) => {
    const client = await open(t);
    const headers = { 'content-type': 'text/plain', 'content-encoding': 'gzip', persistent: true, priority: 3 };
    Object.assign(headers, { 'correlation-id': 'c', 'reply-to': '/queue/r', expiration: 60_000, timestamp: 12 });
    Object.assign(headers, { 'amqp-message-id': 'm', type: 't', 'user-id': 'guest', 'app-id': 'a', own: 5 });
    await client.call('SEND', { destination: '/queue/q', 'content-length': 2, ...headers }, 'hi');
    client.send('SEND', { destination: '/queue/q' });
    await client.call('SEND', { destination: '/queue/q', persistent: false });
    return t.pick(await (await t.channel()).drain('q'), 'body properties');
  },

  'turns 0-9-1 properties into headers': async (t) => {
    const client = await filled(t, 0);
    const channel = await t.channel();
    const headers = { text: 'a:b', int: t.typed('I', -5), long: t.typed('l', 7n), byte: t.typed('b', 1), flag: true };
    const properties = { contentType: 'a/b', deliveryMode: 2, priority: 1, correlationId: 'c', replyTo: 'r/s' };
    channel.publish('', 'q', 'one', { ...properties, messageId: 'm', timestamp: 12, type: 't', appId: 'a', headers });
    channel.publish('', 'q', 'two', { deliveryMode: 1, replyTo: '/topic/t', headers: { 'content-length': '99' } });
    return shown(await client.take(2));
  },

  'declares a queue as its headers say': async (t) => {
    const client = await open(t);
    const limits = { 'x-max-length': ' 5', 'x-message-ttl': 1000, 'x-dead-letter-exchange': 'dlx', 'x-overflow': 'no' };
    const asked = {
      sent: ['SEND', '/queue/sent'],
      transient: ['SEND', '/queue/transient', { persistent: false }],
      limited: ['SUBSCRIBE', '/queue/limited', limits],
      fleeting: ['SUBSCRIBE', '/queue/fleeting', { 'auto-delete': 'True' }],
      quorum: ['SUBSCRIBE', '/queue/quorum', { 'x-queue-type': 'quorum' }],
      exchange: ['SUBSCRIBE', '/exchange/amq.direct/k'],
      'durable exchange': ['SUBSCRIBE', '/exchange/amq.direct/k', { durable: true }],
      durable: ['SUBSCRIBE', '/topic/t', { durable: true }],
      lasting: ['SUBSCRIBE', '/topic/t', { persistent: true, 'auto-delete': false }],
    };
    return t.each(asked, async ([command, destination, headers], name) => {
      await client.call(command, { id: name, destination, 'x-queue-name': name, ...headers });
      return traits(t, name);
    });
  },

  'declares a /queue once for each connection': async (t) => {
    const client = await filled(t, 0);
    const same = await client.call('SEND', { destination: '/queue/q', 'x-max-length': 1 });
    return [same, title(await (await open(t)).call('SEND', { destination: '/queue/q', 'x-max-length': 1 }))];
  },

  'keeps a durable subscription until it is unsubscribed as one': async (t) => {
    const durable = { id: '订', destination: '/topic/news.*', durable: true, 'auto-delete': false };
    const first = await open(t);
    await first.call('SUBSCRIBE', durable);
    const [{ name }] = await t.api('GET', `queues/${t.host}`);
    await first.call('UNSUBSCRIBE', { id: durable.id });
    await first.call('SEND', { destination: '/topic/news.uk' }, 'kept');
    const second = await open(t);
    await second.call('SUBSCRIBE', durable);
    const kept = bodies(await second.take(1));
    await second.call('UNSUBSCRIBE', durable);
    return [name, kept, await t.exists('queue', name)];
  },

  'gives each subscription to a topic a copy, and deletes its queue after it': async (t) => {
    const client = await open(t);
    for (const id of ['a', 'b']) await client.call('SUBSCRIBE', { id, destination: '/topic/a.*' });
    await client.call('SEND', { destination: '/topic/a.b' });
    const copies = (await client.take(2)).map(({ headers }) => headers.subscription).sort();
    const names = (await t.api('GET', `queues/${t.host}`)).map(({ name }) => name);
    for (const id of ['a', 'b']) await client.call('UNSUBSCRIBE', { id });
    const gone = await Promise.all(names.map((name) => t.vanishes('queue', name)));
    return [copies, names.map((name) => name.replace(/[\w-]{22}$/, '*')), gone];
  },

  'answers through a /temp-queue': async (t) => {
    const [server, caller] = [await filled(t, 0), await open(t)];
    for (const body of ['1', '2']) caller.send('SEND', { destination: '/queue/q', 'reply-to': '/temp-queue/t' }, body);
    const [request, again] = await server.take(2);
    server.send('SEND', { destination: request.headers['reply-to'] }, 'answer');
    return [shown([request, await caller.next()]), request.headers['reply-to'] === again.headers['reply-to']];
  },

  'settles one message or all so far, by the ack mode': async (t) =>
    t.each(['1.0 client', '1.1 client-individual', '1.2 client', '1.2 client-individual'], async (label) => {
      const [version, ack] = label.split(' ');
      const client = await filled(t, 3, { ack }, { 'accept-version': version });
      const [, { headers }] = await client.take(3);
      await client.call('ACK', version === '1.2' ? { id: headers.ack } : { 'message-id': headers['message-id'] });
      return leftAfter(t, client, ack === 'client' ? 1 : 2);
    }),

  'lets ack:client settle the messages of other subscriptions too': async (t) => {
    const client = await filled(t, 1, { ack: 'client' });
    await client.take(1);
    await client.call('SUBSCRIBE', { id: 'other', destination: '/queue/other', ack: 'client' });
    const { headers } = await client.ask('SEND', { destination: '/queue/other' });
    await client.call('ACK', { id: headers.ack });
    return leftAfter(t, client, 0);
  },

  'requeues on NACK unless told not to, within the prefetch': async (t) => {
    const client = await filled(t, 2, { ack: 'client-individual', 'prefetch-count': 1 });
    const seen = await client.take(1);
    for (const requeue of [undefined, false]) {
      seen.push(await client.ask('NACK', { id: seen.at(-1).headers.ack, requeue, receipt: 'r' }));
      seen.push(await client.next());
    }
    return seen.map((frame) => (frame.command === 'RECEIPT' ? 'receipt' : bodies([frame])[0]));
  },

  'closes on a second ACK, and refuses one after UNSUBSCRIBE': async (t) => {
    const client = await filled(t, 2, { ack: 'client-individual' });
    const [first, second] = await client.take(2);
    await client.call('ACK', { id: first.headers.ack });
    await client.call('UNSUBSCRIBE', { id: 's' });
    const late = title(await client.call('ACK', { id: second.headers.ack }));
    await client.call('SUBSCRIBE', { id: 's', destination: '/queue/q', ack: 'client-individual' });
    return [late, error(await client.ask('ACK', { id: first.headers.ack })), await client.next()];
  },

  'holds each transaction apart until its COMMIT': async (t) => {
    const client = await open(t);
    for (const transaction of ['a', 'b', 'c']) {
      client.send('BEGIN', { transaction });
      client.send('SEND', { destination: '/queue/q', transaction, receipt: transaction }, transaction);
    }
    await client.call('SEND', { destination: '/queue/q' }, 'plain');
    await client.call('ABORT', { transaction: 'a' });
    const early = client.inbox.length;
    const receipts = [await client.ask('COMMIT', { transaction: 'b', receipt: 'commit' }), await client.next()];
    const again = title(await client.call('COMMIT', { transaction: 'b' }));
    return [early, receipts.map(({ headers }) => headers), again, await leftAfter(t, client, 2)];
  },

  'undoes the ACKs of an aborted transaction': async (t) => {
    const client = await filled(t, 3, { ack: 'client-individual' });
    const messages = await client.take(3);
    for (const [place, end] of ['ABORT', 'COMMIT', undefined].entries()) {
      client.send('BEGIN', { transaction: 'tx' });
      await client.call('ACK', { id: messages[place].headers.ack, transaction: 'tx' });
      if (end) await client.call(end, { transaction: 'tx' });
    }
    return leftAfter(t, client, 2);
  },

  'gives a receipt for a message that no queue takes': async (t) => {
    const client = await open(t);
    return t.each(['/topic/nobody', '/amq/queue/none'], (destination) => client.call('SEND', { destination }));
  },

  'gives no receipt for a message that a queue refuses, and closes': async (t) => {
    const client = await open(t);
    const args = { 'x-max-length': 0, 'x-overflow': 'reject-publish' };
    await t.api('PUT', `queues/${t.host}/full`, { durable: true, arguments: args });
    client.send('SEND', { destination: '/amq/queue/full', receipt: 'r' });
    return client.next(({ command }) => command === 'RECEIPT');
  },

  'says when the queue of a subscription is deleted': async (t) => {
    const client = await filled(t, 0);
    await t.api('DELETE', `queues/${t.host}/q`);
    return [shown(await client.next()), await client.state()];
  },

  'reads a stream from an offset': async (t) => {
    const client = await open(t);
    const stream = { destination: '/queue/log', 'x-queue-type': 'stream' };
    for (const body of ['a', 'b', 'c']) await client.call('SEND', stream, body);
    return t.each({ first: 3, 'offset=2': 1, 'timestamp=1': 3 }, async (count, offset) => {
      const reading = { ack: 'client', 'prefetch-count': 10, 'x-stream-offset': offset };
      await client.call('SUBSCRIBE', { id: offset, ...stream, ...reading });
      return (await client.take(count)).map(({ body, headers }) => `${headers['x-stream-offset']} ${body}`);
    });
  },

  'shows its connections and consumers in the HTTP API': async (t) => {
    await filled(t, 0, { ack: 'client', 'prefetch-count': 4, 'x-priority': 2 });
    await open(t, { 'accept-version': '1.1' }, { subprotocols: [] });
    const listed = (path, count) =>
      t.poll(
        () => t.api('GET', path),
        ({ length }) => length === count,
      );
    const connections = await listed(`vhosts/${t.host}/connections`, 2);
    const consumers = await listed(`consumers/${t.host}`, 1);
    return [
      connections.map(({ protocol }) => protocol).sort(),
      t.pick(consumers, 'consumer_tag ack_required prefetch_count arguments'),
    ];
  },

  'knows a subscription with no id by its destination': async (t) => {
    const client = await open(t);
    const frame = { destination: '/topic/t' };
    return t.each({ subscribe: 'SUBSCRIBE', end: 'UNSUBSCRIBE', again: 'UNSUBSCRIBE' }, async (command) =>
      error(await client.call(command, frame)),
    );
  },

  'forgets a transaction that is begun again': async (t) => {
    const client = await open(t);
    for (const body of ['first', 'second']) {
      client.send('BEGIN', { transaction: 'tx' });
      client.send('SEND', { destination: '/queue/q', transaction: 'tx' }, body);
    }
    await client.call('COMMIT', { transaction: 'tx' });
    return leftAfter(t, client, 1);
  },

  'keeps a prefetch for later subscriptions': async (t) => {
    const client = await filled(t, 0, { ack: 'client', 'prefetch-count': 2 });
    for (const body of 'abc') await client.call('SEND', { destination: '/queue/later' }, body);
    await client.call('SUBSCRIBE', { id: 'later', destination: '/queue/later', ack: 'client' });
    return [bodies(await client.take(2)), t.bodies(await (await t.channel()).drain('later'))];
  },

  'closes for other refusals of the broker': (t) =>
    refusals(
      t,
      {
        reserved: ['SEND', { destination: '/queue/amq.mine' }],
        CC: ['SEND', { destination: '/topic/t', CC: 'k' }],
        argument: ['SUBSCRIBE', { id: 's', destination: '/queue/q', 'x-message-ttl': -1 }],
        type: ['SUBSCRIBE', { id: 's', destination: '/queue/q', 'x-queue-type': 'none' }],
        'stream with auto-ack': ['SUBSCRIBE', { id: 's', destination: '/queue/log', 'x-queue-type': 'stream' }],
        'direct reply-to': ['SEND', { destination: '/topic/t', 'reply-to': 'amq.rabbitmq.reply-to' }],
      },
      title,
    ),

  'answers by direct reply-to': async (t) => {
    const [server, caller] = [await filled(t, 0), await open(t)];
    await caller.call('SUBSCRIBE', { id: 'r', destination: '/amq/queue/amq.rabbitmq.reply-to' });
    caller.send('SEND', { destination: '/queue/q', 'reply-to': 'amq.rabbitmq.reply-to' });
    server.send('SEND', { destination: (await server.next()).headers['reply-to'] }, 'answer');
    return bodies(await caller.take(1));
  },

  'dead-letters what is NACKed for good': async (t) => {
    const parking = { 'x-dead-letter-exchange': 'amq.topic', 'x-dead-letter-routing-key': 'dead' };
    const client = await open(t);
    await client.call('SUBSCRIBE', { id: 'dead', destination: '/topic/dead' });
    await client.call('SUBSCRIBE', { id: 's', destination: '/queue/q', ack: 'client', ...parking });
    const { headers } = await client.ask('SEND', { destination: '/queue/q', expiration: 60_000 }, 'x');
    return shown(await client.ask('NACK', { id: headers.ack, requeue: false }));
  },

  'is closed through the HTTP API': async (t) => {
    const client = await open(t);
    const listed = () => t.api('GET', `vhosts/${t.host}/connections`);
    const [{ name }] = await t.poll(listed, ({ length }) => length > 0);
    await t.api('DELETE', `connections/${encodeURIComponent(name)}`);
    return [(await client.next()).command, await client.next()];
  },

  'over a WebSocket, takes the highest subprotocol that it knows': (t) =>
    t.each(
      { none: [], all: ['v12.stomp', 'v11.stomp', 'v10.stomp'], mixed: ['chat', 'v10.stomp', 'v12.stomp'] },
      async (subprotocols) => (await dial(t, { subprotocols })).socket.protocol,
    ),

  'over a WebSocket, reads a stream and sends each frame as a text message': async (t) => {
    const client = await open(t, {}, { subprotocols: ['v12.stomp'] });
    const send = frameBytes('SEND', { destination: '/queue/q' }, '你好');
    const bytes = Buffer.concat([frameBytes('SUBSCRIBE', { id: 's', destination: '/queue/q' }), send, send]);
    client.write(bytes.subarray(0, -3));
    client.write(bytes.subarray(-3));
    const seen = bodies(await client.take(2));
    await client.call('DISCONNECT');
    return [
      seen,
      await client.next(),
      client.messages.map(({ bytes, isBinary }) => [bytes.toString().split('\n')[0], isBinary]),
    ];
  },
};
