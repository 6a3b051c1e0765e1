import { type ApiDeclaration, type ApiExchange, exchangeOfAlias } from '../../contract/index.ts';
import {
  type Broker,
  cleanName,
  declareExchange,
  deleteExchange,
  type Exchange,
  owningVhost,
  type Queue,
} from '../../core/index.ts';
import { tableFromJson, tableToJson } from '../../fields/index.ts';
import { actorOf, vhostOf, vhostsOf } from '../access.ts';
import { found } from '../replies/errors.ts';
import { byName } from '../replies/order.ts';
import { type Asked, nameOf, replyDone, replyList, replyOne } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

/** A path names the default exchange by its alias, or leaves the place empty. */
export function exchangeName(c: Call, parameter = 'exchange'): string {
  return exchangeOfAlias(c.req.param(parameter) ?? '');
}

export function exchangeOf(c: Call, broker: Broker): Exchange {
  return found(vhostOf(c, broker).exchanges.get(exchangeName(c)));
}

export function declarationOf(target: Queue | Exchange): ApiDeclaration {
  const { name, vhost, type, durable, autoDelete, arguments: args } = target;
  return { name, vhost: vhost.name, type, durable, auto_delete: autoDelete, arguments: tableToJson(args) };
}

export function addExchangeRoutes(routes: Routes, { broker, statistics }: Services): void {
  function view(exchange: Exchange, asked: Asked): ApiExchange {
    return {
      ...declarationOf(exchange),
      internal: exchange.internal,
      policy: exchange.policy.name,
      message_stats: statistics.exchangeTraffic.rated(exchange, asked.now, asked.messageRates),
    };
  }

  routes.on(['GET /exchanges', 'GET /exchanges/:vhost'], (c) => {
    const exchanges = vhostsOf(c, broker).flatMap((vhost) => byName(vhost.exchanges.values()));
    return replyList(c, exchanges, view, nameOf);
  });

  routes.on('GET /exchanges/:vhost/:exchange', (c) =>
    // RabbitMQ fills these two only when its `rates_mode` is `detailed`.
    replyOne(c, exchangeOf(c, broker), (exchange, asked) => ({ ...view(exchange, asked), incoming: [], outgoing: [] })),
  );

  routes.on('PUT /exchanges/:vhost/:exchange', (c, { body }) => {
    const { auto_delete: autoDelete, arguments: args, ...settings } = body;
    const vhost = vhostOf(c, broker);
    const name = cleanName(exchangeName(c));
    const isNew = !vhost.exchanges.has(name);
    declareExchange(vhost, actorOf(c), { ...settings, name, autoDelete, arguments: tableFromJson(args) });
    return replyDone(c, broker, isNew);
  });

  routes.on('DELETE /exchanges/:vhost/:exchange', (c) => {
    const exchange = exchangeOf(c, broker);
    deleteExchange(owningVhost(exchange), actorOf(c), exchange.name, { ifUnused: c.req.query('if-unused') === 'true' });
    return replyDone(c, broker);
  });
}
