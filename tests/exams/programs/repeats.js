import { confirmed, consumer, insist, json, open, parse, poller, sleep, transactional } from './support.js';

const idOf = ({ properties }) => properties.messageId;
const charge = (channel, payment) => channel.sendToQueue('charges', payment.content, { messageId: idOf(payment) });

const once =
  (keyOf = idOf, send = charge) =>
  (channel, payment, { seen }) => {
    if (!seen.has(keyOf(payment))) send(channel, payment);
    seen.add(keyOf(payment));
    channel.ack(payment);
  };

const onPayments = (handle, options) => consumer('payments', handle, options);
const onUpdates = (handle, options) => consumer('updates', handle, { confirms: true, ...options });

async function applyUpdate(channel, update) {
  await insist(channel, 'ledger', update.content);
  channel.ack(update);
}

async function applyOrRequeue(channel, update) {
  if (await confirmed(channel, 'ledger', update.content)) channel.ack(update);
  else channel.nack(update);
}

export default {
  'charge-once': {
    passed: {
      'subscribes with no prefetch': onPayments(once()),
      'subscribes with a prefetch of 1': onPayments(once(), { prefetch: 1 }),
      polls: poller('payments', once()),
      'polls, and exits when the queue is empty': poller('payments', once(), { stops: true }),
      'carries the id in the body': onPayments(
        once(idOf, (channel, payment) => channel.sendToQueue('charges', json({ id: idOf(payment) }))),
      ),
      'has auto-ack': onPayments(
        (channel, payment, { seen }) => !seen.has(idOf(payment)) && seen.add(idOf(payment)) && charge(channel, payment),
        { noAck: true },
      ),
      'acks at once, and charges the first payment last': onPayments(
        once(idOf, (channel, payment) =>
          setTimeout(() => charge(channel, payment), payment.fields.deliveryTag === 1 ? 1200 : 0),
        ),
      ),
      'rejects repeats, and charges slowly': onPayments(async (channel, payment, { seen }) => {
        if (seen.has(idOf(payment))) return channel.reject(payment, false);
        seen.add(idOf(payment));
        await sleep(100);
        charge(channel, payment);
        channel.ack(payment);
      }),
    },
    'charged-twice': {
      'charges everything': onPayments(once(Math.random)),
      'trusts the redelivered flag': onPayments((channel, payment) => {
        if (!payment.fields.redelivered) charge(channel, payment);
        channel.ack(payment);
      }),
      'remembers only the last id': onPayments((channel, payment, memory) => {
        if (memory.last !== idOf(payment)) charge(channel, payment);
        memory.last = idOf(payment);
        channel.ack(payment);
      }),
      'remembers the id with the body': onPayments(once((payment) => idOf(payment) + payment.content)),
      'remembers only after an await': onPayments(async (channel, payment, { seen }) => {
        if (!seen.has(idOf(payment))) await sleep(20).then(() => charge(channel, payment));
        seen.add(idOf(payment));
        channel.ack(payment);
      }),
      'remembers only what is under way': onPayments(async (channel, payment, { seen }) => {
        if (seen.has(idOf(payment))) return channel.ack(payment);
        seen.add(idOf(payment));
        await sleep(100);
        charge(channel, payment);
        seen.delete(idOf(payment));
        channel.ack(payment);
      }),
    },
    'taken-for-repeat': {
      'remembers bodies': onPayments((channel, payment, memory) =>
        once(() => JSON.stringify({ ...parse(payment), attempt: 0 }))(channel, payment, memory),
      ),
    },
    'no-result': {
      'only acks': onPayments((channel, payment) => channel.ack(payment)),
      'crashes on a payment': onPayments(() => process.exit(1)),
    },
    'no-id': {
      'drops the id': onPayments(once(idOf, (channel, payment) => channel.sendToQueue('charges', payment.content))),
    },
    'not-acked': {
      'leaves repeats unacked': onPayments(
        (channel, payment, memory) => memory.seen.has(idOf(payment)) || once()(channel, payment, memory),
      ),
    },
    loop: {
      'requeues repeats': onPayments((channel, payment, memory) =>
        memory.seen.has(idOf(payment)) ? channel.nack(payment) : once()(channel, payment, memory),
      ),
    },
  },

  'key-order': {
    passed: {
      'requeues, with a prefetch of 1': onUpdates(applyOrRequeue, { prefetch: 1 }),
      polls: poller('updates', applyUpdate, { confirms: true, stops: true }),
      'has a chain for each account': onUpdates((channel, update, chains) => {
        const { account } = parse(update);
        chains[account] = Promise.resolve(chains[account]).then(() => applyUpdate(channel, update));
      }),
      async 'commits each update'() {
        const channel = await open({ prefetch: 1 });
        const commit = await transactional(channel);
        await channel.consume('updates', async (update) => {
          channel.sendToQueue('ledger', update.content);
          channel.ack(update);
          await commit();
        });
      },
    },
    overtaken: {
      'retries while later ones go on': onUpdates(applyUpdate),
      'requeues, with a prefetch of 3': onUpdates(applyOrRequeue, { prefetch: 3 }),
      'retries from the back of the queue': onUpdates(
        async (channel, update) => {
          if (!(await confirmed(channel, 'ledger', update.content))) await insist(channel, 'updates', update.content);
          channel.ack(update);
        },
        { prefetch: 1 },
      ),
    },
    'stale-repeat': {
      'sends its whole history again after a nack': onUpdates(
        async (channel, update, { seen }) => {
          const isConfirmed = await confirmed(channel, 'ledger', update.content);
          seen.add(update);
          if (!isConfirmed) for (const earlier of seen) await insist(channel, 'ledger', earlier.content);
          channel.ack(update);
        },
        { prefetch: 1 },
      ),
    },
    'no-confirms': {
      'has no confirms': onUpdates((channel, update) => channel.sendToQueue('ledger', update.content), {
        confirms: false,
      }),
    },
  },
};
