import { createHash } from 'node:crypto';
import { unescape } from 'node:querystring';
import type { ApiBinding, Reply } from '../../contract/index.ts';
import {
  bind,
  type Binding,
  type BindingDeclaration,
  bindingsOf,
  defaultBindingOf,
  type Exchange,
  incomingOf,
  eachInSlices,
  mapInSlices,
  type Queue,
  unbind,
} from '../../core/index.ts';
import { type Table, tableFromJson, tableKey, tableToJson } from '../../fields/index.ts';
import { actorOf, param, vhostOf, vhostsOf } from '../access.ts';
import { found } from '../replies/errors.ts';
import { byName, compareText } from '../replies/order.ts';
import { replyDone, replyList, replyOne } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';
import { exchangeName, exchangeOf } from './exchanges.ts';
import { queueOf } from './queues.ts';

/** RabbitMQ escapes a key as a form does. */
function quote(text: string): string {
  const escaped = encodeURIComponent(text).replace(
    /[!'()*~]/g,
    (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return escaped.replaceAll('%20', '+');
}

function argumentsHash(args: Table): string {
  return args.size === 0 ? '' : createHash('sha256').update(tableKey(args)).digest('base64url').slice(0, 10);
}

/** The key, then `~` and a hash of any arguments, tell apart the bindings between two ends. */
function propertiesKey({ key, arguments: args }: Binding): string {
  return args.size === 0 && key !== '' ? quote(key) : `${quote(key)}~${argumentsHash(args)}`;
}

export function bindingDefinition(binding: Binding): Omit<ApiBinding, 'properties_key'> {
  return {
    source: binding.source.name,
    vhost: binding.source.vhost.name,
    destination: binding.destination.name,
    destination_type: binding.destination.kind,
    routing_key: binding.key,
    arguments: tableToJson(binding.arguments),
  };
}

function view(binding: Binding): ApiBinding {
  return { ...bindingDefinition(binding), properties_key: propertiesKey(binding) };
}

function ordered(bindings: Iterable<Binding>): Binding[] {
  return [...bindings].sort(
    (a, b) =>
      compareText(a.source.name, b.source.name) ||
      compareText(a.destination.name, b.destination.name) ||
      compareText(a.key, b.key),
  );
}

/** A table of bindings is asked for every second, and they seldom change. */
const orders = new WeakMap<Exchange, { version: number; bindings: Binding[] }>();

/** They are sorted one destination at a time, since one sort of a large exchange would hold up the broker. */
async function bindingsFrom(exchange: Exchange): Promise<Binding[]> {
  const { version } = exchange.vhost;
  const known = orders.get(exchange);
  if (known?.version === version) return known.bindings;
  const byDestination = new Map<Binding['destination'], Binding[]>();
  await eachInSlices(
    [...bindingsOf(exchange)],
    (binding) =>
      byDestination.get(binding.destination)?.push(binding) ?? byDestination.set(binding.destination, [binding]),
  );
  const bindings = (
    await mapInSlices(byName(byDestination.keys()), (destination) => ordered(byDestination.get(destination) ?? []))
  ).flat();
  orders.set(exchange, { version, bindings });
  return bindings;
}

function bindingsTo(destination: Queue | Exchange): Binding[] {
  return [
    ...(destination.kind === 'queue' ? [defaultBindingOf(destination)] : []),
    ...ordered(incomingOf(destination)),
  ];
}

function replyBindings(c: Call, bindings: Binding[]): Promise<Reply<ApiBinding[]>> {
  return replyList(c, bindings, view, ({ source, destination, key }) => `${source.name}\n${destination.name}\n${key}`);
}

function endsOf(c: Call): Omit<BindingDeclaration, 'key' | 'arguments'> {
  const kind = param(c, 'kind');
  return {
    source: exchangeName(c, 'source'),
    destinationKind: found(kind === 'q' ? 'queue' : kind === 'e' ? 'exchange' : undefined),
    destination: kind === 'q' ? param(c, 'destination') : exchangeName(c, 'destination'),
  };
}

export function addBindingRoutes(routes: Routes, { broker }: Services): void {
  function between(c: Call): Binding[] {
    const { source, destinationKind, destination: name } = endsOf(c);
    const vhost = vhostOf(c, broker);
    const destination = (destinationKind === 'queue' ? vhost.queues : vhost.exchanges).get(name);
    if (!destination) return [];
    if (source === '') return destination.kind === 'queue' ? [defaultBindingOf(destination)] : [];
    return [...incomingOf(destination)].filter((binding) => binding.source.name === source);
  }

  /** People also write the key unescaped, which RabbitMQ takes. */
  function bindingOf(c: Call): Binding {
    const [quoted = '', hash = ''] = param(c, 'properties').split('~');
    const key = unescape(quoted.replaceAll('+', ' '));
    return found(between(c).find((binding) => binding.key === key && argumentsHash(binding.arguments) === hash));
  }

  routes.on(['GET /bindings', 'GET /bindings/:vhost'], async (c) => {
    const exchanges = vhostsOf(c, broker).flatMap((vhost) => byName(vhost.exchanges.values()));
    const bindings: Binding[] = [];
    for (const exchange of exchanges) for (const binding of await bindingsFrom(exchange)) bindings.push(binding);
    return replyBindings(c, bindings);
  });
  routes.on('GET /queues/:vhost/:queue/bindings', (c) => replyBindings(c, bindingsTo(queueOf(c, broker))));
  routes.on('GET /exchanges/:vhost/:exchange/bindings/source', async (c) =>
    replyBindings(c, await bindingsFrom(exchangeOf(c, broker))),
  );
  routes.on('GET /exchanges/:vhost/:exchange/bindings/destination', (c) =>
    replyBindings(c, bindingsTo(exchangeOf(c, broker))),
  );

  routes.on('GET /bindings/:vhost/e/:source/:kind/:destination', (c) => replyBindings(c, ordered(between(c))));

  routes.on('POST /bindings/:vhost/e/:source/:kind/:destination', (c, { body }) => {
    const { routing_key: key, arguments: args } = body;
    const binding = bind(vhostOf(c, broker), actorOf(c), { ...endsOf(c), key, arguments: tableFromJson(args) });
    c.header(
      'location',
      `${encodeURIComponent(binding.destination.name)}/${encodeURIComponent(propertiesKey(binding))}`,
    );
    return replyDone(c, broker, true);
  });

  routes.on('GET /bindings/:vhost/e/:source/:kind/:destination/:properties', (c) => replyOne(c, bindingOf(c), view));

  routes.on('DELETE /bindings/:vhost/e/:source/:kind/:destination/:properties', (c) => {
    const { key, arguments: args } = bindingOf(c);
    unbind(vhostOf(c, broker), actorOf(c), { ...endsOf(c), key, arguments: args });
    return replyDone(c, broker);
  });
}
