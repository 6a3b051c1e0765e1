import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import amqplib from 'amqplib';
import { expect, onTestFinished } from 'vitest';
import { scratchDir } from './scratch.ts';
import { seededRandom } from './random.ts';

const VICTIM = fileURLToPath(new URL('victim.ts', import.meta.url));
const MOMENTS = ['traffic', 'compaction', 'recovery'];
const bodyOf = (number) => `${number} `.repeat(1 + ((number * 37) % 300));
const ignore = () => undefined;

const connect091 = async (port) =>
  (await amqplib.connect({ hostname: '127.0.0.1', port }, { noDelay: true })).on('error', ignore);

function launch(dataDir, moment, countdown) {
  const child = spawn(process.execPath, ['--import', 'tsx', VICTIM, dataDir, moment, String(countdown)], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill('SIGKILL'));
  const died = once(child, 'exit');
  return { child, died, port: Promise.race([once(child.stdout, 'data').then(Number), died.then(ignore)]) };
}

/** What the clients have been promised, and what they have seen. */
class Ledger {
  published = 0;
  owed = new Set();
  seen = new Set();
  acked = new Set();
  queues = [];

  /** Looks at every message, acks most, and checks that none that is owed is missing. */
  async audit(connection, random) {
    const channel = await connection.createChannel();
    for (const queue of this.queues) await channel.checkQueue(queue);
    const { messageCount } = await channel.assertQueue('work');
    const messages = [];
    const { consumerTag } = await channel.consume('work', (message) => messages.push(message));
    await expect.poll(() => messages.length).toBe(messageCount);
    await channel.cancel(consumerTag);
    const numbers = messages.map(({ content }) => Number.parseInt(content.toString()));
    const found = new Set(numbers);
    expect(
      [...this.owed].filter((number) => !found.has(number)),
      'lost',
    ).toEqual([]);
    expect(numbers, 'order').toEqual([...found].sort((a, b) => a - b));
    expect(
      numbers.filter((number, place) => messages[place].content.toString() !== bodyOf(number)),
      'changed',
    ).toEqual([]);
    expect(
      numbers.filter((number, place) => this.seen.has(number) && !messages[place].fields.redelivered),
      'unmarked',
    ).toEqual([]);
    for (const message of messages) this.take(channel, message, random() < 0.7);
  }

  take(channel, message, ack) {
    const number = Number.parseInt(message.content.toString());
    this.seen.add(number);
    if (!ack) return;
    this.owed.delete(number);
    this.acked.add(number);
    channel.ack(message);
  }

  /** Runs until the connection breaks. One message in ten is held, so that compaction has something to move. */
  async work(connection, random) {
    const [publishing, consuming] = [await connection.createConfirmChannel(), await connection.createChannel()];
    await consuming.consume('work', (message) => this.take(consuming, message, random() < 0.9));
    for (;;) {
      const batch = Array.from({ length: 1 + random.below(40) }, () => ++this.published);
      for (const number of batch) {
        publishing.sendToQueue('work', Buffer.from(bodyOf(number)), { persistent: true }, (error) => {
          if (!error && !this.acked.has(number)) this.owed.add(number);
        });
      }
      await publishing.waitForConfirms();
      if (random() < 0.02) this.queues.push((await publishing.assertQueue(`declared-${this.published}`)).queue);
    }
  }
}

/** Kills a broker with SIGKILL again and again, under traffic, in compaction and in recovery. Returns how many were confirmed. */
export async function killRepeatedly(seed, kills, connect = connect091) {
  const random = seededRandom(seed);
  const dataDir = scratchDir();
  const ledger = new Ledger();
  for (let round = 0; round <= kills; round++) {
    const moment = round === kills ? 'traffic' : MOMENTS[round % MOMENTS.length];
    const { child, died, port } = launch(dataDir, moment, 1 + random.below(moment === 'recovery' ? 4 : 12));
    if (await port) {
      expect(moment).not.toBe('recovery');
      const connection = await connect(await port);
      await ledger.audit(connection, random);
      child.stdin.write('go');
      const working = ledger.work(connection, random).catch(ignore);
      if (moment === 'traffic') await sleep(20 + random.below(200)).then(() => child.kill('SIGKILL'));
      await working;
    }
    expect(await died).toEqual(process.platform === 'win32' ? expect.anything() : [null, 'SIGKILL']);
  }
  return ledger.owed.size + ledger.acked.size;
}
