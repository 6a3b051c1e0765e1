import { consumer, json, open, poller, range, sleep, text } from './support.js';

const squareOf = ({ content }) => text(Number(content) ** 2);

/** `address` chooses the queue and the correlation id of the answer. */
const server =
  (address = ({ properties }) => properties, answer = squareOf) =>
  async (channel, request, memory) => {
    const { replyTo, correlationId } = await address(request, memory);
    channel.sendToQueue(replyTo, answer(request), { correlationId });
    channel.ack(request);
  };

const onSquare = (handle, options) => consumer('square', handle, options);

function client(changes = {}) {
  const { replyQueue = '', timeoutMs = 2000, atOnce = false, idOf = () => crypto.randomUUID() } = changes;
  const { waiterFor = (waiting, id) => waiting.get(id), exclusive = true } = changes;
  return async () => {
    const channel = await open();
    const isDirect = replyQueue.startsWith('amq.');
    const replyTo = isDirect ? replyQueue : (await channel.assertQueue(replyQueue, { exclusive })).queue;
    const waiting = new Map();
    const take = ({ properties, content }) => waiterFor(waiting, properties.correlationId)?.(Number(content));
    await channel.consume(replyTo, take, { noAck: true });
    async function quote(item) {
      const correlationId = idOf();
      const answer = new Promise((resolve) => waiting.set(correlationId, resolve));
      channel.sendToQueue('prices', text(item), { replyTo, correlationId });
      const price = await Promise.race([answer, sleep(item === 3 ? timeoutMs : 2000, null, { ref: false })]);
      waiting.delete(correlationId);
      channel.sendToQueue('quotes', json({ item, price }));
    }
    if (atOnce) await Promise.all(range(5).map(quote));
    else for (const item of range(5)) await quote(item);
    await channel.end();
  };
}

export default {
  'rpc-server': {
    passed: {
      subscribes: onSquare(server(), { prefetch: 1 }),
      'polls, and exits when the queue is empty': poller('square', server(), { stops: true }),
      'answers out of order': onSquare(
        server(({ properties, fields }) => sleep(100 - fields.deliveryTag * 10, properties)),
      ),
      'has auto-ack': onSquare(
        (channel, request) =>
          channel.sendToQueue(request.properties.replyTo, squareOf(request), { ...request.properties }),
        { noAck: true },
      ),
    },
    'uncorrelated-answer': {
      'drops the correlation id': onSquare(server(({ properties }) => ({ replyTo: properties.replyTo }))),
      'makes a new one': onSquare(server(({ properties }) => ({ ...properties, correlationId: 'new' }))),
    },
    'wrong-caller': {
      "keeps the first caller's queue": onSquare(
        server(({ properties }, memory) => ({ ...properties, replyTo: (memory.replyTo ??= properties.replyTo) })),
      ),
    },
    'wrong-answer': {
      doubles: onSquare(server(undefined, ({ content }) => text(Number(content) * 2))),
      'keeps the last request in a shared variable': onSquare(
        server(async ({ properties }, memory) => {
          memory.properties = properties;
          await sleep(50);
          return memory.properties;
        }),
      ),
    },
    unanswered: {
      'answers to a queue of its own choice': onSquare(
        server(({ properties }) => ({ ...properties, replyTo: 'replies' })),
      ),
    },
    'not-acked': {
      'never acks': onSquare((channel, request) =>
        channel.sendToQueue(request.properties.replyTo, squareOf(request), { ...request.properties }),
      ),
    },
  },

  'rpc-client': {
    passed: {
      'uses direct reply-to': client({ replyQueue: 'amq.rabbitmq.reply-to' }),
      'makes all calls at once': client({ atOnce: true }),
    },
    'shared-reply-queue': { 'has a fixed reply queue': client({ replyQueue: 'replies', exclusive: false }) },
    'reused-correlation-id': { 'has a fixed correlation id': client({ idOf: () => 'mine' }) },
    'no-return-address': { 'has no correlation id': client({ idOf: () => undefined }) },
    'wrong-quote': {
      'takes the next answer, whichever it is': client({ waiterFor: (waiting) => [...waiting.values()][0] }),
    },
    'answer-missed': { 'hears no answer': client({ waiterFor: () => undefined }) },
    'gave-up-early': { 'waits for 100 ms': client({ timeoutMs: 100 }) },
    'no-timeout': { 'waits for ever': client({ timeoutMs: 1e9 }) },
  },
};
