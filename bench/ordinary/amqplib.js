// An ordinary amqplib program. For each step it prints the time taken and its own CPU time, in milliseconds.
import { connect } from 'amqplib';

const url = `amqp://guest:guest@127.0.0.1:${process.argv[2]}`;
const [sending, receiving] = [await connect(url), await connect(url)];
const publisher = await sending.createConfirmChannel();
const options = { persistent: true, contentType: 'application/json', headers: { tenant: 'acme', attempt: 1, v: '2' } };

const order = (id, size) => Buffer.from(JSON.stringify({ id, note: 'x'.repeat(size - 20) }));
const mixedSize = (id) => (id % 100 === 0 ? 150_000 : id % 10 === 0 ? 8000 : 40 + (id % 7) * 200);

async function timed(work) {
  const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpuBefore);
  console.log(performance.now() - startedAt, (user + system) / 1000);
}

async function pass(queue, prefetch, sizeOf) {
  await publisher.assertQueue(queue);
  const consumer = await receiving.createChannel();
  await consumer.prefetch(prefetch);
  let [received, finish] = [0, undefined];
  const finished = new Promise((resolve) => (finish = resolve));
  await consumer.consume(queue, (message) => {
    if (JSON.parse(message.content).id !== received++) throw new Error('a message came out of order');
    consumer.ack(message);
    if (received === 3000) finish();
  });
  await timed(async () => {
    for (let id = 0; id < 3000; id++) publisher.sendToQueue(queue, order(id, sizeOf(id)), options);
    await Promise.all([publisher.waitForConfirms(), finished]);
  });
  await consumer.close();
}

await pass('first', 50, () => 500);
await pass('next', 50, () => 500);
await pass('single', 1, () => 500);
await pass('mixed', 50, mixedSize);
await timed(async () => {
  for (let n = 0; n < 200; n++) {
    await publisher.assertQueue(`queue.${n}`);
    await publisher.bindQueue(`queue.${n}`, 'amq.topic', `order.${n}.*`);
  }
});
await publisher.assertQueue('quorum', { arguments: { 'x-queue-type': 'quorum' } });
await timed(async () => {
  for (let id = 0; id < 500; id++) {
    publisher.sendToQueue('quorum', order(id, 500), options);
    await publisher.waitForConfirms();
  }
});
await Promise.all([sending.close(), receiving.close()]);
