import type { ActorInput } from './actor.ts';
import { SCENE_VERSION, type SceneInput } from './scene.ts';

/**
 * The example's bug is that shipping binds `*.*`, and the third order's region has three words. The ledger still takes
 * that message, so nothing is dropped and the coach sees no loss: only following the order shows where it stops.
 */
export const SHOP_BUG = { order: 3, exchange: 'shop.packed', routingKey: 'eu.es.canary', queue: 'shop.shipping' };

const deadLettersTo = (exchange: string): Record<string, string> => ({ 'x-dead-letter-exchange': exchange });

const worker = (name: string, queue: string, workMs: number, rest: object = {}): ActorInput => ({
  kind: 'consumer',
  name,
  queue: `shop.${queue}`,
  workMs,
  onFailure: 'reject',
  ...rest,
});

/** An order is placed, paid, packed and shipped. Each step has an exchange, and the routing key is the region. */
export const SHOP = {
  version: SCENE_VERSION,
  exchanges: ['placed', 'paid', 'packed', 'shipped', 'declined'].map((step) => ({
    name: `shop.${step}`,
    type: 'topic',
  })),
  queues: [
    { name: 'shop.billing', arguments: deadLettersTo('shop.declined') },
    { name: 'shop.billing.retry', arguments: { 'x-message-ttl': 400, ...deadLettersTo('shop.placed') } },
    { name: 'shop.warehouse' },
    { name: 'shop.shipping' },
    { name: 'shop.ledger' },
    { name: 'shop.mail' },
  ],
  bindings: [
    ['placed', '#', 'billing'],
    ['declined', '#', 'billing.retry'],
    ['paid', '#', 'warehouse'],
    ['packed', '*.*', 'shipping'],
    ['packed', '#', 'ledger'],
    ['shipped', '#', 'mail'],
  ].map(([step, routingKey, queue]) => ({ source: `shop.${step}`, routingKey, destination: `shop.${queue}` })),
  actors: [
    worker('billing', 'billing', 80, { outputExchange: 'shop.paid', failureRate: 0.15 }),
    worker('warehouse-1', 'warehouse', 300, { outputExchange: 'shop.packed' }),
    worker('warehouse-2', 'warehouse', 450, { outputExchange: 'shop.packed' }),
    worker('shipping', 'shipping', 150, { outputExchange: 'shop.shipped' }),
    worker('ledger', 'ledger', 10),
    worker('mailer', 'mail', 40),
    {
      kind: 'producer',
      name: 'storefront',
      exchange: 'shop.placed',
      routingKeys: ['eu.de', 'us.ny', SHOP_BUG.routingKey, 'eu.fr', 'us.ca'],
      body: '{"order":{"id":{n},"region":"{key}"}}',
      contentType: 'application/json',
      persistent: true,
      ratePerSecond: 1,
    },
  ],
} satisfies SceneInput;
