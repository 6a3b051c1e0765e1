import { setTimeout as sleep } from 'node:timers/promises';
import { vi } from 'vitest';
import type { Missing } from '#tutorials/contract';
import {
  add,
  aside,
  bind,
  consume,
  declare,
  exchange,
  policy,
  publish,
  put,
  set,
  tell,
  unbind,
  type Act,
  type Handler,
} from './acts.ts';

/** `during` is done once the run waits for the learner's program. A wrong repair names the reason that it must get. */
interface Repair {
  acts: Act[];
  during?: Act;
  fails?: Missing['code'];
}

const right = (...acts: Act[]): Repair => ({ acts });
const wrong = (fails: Missing['code'], ...acts: Act[]): Repair => ({ acts, fails });

const WORKERS = ['worker-1', 'worker-2', 'worker-3'];
const QUORUM = { 'x-queue-type': 'quorum' };
const deadLetters = (queue: string) => ({ 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': queue });
const ids = set('checkout', { messageId: 'order-{n}' });
const idempotent = set('billing', { idempotent: true });
const rejects = set('resizer', { onFailure: 'reject' });

const works =
  (output: string, body = (text: string) => text): Handler =>
  (message, channel) => {
    channel.sendToQueue(output, Buffer.from(body(String(message.content))));
    channel.ack(message);
  };
const encodes: Handler = (message, channel) => sleep(300).then(() => channel.ack(message));
const resizes =
  (onCorrupt: Handler): Handler =>
  (message, channel) =>
    (message.content.includes('corrupt') ? onCorrupt : works('thumbnails'))(message, channel);

function bills(isRepeat: (body: string, redelivered: boolean, done: Set<string>) => boolean, acksFirst = false): Act {
  const done = new Set<string>();
  return consume('payments', (message, channel) => {
    const body = String(message.content);
    if (acksFirst) channel.ack(message);
    if (!isRepeat(body, message.fields.redelivered, done))
      channel.sendToQueue('charges', Buffer.from(`{"for":"${body}"}`));
    done.add(body);
    if (!acksFirst) channel.ack(message);
  });
}

/** Starts a mailer that connects again when the power cut has dropped it. */
const reconnectingMailer: Act = async (at) => {
  const start = consume('invoices', (message, channel) => channel.ack(message));
  (await at.channel()).once('close', () => void vi.waitFor(() => start(at), 20_000));
  await start(at);
};

export const REPAIRS: Record<string, Record<string, Repair>> = {
  'vanishing-orders': {
    'a second binding': right(bind('shop', 'packing', 'order.*.express')),
    'an alternate exchange, by policy': right(
      exchange('rest', 'fanout'),
      bind('rest', 'packing'),
      policy('shop', { 'alternate-exchange': 'rest' }),
    ),
    'keys of two words, beside an archive': right(
      set('checkout', { routingKeys: ['order.eu', 'order.eu-express'] }),
      declare('archive'),
      bind('shop', 'archive', '#'),
    ),
    'a program that ships express orders, in its own words': right(
      declare('express'),
      bind('shop', 'express', '#.express'),
      consume(
        'express',
        works('shipped', () => 'Parcel'),
      ),
    ),
    'a binding past the warehouse': wrong('bypassed', bind('shop', 'shipped', 'order.*.express')),
    'a binding for everything': wrong('unwantedResult', bind('shop', 'packing', '#')),
    'a binding for one region': wrong('wasUnroutable', bind('shop', 'packing', 'order.eu.*')),
    'a consumer that ships nothing': wrong(
      'noResult',
      declare('express'),
      bind('shop', 'express', '#.express'),
      add({ kind: 'consumer', name: 'other', queue: 'express' }),
    ),
    'no more express orders': wrong('noExpress', set('checkout', { routingKeys: ['order.eu'] })),
    'orders for accounts too': wrong('strayed', bind('shop', 'packing', 'order.#'), bind('shop', 'refunds', '#')),
  },
  'one-busy-worker': {
    'a prefetch of 2': right(set(WORKERS, { prefetch: 2 })),
    'a queue for each worker': right(
      ...WORKERS.flatMap((name) => [declare(name), set(name, { queue: name })]),
      set('uploads', { routingKeys: WORKERS }),
    ),
    'three programs with a prefetch of 1': right(
      ...WORKERS.flatMap((name) => [aside(name), consume('videos', encodes)]),
    ),
    'a limit on two workers': wrong('hoarded', set(WORKERS.slice(0, 2), { prefetch: 1 })),
    'a prefetch of 6': wrong('hoarded', set(WORKERS, { prefetch: 6 })),
    'a prefetch under auto-ack': wrong('hoarded', set(WORKERS, { prefetch: 1, ack: 'auto' })),
    'a short queue': wrong('hitLengthLimit', set(WORKERS, { prefetch: 1 }), policy('videos', { 'max-length': 3 })),
    'three programs with no limit': wrong(
      'unlimited',
      ...WORKERS.flatMap((name) => [aside(name), consume('videos', encodes, 0)]),
    ),
  },
  'charged-twice': {
    'ids and a memory, with a larger prefetch': right(ids, set('billing', { idempotent: true, prefetch: 10 })),
    'a program that remembers': right(
      aside('billing'),
      bills((body, _, done) => done.has(body)),
    ),
    'a program that remembers, and looks only at redeliveries': right(
      tell('billing', 'stop'),
      bills((body, again, done) => again && done.has(body)),
    ),
    'ids from a program': {
      acts: [idempotent, aside('checkout')],
      during: async (at) => {
        for (const id of 'abcd') await put('payments', 1, { messageId: id, body: 'An order' })(at);
      },
    },
    'an ack before the work': wrong('lostInCrash', set('billing', { ack: 'early' })),
    'auto-ack, with ids and a memory': wrong('lostInCrash', ids, set('billing', { ack: 'auto', idempotent: true })),
    'a memory with no ids': wrong('repeated', idempotent),
    'one id for all': wrong('noResult', idempotent, set('checkout', { messageId: 'order' })),
    'no second delivery': wrong('hitDeliveryLimit', declare('payments', { ...QUORUM, 'x-delivery-limit': 0 })),
    'a cap on the charges, and no crash': wrong(
      'repeated',
      declare('charges', { 'x-max-length': 4, 'x-overflow': 'reject-publish' }),
      set('billing', { failOn: undefined, onFailure: 'reject' }),
    ),
    'a program that skips every redelivery': wrong(
      'noResult',
      aside('billing'),
      bills((_, again) => again),
    ),
    'a program that remembers nothing': wrong(
      'repeated',
      aside('billing'),
      bills(() => false),
    ),
    'a program that acks first': wrong(
      'ackedEarly',
      aside('billing'),
      bills((body, _, done) => done.has(body), true),
    ),
  },
  'empty-after-restart': {
    'a quorum queue': right(declare('invoices', QUORUM)),
    'a stream, read from its start': right(
      declare('invoices', { 'x-queue-type': 'stream' }),
      set('mailer', { arguments: { 'x-stream-offset': 'first' } }),
    ),
    'persistent invoices from a program': {
      acts: [aside('billing')],
      during: put('invoices', 5, { persistent: true }),
    },
    'persistent invoices for a program': right(
      set('billing', { persistent: true }),
      aside('mailer'),
      reconnectingMailer,
    ),
    transactions: wrong('lostInRestart', set('billing', { confirms: 'transaction' })),
    'a lazy queue': wrong('lostInRestart', declare('invoices', { 'x-queue-mode': 'lazy' })),
    'persistent invoices in a transient queue': wrong(
      'lostInRestart',
      set('billing', { persistent: true }),
      declare('invoices', {}, false),
    ),
    'a second mailer': wrong('lostInRestart', add({ kind: 'consumer', name: 'night', queue: 'invoices' })),
    'a program that takes them in the night': wrong(
      'takenEarly',
      consume('invoices', (message, channel) => channel.ack(message)),
    ),
    'the same invoices from a program': {
      acts: [aside('billing')],
      during: put('invoices', 5),
      fails: 'lostInRestart',
    },
  },
  'stuck-queue': {
    'a dead-letter exchange, by policy': right(
      exchange('dlx', 'fanout'),
      declare('failed'),
      bind('dlx', 'failed'),
      policy('photos', { 'dead-letter-exchange': 'dlx' }),
      rejects,
    ),
    'a delivery limit': right(
      declare('failed'),
      declare('photos', { ...QUORUM, 'x-delivery-limit': 4, ...deadLetters('failed') }),
    ),
    'a program that parks it': right(declare('failed'), aside('resizer'), consume('photos', resizes(works('failed')))),
    'a reject alone': wrong('wasRejected', rejects),
    'a dead-letter exchange alone': wrong('isLooping', declare('failed'), declare('photos', deadLetters('failed'))),
    'a larger prefetch, and a blind eye': wrong('isLooping', set('resizer', { prefetch: 10, failOn: undefined })),
    'dead letters among the thumbnails': wrong('bypassed', declare('photos', deadLetters('thumbnails')), rejects),
    'a retry in a minute, for ever': wrong(
      'willExpire',
      declare('wait', { 'x-message-ttl': 60_000, ...deadLetters('photos') }),
      declare('photos', deadLetters('wait')),
      rejects,
    ),
    'auto-ack': wrong('wasTaken', set('resizer', { ack: 'auto' })),
  },
  'half-the-news': {
    'a queue for the mailer': right(declare('mail'), bind('sign-ups', 'mail'), set('mailer', { queue: 'mail' })),
    'a stream that both read': right(declare('welcome', { 'x-queue-type': 'stream' })),
    'a program with its own queue': right(
      aside('rewards'),
      declare('mine'),
      bind('sign-ups', 'mine'),
      consume(
        'mine',
        works('gifts', (user) => `A gift for ${user}`),
        0,
      ),
    ),
    'a second binding': wrong('noResult', bind('sign-ups', 'welcome', 'again')),
    'bindings past the services': wrong(
      'bypassed',
      unbind('sign-ups', 'welcome'),
      bind('sign-ups', 'emails'),
      bind('sign-ups', 'gifts'),
    ),
    'a queue that is not bound': wrong('noResult', declare('rewards'), set('rewards', { queue: 'rewards' })),
    'rewards that take the emails': wrong('resultLost', set('rewards', { queue: 'emails' })),
    'gifts by hand': {
      acts: [tell('rewards', 'remove'), aside('website')],
      during: async (at) => {
        await publish('sign-ups', '', 6)(at);
        await put('gifts', 6)(at);
      },
      fails: 'noResult',
    },
  },
};
