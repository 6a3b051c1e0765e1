import type { Peer } from '../../../bench/peers.ts';
import { rabbitApi } from '../../interop/remote-support.ts';

export interface Answer {
  status: number;
  body: unknown;
}

/** One way in which Warren's answer to a request is not RabbitMQ's. */
export interface Difference {
  request: string;
  kind: 'status' | 'absent' | 'extra' | 'type' | 'value' | 'length';
  /** Dotted, with `[]` for any item of a list. */
  field: string;
  rabbitmq: unknown;
  warren: unknown;
}

/** A `body` of text goes as it is. What only this broker could say, its node's name and its ports, is made alike. */
export async function ask(peer: Peer, method: string, path: string, body?: unknown, login = 'guest:guest') {
  const node = peer.name === 'Warren' ? 'warren@localhost' : peer.nodeName;
  const root = `http://127.0.0.1:${peer.ports.httpPort}/api`;
  const [connection] = path.includes('CONNECTION') ? await rabbitApi(peer, 'GET', 'connections') : [];
  const named = path.replace('NODE', node).replace('CONNECTION', encodeURIComponent(connection?.name));
  const response = await fetch(`${root}/${named}`, {
    method: method === 'STATUS' ? 'GET' : method,
    headers: { authorization: `Basic ${btoa(login)}`, 'content-type': 'application/json' },
    body: typeof body === 'string' ? body : JSON.stringify(body)?.replace('NODE', node),
  });
  const text = (await response.text())
    .replaceAll(node, 'NODE')
    .replace(/127\.0\.0\.1:\d+ -> 127\.0\.0\.1:\d+/g, 'CONNECTION');
  if (method === 'STATUS') return { status: response.status, body: undefined };
  const isJson = response.headers.get('content-type')?.includes('json') && text !== '';
  return { status: response.status, body: isJson ? JSON.parse(text) : text || undefined };
}

const typeOf = (value: unknown) => (value === null ? 'null' : Array.isArray(value) ? 'list' : typeof value);
/** Erlang writes an empty table as an empty list. */
const isEmpty = (value: unknown) => typeof value === 'object' && value !== null && Object.keys(value).length === 0;

/** RabbitMQ lists much in the order of its tables, so items are paired by what names them. */
function identity(item): string {
  if (typeof item !== 'object' || item === null) return JSON.stringify(item);
  const { vhost, name, user, source, destination, routing_key, consumer_tag, protocol, component, node } = item;
  const nested = [item.exchange?.name ?? item.exchange, item.queue?.name, item.channel_details?.number];
  const names = [
    vhost,
    name,
    user,
    source,
    destination,
    routing_key,
    consumer_tag,
    name ? null : protocol,
    component,
    node,
  ];
  return 'payload' in item ? '' : JSON.stringify([...names, ...nested]);
}

const inOrder = (items: unknown[]) => items.toSorted((a, b) => identity(a).localeCompare(identity(b)));

function* fieldDifferences(field: string, rabbitmq, warren): Generator<Omit<Difference, 'request'>> {
  const both = { field, rabbitmq, warren };
  if (isEmpty(rabbitmq) && isEmpty(warren)) return;
  if (rabbitmq === undefined || warren === undefined) {
    if (rabbitmq !== warren) yield { kind: warren === undefined ? 'absent' : 'extra', ...both };
  } else if (typeOf(rabbitmq) !== typeOf(warren)) {
    yield { kind: 'type', ...both };
  } else if (Array.isArray(rabbitmq)) {
    const [theirs, ours] = [inOrder(rabbitmq), inOrder(warren)];
    const isSameLength = theirs.length === ours.length;
    if (!isSameLength) yield { kind: 'length', field, rabbitmq: theirs.map(identity), warren: ours.map(identity) };
    for (const [index, item] of theirs.entries()) {
      const twin = isSameLength && !item?.name ? ours[index] : ours.find((one) => identity(one) === identity(item));
      if (twin !== undefined) yield* fieldDifferences(`${field}[]`, item, twin);
      else if (isSameLength) yield { kind: 'length', field, rabbitmq: identity(item), warren: undefined };
    }
  } else if (typeOf(rabbitmq) === 'object') {
    for (const name of new Set([...Object.keys(rabbitmq), ...Object.keys(warren)]))
      yield* fieldDifferences(`${field}.${name}`, rabbitmq[name], warren[name]);
  } else if (rabbitmq !== warren) {
    yield { kind: 'value', ...both };
  }
}

export function differencesOf(request: string, rabbitmq: Answer, warren: Answer): Difference[] {
  if (rabbitmq.status !== warren.status) return [{ request, kind: 'status', field: '', rabbitmq, warren }];
  return [...fieldDifferences('', rabbitmq.body, warren.body)].map((difference) => ({ request, ...difference }));
}
