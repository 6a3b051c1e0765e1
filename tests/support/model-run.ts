import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { changeSchema } from '../../broker/contract/edits.ts';
import { RESIDENT_BYTES } from '../../broker/core/queue/paging/pager.ts';
import { Planner } from '../../broker/core/edits/planner.ts';
import { createInsight } from '../../broker/insight/index.ts';
import { moveMessages } from '../../broker/insight/queues/move.ts';
import { startTestBroker } from './broker.ts';
import { bytesUnder } from './files.ts';
import { ModelQueue } from './model.ts';
import { seededRandom } from './random.ts';
import { scratchDir } from './scratch.ts';
import { SmallDisk } from './small-disk.ts';

const QUORUM = { 'x-queue-type': 'quorum', 'x-delivery-limit': 1_000_000 };
const deadTo = (name) => ({ 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': name });
const TO_DEAD = deadTo('dead');
const AT_LEAST_ONCE = { 'x-dead-letter-strategy': 'at-least-once', 'x-overflow': 'reject-publish' };
const VERDICTS = [['ack'], ['reject'], ['requeue'], ['ack', 'ack', 'ack', 'reject', 'requeue']];
/** The newest file is not sealed while it holds less than a 64th of a full one, and its checkpoint. */
const LEFT_BYTES = 96 * 1024;
const BURST_BYTES = 3 * 2 ** 20;
/** From and to, with the sizes at which a message changes its place among them. */
const SIZES = [
  [0, 3],
  [0, 300],
  [400, 3000],
  [400, 3000],
  [3000, 20_000],
  [32_600, 32_800],
  [0, 140_000],
  [2 ** 20, 1.2 * 2 ** 20],
];

const bodyOf = ({ id, size }) => Buffer.alloc(size, `${id},`);
const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 2 });

/** Does the same random things to a broker and to a model of it, and compares every delivery. */
class ModelRun {
  steps = [];
  #held = [];
  #lastId = 0;
  #gateIsOpen = false;
  #ballast = 0;

  constructor(broker, disk, random, largestBurst, connectOther) {
    Object.assign(this, { broker, disk, random, largestBurst, connectOther });
    const [dead, gated] = [new ModelQueue('dead'), new ModelQueue('gated', QUORUM)];
    this.stream = new ModelQueue('stream', { 'x-queue-type': 'stream' });
    this.retaining = new ModelQueue(
      'retaining',
      { ...QUORUM, ...AT_LEAST_ONCE, 'x-dead-letter-exchange': 'gate' },
      gated,
    );
    this.fed = [
      new ModelQueue('classic', TO_DEAD, dead),
      new ModelQueue('priority', { 'x-max-priority': 3, 'x-message-ttl': 3_600_000, ...TO_DEAD }, dead),
      new ModelQueue('quorum', { ...QUORUM, ...TO_DEAD }, dead),
      new ModelQueue('retrying', { ...QUORUM, 'x-delayed-retry-type': 'all', 'x-delayed-retry-min': 5 }),
      this.retaining,
      this.stream,
    ];
    const [expired, overflowed] = [new ModelQueue('expired'), new ModelQueue('overflowed')];
    this.dropping = [
      new ModelQueue('fleeting', { 'x-message-ttl': 5, ...deadTo('expired') }, expired),
      new ModelQueue('short', { 'x-max-length': 200, ...deadTo('overflowed') }, overflowed),
    ];
    this.fifos = [...this.fed.filter((queue) => queue !== this.stream), dead, gated, expired, overflowed];
    this.queues = [...this.fifos, ...this.dropping, this.stream];
  }

  async declare() {
    this.#observe();
    await this.#connect();
    const { channel } = this;
    await channel.assertExchange('gate', 'fanout');
    await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'fanout' } });
    for (const { name, args } of this.queues) await channel.assertQueue(name, { arguments: args });
    for (const { name } of [...this.fed, ...this.dropping])
      for (const from of ['amq.fanout', 'later']) await channel.bindQueue(name, from, '');
  }

  async step() {
    const often = ['publish', 'publish', 'publish', 'transact', 'take', 'take', 'take', 'settle', 'settle', 'settle'];
    const seldom = [
      'close',
      'move',
      'edit',
      'retain',
      'retain',
      'gate',
      'read',
      'squeeze',
      'squeeze',
      'fillDisk',
      'restart',
      'crash',
    ];
    const name = this.random.pick([...often, ...often, ...seldom]);
    this.steps.push(name);
    await this[name]();
    if (this.random() < 0.5) void this.broker.vhost.messages.maintain();
    await this.#caughtUp();
  }

  async publish() {
    const { targets, address } = this.#route();
    for (const message of this.#send(this.sender, address)) for (const queue of targets) queue.add(message);
    await this.sender.waitForConfirms();
  }

  async transact() {
    const channel = await this.connection.createChannel();
    const { targets, address } = this.#route();
    const commits = this.random() < 0.8;
    await channel.rpc(0x5a000a, {}, 0x5a000b);
    const messages = this.#send(channel, address);
    await (commits ? channel.rpc(0x5a0014, {}, 0x5a0015) : channel.rpc(0x5a001e, {}, 0x5a001f));
    for (const message of commits ? messages : []) for (const queue of targets) queue.add(message);
    await channel.close();
  }

  async take(queue = this.random.pick(this.fifos), most = this.random.pick([1, 20, 300, 30_000])) {
    const copies = queue.shift(most);
    if (copies.length === 0) return;
    const { channel, deliveries } = await this.#receive(queue, copies);
    for (const copy of copies) queue.unacked.add(copy);
    this.#held.push({ queue, channel, taken: copies.map((copy, place) => ({ copy, delivery: deliveries[place] })) });
  }

  async settle(held = this.random.pick(this.#held), verdicts = this.random.pick(VERDICTS)) {
    const { random } = this;
    if (!held) return;
    const { queue, channel, taken } = held;
    const inOneFrame = verdicts.length === 1 && random() < 0.5;
    for (let left = random.pick([taken.length, random.below(taken.length)]); left > 0; left--) {
      const [{ copy, delivery }] = taken.splice(inOneFrame ? 0 : random.below(taken.length), 1);
      const verdict = random.pick(verdicts);
      queue.unacked.delete(copy);
      if (verdict === 'requeue') queue.requeue(copy);
      else if (verdict === 'reject' && queue === this.retaining && !this.#gateIsOpen) queue.retained.push(copy.message);
      else if (verdict === 'reject') queue.deadQueue?.add(copy.message);
      if (inOneFrame && left > 1) continue;
      if (verdict === 'ack') channel.ack(delivery, inOneFrame);
      else channel.nack(delivery, inOneFrame, verdict === 'requeue');
    }
    await (taken.length === 0 ? this.close(held) : channel.checkQueue(queue.name));
  }

  async close(held = this.random.pick(this.#held)) {
    if (!held) return;
    this.#held.splice(this.#held.indexOf(held), 1);
    for (const { copy } of held.taken) if (held.queue.unacked.delete(copy)) held.queue.requeue(copy);
    await held.channel.close();
  }

  async move() {
    const from = this.random.pick(this.fifos);
    const to = this.random.pick([...this.fifos, this.stream].filter((queue) => queue !== from));
    const most = this.random.pick([3, 200, Infinity]);
    for (const { message } of from.shift(most)) to.add(message);
    await moveMessages(this.broker.vhost, this.#user, from.name, to.name, most);
  }

  async edit() {
    const queue = this.random.pick(this.fifos.filter(({ name }) => name !== 'gated'));
    const { name, args } = queue;
    queue.purge();
    if (this.random() < 0.6) return void (await this.channel.purgeQueue(name));
    for (const held of this.#held.filter((each) => each.queue === queue)) await this.close(held);
    queue.purge();
    const change = changeSchema.parse({ do: 'redeclare', definition: { kind: 'queue', name, arguments: args } });
    await new Planner(this.broker.core).draft(this.#user, '/', [change], new Set()).carryOut();
  }

  /** Chance alone would seldom reject messages of this one queue. */
  async retain() {
    await this.take(this.retaining, 300);
    await this.settle(this.#held.at(-1), ['reject']);
  }

  async gate() {
    this.#gateIsOpen = !this.#gateIsOpen;
    await this.channel[this.#gateIsOpen ? 'bindQueue' : 'unbindQueue']('gated', 'gate', '');
    for (const message of this.retaining.retained.splice(0)) this.retaining.deadQueue.add(message);
  }

  async read(from = this.random.below(this.stream.ready.length), most = 2000) {
    const copies = this.stream.ready.slice(from, from + most);
    if (copies.length === 0) return;
    const { channel } = await this.#receive(this.stream, copies, { 'x-stream-offset': from });
    await channel.close();
  }

  /** Stands in for the backlogs of other queues, which fill the pager's memory and leave it again. */
  async squeeze(ballast = this.random.pick([0, RESIDENT_BYTES, RESIDENT_BYTES])) {
    const { pager } = this.broker.core;
    pager.residentBytes += ballast - this.#ballast;
    this.#ballast = ballast;
    if (this.random() < 0.5) await pager.shed();
  }

  /** Consumers go on, and files are reclaimed, while nothing more fits on the disk. */
  async fillDisk() {
    const { core, vhost } = this.broker;
    this.disk.fill();
    // Dead letters wait for a log that is far behind, and so does any count of their queue.
    const relief = setInterval(() => vhost.congested && (this.disk.capacity = Infinity), 20).unref();
    for (let left = 4; left > 0; left--) {
      for (const name of ['take', 'settle']) {
        await this[name]();
        await vhost.messages.maintain();
        await this.#caughtUp();
      }
    }
    clearInterval(relief);
    this.disk.capacity = Infinity;
    await vhost.synced();
    await core.alarms.check();
  }

  async restart() {
    const ballast = this.#ballast;
    if (this.random() < 0.5) await this.broker.core.restartVhost('/', 'clean');
    else {
      this.insight.stop();
      await this.broker.restart();
      this.#observe();
      this.#ballast = 0;
      await this.squeeze(ballast);
    }
    await this.#recovered();
  }

  /** In the middle of a burst, of which a beginning must be left that has every confirmed message in it. */
  async crash() {
    await this.broker.vhost.synced();
    const queue = this.random.pick(this.fed);
    const confirmed = new Set();
    const sent = this.#send(this.sender, ['', queue.name], (message) => confirmed.add(message));
    await sleep(this.random.below(15));
    await this.broker.core.restartVhost('/', 'crash');
    await this.#recovered();
    const stored = sent.filter((message) => queue.stores(message));
    const left = (await this.channel.checkQueue(queue.name)).messageCount - queue.ready.length;
    expect(left).toBeGreaterThan(stored.findLastIndex((message) => confirmed.has(message)));
    for (const message of stored.slice(0, left)) queue.add(message);
  }

  /** Takes every message, and then no memory or file may be left in use. */
  async finish() {
    while (this.#held.length > 0) await this.close();
    if (!this.#gateIsOpen) await this.gate();
    await this.#caughtUp();
    for (const queue of [...this.fifos, ...this.dropping]) while (queue.ready.length > 0) await this.take(queue, 5000);
    for (let from = 0; from < this.stream.ready.length; from += 5000) await this.read(from, 5000);
    for (const { channel } of this.#held) channel.ackAll();
    for (const { channel } of this.#held) await channel.close();
    await this.channel.deleteQueue('stream');
    await this.squeeze(0);
    const { core, vhost, dataDir, logged } = this.broker;
    await until(async () => {
      await Promise.all([core.pager.shed(), vhost.messages.maintain()]);
      const { residentBytes, looseBytes, lists } = core.pager;
      expect([residentBytes, looseBytes, lists.size]).toEqual([0, 0, 0]);
      expect(bytesUnder(join(dataDir, 'spill')) + bytesUnder(join(dataDir, 'messages'))).toBeLessThan(LEFT_BYTES);
    });
    expect(logged.filter(({ err, file }) => err ?? file)).toEqual([]);
  }

  get #user() {
    return this.broker.core.users.get('guest');
  }

  /** The tracer and the coach read messages too, at moments of their own. */
  #observe() {
    this.insight = createInsight({ broker: this.broker.core, log: this.broker.core.log });
    // The history would otherwise keep spill files of its own.
    this.insight.historyLimits.disk = 1;
  }

  async #connect() {
    this.channel = await this.broker.channel({ confirm: true });
    this.connection = this.channel.model;
    // Another protocol may publish and consume. Topology and transactions stay with 0-9-1.
    this.carrier = (await this.connectOther?.(this.broker.port)) ?? this.connection;
    this.sender = this.connectOther ? await this.carrier.createConfirmChannel() : this.channel;
  }

  async #recovered() {
    this.#held = [];
    for (const queue of this.queues) queue.restart();
    await this.#connect();
  }

  #caughtUp() {
    const actual = ({ name }) => this.broker.vhost.queue(name);
    return until(() =>
      expect(this.queues.map(actual).map(({ name, ready, setAside }) => [name, ready, setAside])).toEqual(
        this.queues.map(({ name, ready, retained }) => [name, ready.length, retained.length]),
      ),
    );
  }

  #route() {
    const targets = [...this.fed, ...this.dropping];
    const queue = this.random.pick(targets);
    if (this.random() < 0.6) return { targets: [queue], address: ['', queue.name] };
    return { targets, address: [this.random.pick(['amq.fanout', 'amq.fanout', 'later']), ''] };
  }

  #send(channel, [exchange, key], onConfirm = undefined) {
    const { random } = this;
    const ranges = [random.pick(SIZES), random.pick(SIZES)].slice(random.below(2));
    const [persistentShare, hasPriorities] = [random.pick([0, 0.5, 1, 1]), random() < 0.3];
    const messages = [];
    for (
      let left = random.pick([1, 30, 30, 300, 300, 1500, this.largestBurst]), bytes = 0;
      left > 0 && bytes < BURST_BYTES;
      left--
    ) {
      const [least, most] = random.pick(ranges);
      const [id, size] = [++this.#lastId, least + random.below(most - least)];
      const [persistent, priority] = [random() < persistentShare, hasPriorities ? random.below(6) : undefined];
      const message = { id, size, persistent, priority };
      const options = { messageId: String(id), persistent, priority, headers: { 'x-delay': 10 } };
      channel.publish(exchange, key, bodyOf(message), options, (error) => error || onConfirm?.(message));
      messages.push(message);
      bytes += size;
    }
    return messages;
  }

  async #receive(queue, copies, args = {}) {
    const channel = await this.carrier.createChannel();
    const deliveries = [];
    await channel.prefetch(copies.length);
    const { consumerTag } = await channel.consume(queue.name, (one) => deliveries.push(one), { arguments: args });
    await until(() => expect(deliveries.length).toBe(copies.length));
    await channel.cancel(consumerTag);
    const ids = deliveries.map(({ properties }) => Number(properties.messageId));
    expect(ids, `The order of ${queue.name}`).toEqual(copies.map(({ message }) => message.id));
    expect(copies.filter(({ message }, place) => !deliveries[place].content.equals(bodyOf(message)))).toEqual([]);
    return { channel, deliveries };
  }
}

export async function followModel(seed, stepCount, largestBurst, connectOther?) {
  const random = seededRandom(seed);
  const dataDir = scratchDir();
  const [disk, segmentBytes] = [new SmallDisk(dataDir), random.pick([2 ** 16, 2 ** 19, 2 ** 22])];
  disk.capacity = Infinity;
  const broker = await startTestBroker({ dataDir, storeOptions: { disk, segmentBytes } });
  const run = new ModelRun(broker, disk, random, largestBurst, connectOther);
  try {
    await run.declare();
    await run.squeeze();
    for (let left = stepCount; left > 0; left--) await run.step();
    await run.finish();
  } catch (error) {
    const logged = broker.logged.filter(({ err }) => err).map(({ err }) => err.stack);
    error.message += `\nAfter ${run.steps.length} steps, the last being ${run.steps.slice(-8).join(', ')}\n${logged.join('\n')}`;
    throw error;
  } finally {
    run.insight?.stop();
    disk.capacity = Infinity;
    await broker.stop();
  }
}
