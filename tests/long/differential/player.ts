import { setTimeout as sleep } from 'node:timers/promises';
import amqplib from 'amqplib';
import { QUEUES } from './plan.ts';

const ignore = () => undefined;

/** Leaves out what differs between runs, and the headers whose names `unknown` matches. */
function describe({ fields: { deliveryTag, ...fields }, properties, content }, unknown) {
  const headers = { ...properties.headers };
  // 4.2 counts every return in `x-delivery-count`, as 4.3 does in `x-acquired-count`.
  delete headers['x-acquired-count'];
  const scrub = (key, value) => (key === 'time' || unknown?.test(key) ? undefined : value);
  return JSON.parse(
    JSON.stringify({ ...fields, properties: { ...properties, headers }, body: content.toString() }, scrub),
  );
}

/** Consumers have a channel of their own, so that a refused declaration does not requeue all that they hold. */
export class Player {
  events = [];
  held = [];
  tags = [];

  static async join(side, { queueType, unknown }) {
    const player = Object.assign(new Player(), { side, queueType, unknown });
    const { port, vhost } = side;
    player.connection = await amqplib.connect({ hostname: '127.0.0.1', port, vhost }, { noDelay: true });
    player.connection.on('error', ignore);
    await (await player.channel('other')).assertQueue('dead');
    return player;
  }

  async channel(role) {
    if (this[role]) return this[role];
    const channel = (this[role] = await this.connection.createConfirmChannel());
    channel.on('return', (message) => this.events.push(describe(message, this.unknown)));
    return channel.on('error', ({ message }) => {
      this.events.push(message);
      this[role] = undefined;
      if (role === 'consuming') [this.held, this.tags] = [[], []];
    });
  }

  async act([name, ...args]) {
    if (name === 'policy') {
      const [kind, priority, policy] = args;
      return this.side.api(
        policy ? 'PUT' : 'DELETE',
        `${kind}/${this.side.vhost}/p${priority}`,
        policy && { ...policy, priority },
      );
    }
    const consuming = ['get', 'consume', 'cancel', 'prefetch', 'settle'].includes(name);
    if ((name === 'get' || name === 'consume') && !(await this.probe(args[0]))) return 'missing';
    const channel = await this.channel(consuming ? 'consuming' : 'other');
    const note = (message, noAck) => {
      if (!noAck) this.held.push(Object.assign(message, { queue: args[0] }));
      return describe(message, this.unknown);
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
    const answer = await channel[name](...args);
    return name === 'assertQueue' || name === 'deleteQueue' ? this.comparable(answer) : answer;
  }

  /** RabbitMQ counts a stream's messages some seconds late, and takes a quorum queue's gets for consumers. */
  comparable(figures) {
    if (!figures || this.queueType === 'classic') return figures;
    return { ...figures, [this.queueType === 'stream' ? 'messageCount' : 'consumerCount']: undefined };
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
      for (const queue of [...QUEUES, 'dead']) figures.push(this.comparable(await this.probe(queue)));
    }
    // RabbitMQ 3.10 passes an ack for a deleted queue to a new one of that name, which then crashes.
    this.held = this.held.filter(({ queue }) => figures[QUEUES.indexOf(queue)]);
    return { figures, events: sorted(this.events.splice(0)) };
  }

  async leftovers() {
    if (this.queueType === 'stream') return this.aftermath(100);
    const left = {};
    for (const queue of [...QUEUES, 'dead']) {
      left[queue] = [];
      // A quorum queue with a single active consumer refuses a get.
      const take = async () => (await this.channel('other')).get(queue, { noAck: true }).catch(ignore);
      for (let message; (message = await take());) left[queue].push(describe(message, this.unknown));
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
