// Plays the same random operations against Warren and Debian's RabbitMQ, and compares every answer.
import { setTimeout as sleep } from 'node:timers/promises';
import amqplib from 'amqplib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Peer } from '../../bench/peers.ts';
import { seededRandom } from '../support/random.ts';

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 40) }, (_, n) => n + 1);
const STEPS = 200;
const QUEUES = ['q0', 'q1', 'q2', 'q3'];
const EXCHANGES = ['x0', 'x1', 'x2'];
const KEYS = ['', 'a', 'a.b', 'a.b.c', 'b', ...QUEUES.slice(0, 2)];
const PATTERNS = [...KEYS, '#', '*', 'a.*', 'a.#', '#.c'];
const HEADERS = [{}, { k: 1 }, { k: '1' }, { k: 1, j: true }];
const ignore = () => undefined;

/** Dead letters go to a queue of their own, and are compared as a set: in RabbitMQ they race with other queues' deaths. */
function plan(random) {
  const { pick } = random;
  const maybe = (chance, value) => (random() < chance ? value : {});
  const queueOptions = () => ({
    durable: random() < 0.5,
    ...maybe(0.1, { autoDelete: true }),
    ...maybe(0.3, {
      maxLength: pick([0, 2, 5, -1]),
      overflow: pick(['drop-head', 'reject-publish', 'reject-publish-dlx']),
    }),
    ...maybe(0.2, { maxPriority: 3 }),
    ...maybe(0.4, { deadLetterExchange: '', deadLetterRoutingKey: 'dead' }),
    ...maybe(0.15, {
      arguments: pick([
        { 'x-max-length-bytes': 12 },
        { 'x-single-active-consumer': true },
        { 'x-message-ttl': 3_600_000 },
      ]),
    }),
  });
  const exchangeOptions = () => ({
    durable: random() < 0.5,
    autoDelete: random() < 0.1,
    internal: random() < 0.1,
    ...maybe(0.3, { alternateExchange: pick(EXCHANGES) }),
  });
  const binding = () => [pick(EXCHANGES), pick(PATTERNS), { ...pick(HEADERS), ...maybe(0.3, { 'x-match': 'any' }) }];
  const properties = () => ({
    mandatory: random() < 0.3,
    persistent: random() < 0.3,
    headers: pick(HEADERS),
    priority: pick([undefined, 1, 9]),
    ...maybe(0.1, { CC: [pick(KEYS)] }),
    ...maybe(0.1, { BCC: [pick(KEYS)] }),
  });
  const declareQueue = (name) => ['assertQueue', name, queueOptions()];
  const declareExchange = (name) => [
    'assertExchange',
    name,
    pick(['direct', 'fanout', 'topic', 'headers']),
    exchangeOptions(),
  ];
  const choices = [
    [4, () => declareQueue(pick(QUEUES))],
    [3, () => declareExchange(pick(EXCHANGES))],
    [10, () => ['bindQueue', pick(QUEUES), ...binding()]],
    [2, () => ['unbindQueue', pick(QUEUES), ...binding()]],
    [2, () => [pick(['bindExchange', 'unbindExchange']), pick(EXCHANGES), ...binding()]],
    [22, (n) => ['publish', pick(EXCHANGES), pick(KEYS), `m${n}`, properties()]],
    [18, (n) => ['publish', '', pick(QUEUES), `m${n}`, properties()]],
    [8, () => ['get', pick(QUEUES), { noAck: random() < 0.3 }]],
    [
      3,
      () => [
        'consume',
        pick(QUEUES),
        {
          consumerTag: `c${random.below(1e6)}`,
          noAck: random() < 0.2,
          priority: pick([undefined, undefined, 5]),
          exclusive: random() < 0.05,
        },
      ],
    ],
    [2, () => ['cancel', random()]],
    [3, () => ['prefetch', pick([0, 1, 1, 3])]],
    [12, () => ['settle', pick(['ack', 'requeue', 'drop']), random()]],
    [1, () => ['purgeQueue', pick(QUEUES)]],
    [1, () => ['deleteQueue', pick(QUEUES), { ifEmpty: random() < 0.3, ifUnused: random() < 0.3 }]],
    [1, () => ['deleteExchange', pick(EXCHANGES), { ifUnused: random() < 0.3 }]],
  ].flatMap(([weight, make]) => Array(weight).fill(make));
  return [
    ...QUEUES.map(declareQueue),
    ...EXCHANGES.map(declareExchange),
    ...Array.from({ length: STEPS }, (_, n) => pick(choices)(n)),
  ];
}

/** Leaves out what differs between runs, and what the compatibility page lists as new in 4.x. */
function describe({ fields: { deliveryTag, ...fields }, properties, content }) {
  const scrub = (key, value) => (key === 'time' || key.startsWith('x-last-death') ? undefined : value);
  return JSON.parse(JSON.stringify({ ...fields, properties, body: content.toString() }, scrub));
}

/** Consumers have a channel of their own, so that a refused declaration does not requeue all that they hold. */
class Player {
  events = [];
  held = [];
  tags = [];

  static async join(peer, vhost) {
    const headers = { authorization: `Basic ${btoa('guest:guest')}`, 'content-type': 'application/json' };
    const url = `http://127.0.0.1:${peer.ports.httpPort}/api`;
    await expect
      .poll(() => fetch(`${url}/vhosts/${vhost}`, { method: 'PUT', headers }).then(({ ok }) => ok, ignore))
      .toBe(true);
    await fetch(`${url}/permissions/${vhost}/guest`, {
      method: 'PUT',
      headers,
      body: '{"configure":".*","write":".*","read":".*"}',
    });
    const player = new Player();
    player.connection = await amqplib.connect(
      { hostname: '127.0.0.1', port: peer.ports.port, vhost },
      { noDelay: true },
    );
    player.connection.on('error', ignore);
    await (await player.channel('other')).assertQueue('dead');
    return player;
  }

  async channel(role) {
    if (this[role]) return this[role];
    const channel = (this[role] = await this.connection.createConfirmChannel());
    channel.on('return', (message) => this.events.push(describe(message)));
    return channel.on('error', ({ message }) => {
      this.events.push(message);
      this[role] = undefined;
      if (role === 'consuming') [this.held, this.tags] = [[], []];
    });
  }

  async act([name, ...args]) {
    const consuming = ['get', 'consume', 'cancel', 'prefetch', 'settle'].includes(name);
    if ((name === 'get' || name === 'consume') && !(await this.probe(args[0]))) return 'missing';
    const channel = await this.channel(consuming ? 'consuming' : 'other');
    const note = (message, noAck) => {
      if (!noAck) this.held.push(Object.assign(message, { queue: args[0] }));
      return describe(message);
    };
    const take = (list, share) => list.splice(Math.floor(share * list.length), 1)[0];
    switch (name) {
      case 'publish':
        return new Promise((resolve) =>
          channel.publish(args[0], args[1], Buffer.from(args[2]), args[3], (error) => resolve(error?.message)),
        );
      case 'get':
        return channel.get(...args).then((message) => message && note(message, args[1].noAck));
      case 'consume':
        this.tags.push(args[1].consumerTag);
        return channel.consume(
          args[0],
          (message) => this.events.push(message && note(message, args[1].noAck)),
          args[1],
        );
      case 'cancel':
        return channel.cancel(take(this.tags, args[0]) ?? 'none');
      case 'settle': {
        const order = ({ content, fields }) => `${content} ${fields.consumerTag}`;
        const message = take(
          this.held.sort((a, b) => order(a).localeCompare(order(b))),
          args[1],
        );
        return message && (args[0] === 'ack' ? channel.ack(message) : channel.reject(message, args[0] === 'requeue'));
      }
    }
    return channel[name](...args);
  }

  async probe(queue) {
    const channel = (this.probing ??= (await this.connection.createChannel()).on(
      'error',
      () => (this.probing = undefined),
    ));
    return channel.checkQueue(queue).catch(ignore);
  }

  /** What followed from a step. RabbitMQ's queues work apart from its channels, so it looks until nothing changes. */
  async aftermath(patienceMs) {
    let figures;
    for (let before; before !== JSON.stringify([figures, this.events.length]);) {
      before = JSON.stringify([figures, this.events.length]);
      await (await this.channel('consuming')).checkExchange('amq.direct');
      await sleep(patienceMs);
      figures = [];
      for (const queue of [...QUEUES, 'dead']) figures.push(await this.probe(queue));
    }
    // RabbitMQ 3.10 passes an ack for a deleted queue to a new one of that name, which then crashes.
    this.held = this.held.filter(({ queue }) => figures[QUEUES.indexOf(queue)]);
    return { figures, events: sorted(this.events.splice(0)) };
  }

  async leftovers() {
    const channel = await this.channel('other');
    const left = {};
    for (const queue of [...QUEUES, 'dead']) {
      left[queue] = [];
      for (let message; (await this.probe(queue)) && (message = await channel.get(queue, { noAck: true }));)
        left[queue].push(describe(message));
    }
    return { ...left, dead: sorted(left.dead.map((message) => ({ ...message, messageCount: 0 }))) };
  }
}

/** By consumer, whose own order is kept; returns and dead letters by body and queue. */
function sorted(events) {
  const key = (event) =>
    event?.consumerTag ??
    `${event?.body ?? event} ${JSON.stringify(event?.properties?.headers?.['x-first-death-queue'])}`;
  return events.sort((a, b) => key(a).localeCompare(key(b)));
}

let peers;
beforeAll(async () => {
  peers = await Promise.all([Peer.start('Warren'), Peer.start('RabbitMQ')]);
}, 180_000);
afterAll(() => Promise.all(peers.map((peer) => peer.stop())));

test.each(SEEDS)('Warren and RabbitMQ answer alike (seed %i)', async (seed) => {
  const players = await Promise.all(peers.map((peer) => Player.join(peer, `seed-${seed}`)));
  const steps = plan(seededRandom(seed));
  for (const [place, step] of steps.entries()) {
    const [ours, theirs] = await Promise.all(
      players.map(async (player) => ({
        answer: await player.act(step).catch(({ code }) => code),
        ...(await player.aftermath(1)),
      })),
    );
    const story = steps
      .slice(0, place + 1)
      .map((each) => JSON.stringify(each))
      .join('\n');
    expect(
      ours,
      process.env.STORY ? story : `step ${place}: ${JSON.stringify(step)}; STORY=1 prints all the steps`,
    ).toEqual(theirs);
  }
  const [ours, theirs] = await Promise.all(players.map((player) => player.leftovers()));
  expect(ours).toEqual(theirs);
  await Promise.all(players.map(({ connection }) => connection.close()));
});
