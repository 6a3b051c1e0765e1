import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Runs a program of the editor's under Node. Returns the way to end it. */
export function runUnderNode(source: string, amqpUrl: string) {
  const child = spawn(process.execPath, ['--input-type=module'], {
    env: { ...process.env, AMQP_URL: amqpUrl },
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.stdin.end(source);
  const closed = once(child, 'close');
  return async () => {
    child.kill('SIGKILL');
    await closed;
  };
}

/** Each pair is a text of the solution, and what the program has in its place. */
type Edits = [from: string | RegExp, to: string][];

interface Variants {
  /** The goal that the starter misses, and the reason that it is given. */
  starter: string;
  wrong: Record<string, [miss: string, ...Edits]>;
  right: Record<string, Edits>;
}

const ACK = 'channel.ack(message);';
const CONSUME_END = /\}\);\n$/;
const AUTO_ACK: Edits = [
  [ACK, ''],
  [CONSUME_END, '}, { noAck: true });'],
];
const BINDINGS = /(await channel\.bindQueue.*\n)+/;
const bindings = (exchange: string, ...keys: string[]): Edits[0] => [
  BINDINGS,
  keys.map((key) => `await channel.bindQueue(queue, '${exchange}', '${key}');\n`).join(''),
];
const WORK = 'await work(message);';
const SEND_LOOP = /for \(;;\) \{.*?\n {2}\}\n/s;
const SEND = "channel.sendToQueue('orders', Buffer.from(order)";

/** By lesson, programs that a learner might write in its last step. */
export const VARIANTS: Record<string, Variants> = {
  'hello-world': {
    starter: 'sent programSentNothing',
    wrong: {
      'sends before it declares': [
        'sent wasUnroutable',
        [/channel\.sendToQueue.*/, ''],
        ['await channel.assertQueue', "channel.sendToQueue('hello', Buffer.from('Hi'));\n$&"],
      ],
      'mistypes the queue': ['sent wasUnroutable', ["sendToQueue('hello'", "sendToQueue('helo'"]],
      'never acks': ['received isHeld', [ACK, '']],
    },
    right: { 'auto-ack on a transient queue': [...AUTO_ACK, ["assertQueue('hello'", '$&, { durable: false }']] },
  },
  'work-queues': {
    starter: 'limited awaitsProgram',
    wrong: {
      'sets no prefetch': ['limited takenWithoutLimit', [/await channel\.prefetch.*/, '']],
      'sets it too late': [
        'limited takenWithoutLimit',
        [/await channel\.prefetch.*/, ''],
        [CONSUME_END, '});\nawait channel.prefetch(1);'],
      ],
      'uses auto-ack': ['limited takenByAutoAck', ...AUTO_ACK],
      'does not await the work': ['acked ackedEarly', [WORK, 'work(message);']],
      'skips the work': ['acked noResult', [WORK, '']],
    },
    right: {
      'a promise chain': [
        [/await work\(message\);\s+channel.ack\(message\);/, `work(message).then(() => { ${ACK} });`],
      ],
    },
  },
  'publish-subscribe': {
    starter: 'heard awaitsProgram',
    wrong: {
      'forgets to bind': ['heard missedProgram', [BINDINGS, '']],
      'shares the writer’s queue': ['temporary lastingQueue', ['consume(queue', "consume('disk'"]],
      'keeps a durable queue': ['temporary lastingQueue', ["'', { exclusive: true }", "'mine'"]],
    },
    right: { 'a named queue that deletes itself': [["'', { exclusive: true }", "'mine', { autoDelete: true }"]] },
  },
  routing: {
    starter: 'wanted wasUnroutable',
    wrong: {
      'binds one key': ['wanted wasUnroutable', bindings('direct_logs', 'error')],
      'lists both in one key': ['wanted wasUnroutable', bindings('direct_logs', 'warning,error')],
      'tries a wildcard': ['wanted wasUnroutable', bindings('direct_logs', '#')],
      'binds too much': ['only strayed', bindings('direct_logs', 'info', 'warning', 'error')],
    },
    right: { 'auto-ack': AUTO_ACK },
  },
  topics: {
    starter: 'wanted wasUnroutable',
    wrong: {
      'stops at two words': ['wanted wasUnroutable', bindings('news', 'china.*', '*.weather')],
      'takes every weather': ['only strayed', bindings('news', 'china.#', '#.weather')],
      'finds china anywhere': ['only strayed', bindings('news', '#.china.#', '*.weather')],
      'takes everything': ['only strayed', bindings('news', '#')],
    },
    right: { 'other patterns': [bindings('news', '*.weather', 'china', 'china.*.#')] },
  },
  acknowledgements: {
    starter: 'done isHeld',
    wrong: {
      'acks everything': ['retried noResult', [/if \(outcome === 'done'\).*\n.*\n.*/, ACK]],
      'drops the busy job': ['retried wasRejected', ['false, true', 'false, false']],
      'requeues the broken job': ['rejected requeuedInVain', ['reject(message, false)', 'reject(message)']],
      'acks the broken job': ['rejected ackedUndone', ['reject(message, false)', 'ack(message)']],
    },
    right: { 'nack for both': [['reject(message, false)', 'nack(message, false, false)']] },
  },
  confirms: {
    starter: 'confirmed bodyNotSent',
    wrong: {
      'has no confirms': ['confirmed unconfirmed', ['createConfirmChannel', 'createChannel'], [SEND_LOOP, `${SEND});`]],
      'only logs a nack': ['accepted notSentAgain', ['await sleep(300);', 'return;']],
      'sends everything twice': ['accepted acceptedTwice', ['await send(`Order ${n}`);', '{ $& $& }']],
    },
    right: {
      'a callback for each': [
        [SEND_LOOP, `while (await new Promise((answer) => ${SEND}, {}, answer))) await sleep(200);\n`],
      ],
    },
  },
  'request-reply': {
    starter: 'answered noReply',
    wrong: {
      'drops the correlation id': ['matched replyUnmatched', [', { correlationId })', ')']],
      'puts it in a header': ['matched replyUnmatched', [', { correlationId })', ', { headers: { correlationId } })']],
      'quotes the variable': ['answered replyAstray', ['sendToQueue(replyTo', "sendToQueue('replyTo'"]],
      'never acks': ['acked isHeld', ['channel.ack(request);', '']],
    },
    right: { publish: [['sendToQueue(replyTo', "publish('', replyTo"]] },
  },
  'dead-letters': {
    starter: 'parked isHeld',
    wrong: {
      'declares no exchange': ['parked wasRejected', [/deadLetter.*\n.*\n/, '']],
      'names the queue as the exchange': ['parked deadLetterDropped', ["Exchange: ''", "Exchange: 'parked'"]],
      'requeues it': [
        'parked isLooping',
        ['channel.reject(message, false)', 'setTimeout(() => channel.reject(message), 50)'],
      ],
      'acks it': ['parked ackedUndone', ['reject(message, false)', 'ack(message)']],
    },
    right: {
      'raw arguments and nack': [
        [/deadLetter.*\n.*\n/, "arguments: { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'parked' },\n"],
        ['reject(message, false)', 'nack(message, false, false)'],
      ],
    },
  },
};

export function edited(solution: string, edits: Edits): string {
  return edits.reduce((source, [from, to]) => {
    const changed = source.replace(from, to);
    if (changed === source) throw new Error(`the solution has no ${String(from)}`);
    return changed;
  }, solution);
}
