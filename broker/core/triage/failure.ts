import { ERROR_HEADERS, type Failure, ORIGIN_HEADERS } from '../../contract/index.ts';
import { EMPTY_TABLE, type Field, integerOf, type Table, type Text } from '../../fields/index.ts';
import { DIED, type Message } from '../message/message.ts';
import type { Namespace } from '../topology/namespace.ts';
import { findRoute } from '../topology/routes/route.ts';

const LONGEST_ERROR = 200;

export interface Address {
  exchange: string;
  routingKey: Text;
}

export interface Diagnosis extends Failure {
  /** It had this address before it failed. */
  address: Address | undefined;
}

/** A diagnosis may need to know this of the queue that a message lies in, and of its vhost. */
export interface Surroundings {
  queue: string;
  queuesAt: (address: Address, message: Message) => string[];
}

export function queuesAt({ exchanges }: Pick<Namespace, 'exchanges'>): Surroundings['queuesAt'] {
  return ({ exchange: name, routingKey }, message) => {
    const exchange = exchanges.get(name);
    return exchange ? findRoute(exchange, routingKey.toString(), message).queues.map((queue) => queue.name) : [];
  };
}

type Mark = Pick<Diagnosis, 'reason' | 'origin' | 'address'>;

/** Other programs' headers, such as `x-error`, `lastError` or `failure_reason`. The first pattern that fits counts. */
const ERROR_NAMES = [
  /(?:error|exception|failure)[-_.]?(?:message|msg|reason|description)?$/i,
  /(?:error|exception|failure)[-_.]?(?:type|class|name|code|stack[-_]?(?:trace)?)$/i,
];

/** .NET clients send text as bytes. */
function textIn(field: Field | undefined): string | undefined {
  return field?.type === 'S' || field?.type === 'x' ? field.value.toString() : integerOf(field)?.toString();
}

function firstLine(field: Field | undefined): string {
  return /\S[^\r\n]*/.exec(textIn(field) ?? '')?.[0].trimEnd() ?? '';
}

function errorOf(headers: Table): Pick<Failure, 'error' | 'errorHeader'> {
  const others = (pattern: RegExp): [undefined, string][] =>
    [...headers.keys()].filter((name) => pattern.test(name)).map((name) => [undefined, name]);
  for (const [type, text] of [...ERROR_HEADERS, ...ERROR_NAMES.flatMap(others)]) {
    const error = [type && firstLine(headers.get(type)), firstLine(headers.get(text))].filter(Boolean).join(': ');
    // A slice would keep the whole of a long stack trace alive.
    if (error)
      return {
        error: Buffer.from(error.slice(0, LONGEST_ERROR).replace(/\p{Cs}$/u, '')).toString(),
        errorHeader: text,
      };
  }
  return { error: '', errorHeader: '' };
}

/** Expiry is how a retry queue works, so the latest death that a consumer caused says more than a later one. */
function deathOf(headers: Table): Mark | undefined {
  const list = headers.get('x-death');
  const deaths = list?.type === 'A' ? list.value.flatMap((death) => (death.type === 'F' ? [death.value] : [])) : [];
  const death =
    deaths.find((one) => /^(?:rejected|delivery_limit)$/.test(textIn(one.get('reason')) ?? '')) ?? deaths[0];
  if (!death) return undefined;
  const keys = death.get('routing-keys');
  const key = keys?.type === 'A' ? keys.value[0] : undefined;
  return {
    reason: nameIn(death.get('reason')) ?? '',
    origin: nameIn(death.get('queue')) ?? '',
    address: addressOf(death.get('exchange'), key),
  };
}

/** Any publisher can write these headers, and a name cannot be longer than this. */
function nameIn(field: Field | undefined): string | undefined {
  const name = textIn(field);
  return name !== undefined && Buffer.byteLength(name) <= 255 ? name : undefined;
}

function addressOf(exchangeField: Field | undefined, key: Field | undefined): Address | undefined {
  const exchange = nameIn(exchangeField);
  const isKey = (key?.type === 'S' || key?.type === 'x') && Buffer.byteLength(key.value) <= 255;
  return exchange !== undefined && isKey ? { exchange, routingKey: key.value } : undefined;
}

function massTransitOrigin(headers: Table, queue: string): string {
  const address = URL.parse(nameIn(headers.get('MT-Fault-InputAddress')) ?? '');
  const name = address?.pathname.split('/').at(-1);
  // A URL's search parameters decode what they can, where `decodeURIComponent` would throw.
  if (name) return new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get('name') ?? name;
  return /^(.+)_(?:error|skipped)$/s.exec(queue)?.[1] ?? '';
}

/** Spring names an address and no queue. Of several queues there, only the one that this queue is named after will do. */
function queueAt(address: Address, message: Message, around: Surroundings): string {
  const queues = around.queuesAt(address, message).filter((name) => name !== around.queue);
  const isNamesake = (name: string): boolean =>
    around.queue.startsWith(name) && /^[-_.](?:dlq|dead|errors?)$/i.test(around.queue.slice(name.length));
  return (queues.length === 1 ? queues[0] : queues.find(isNamesake)) ?? '';
}

/** These frameworks ack a message that has failed, and publish a marked copy to an error queue. */
function frameworkMark(headers: Table, message: Message, around: Surroundings): Mark | undefined {
  const address = addressOf(
    headers.get('x-original-exchange'),
    headers.get('x-original-routingKey') ?? headers.get('x-original-routing-key'),
  );
  const named = ORIGIN_HEADERS.map((name) => nameIn(headers.get(name))).find(Boolean);
  if (named) return { reason: 'failed', origin: named, address };
  const massTransit = textIn(headers.get('MT-Reason'));
  if (massTransit !== undefined || headers.has('MT-Fault-Message')) {
    const reason = massTransit === undefined || massTransit === 'fault' ? 'failed' : 'skipped';
    return { reason, origin: massTransitOrigin(headers, around.queue), address };
  }
  return address && { reason: 'failed', origin: queueAt(address, message, around), address };
}

/** Reads from a message's headers why it was set aside, and where from. */
export function diagnose(message: Message, around: Surroundings): Diagnosis {
  const { headers = EMPTY_TABLE } = message.properties;
  const error = errorOf(headers);
  const death = deathOf(headers);
  const marked = message.flags & DIED && death ? undefined : frameworkMark(headers, message, around);
  const mark = marked?.origin === '' ? (death ?? marked) : (marked ?? death);
  return { reason: error.error ? 'failed' : '', origin: '', address: undefined, ...mark, ...error };
}

/** It has its old address again. Its deaths no longer count towards a cycle, as if a client had published it anew. */
export function readdressed(message: Message, address: Address): Message {
  const copy = message.withHeaders([], address);
  copy.flags &= ~DIED;
  return copy;
}
