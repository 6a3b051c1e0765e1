import { type Field, integerOf, longField, Refusal, type Table, textField } from '../../../fields/index.ts';
import { checkShortText, cleanName, describe, refusalAbout, type Resource } from '../../access/names.ts';
import { checkAccess, isAllowed, type Right } from '../../access/permissions.ts';
import type { Requester } from '../../queue/client-refs.ts';
import { Stream } from '../../queue/stream.ts';
import { bind, checkMayCreateExchange, declareExchange, deleteExchange } from '../../topology/exchange-operations.ts';
import type { Binding, Exchange } from '../../topology/exchange.ts';
import {
  checkMayCreateQueue,
  checkQueueDeclaration,
  declareQueue,
  deleteQueue,
  type QueueDeclaration,
} from '../../topology/queue-operations.ts';
import { findRoute } from '../../topology/routes/route.ts';
import type { Vhost } from '../../topology/vhost.ts';

/** This is RabbitMQ's default for `stream.max_super_stream_partitions`. */
export const MOST_PARTITIONS = 1000;
const PARTITION_ORDER = 'x-stream-partition-order';

/** A stream's arguments are text, and are named as a queue's are without `x-`. These are the numbers among them. */
const NUMBERS = [
  'max-length-bytes',
  'stream-max-segment-size-bytes',
  'stream-filter-size-bytes',
  'initial-cluster-size',
];
const WORDS = ['max-age', 'queue-leader-locator'];

export type StreamArguments = ReadonlyMap<string, string>;

export interface SuperStream {
  name: string;
  partitions: string[];
  bindingKeys: string[];
  arguments: StreamArguments;
}

const queueIn = (vhost: Vhost, name: string): Resource => ({ kind: 'queue', name, vhost });
const exchangeIn = (vhost: Vhost, name: string): Resource => ({ kind: 'exchange', name, vhost });

const exists = (resource: Resource): Refusal =>
  refusalAbout(resource, 'PRECONDITION_FAILED', 'stream-exists', `${describe(resource)} exists already`);

/** `either` is the right to read or the right to write. */
function checkRight(requester: Requester, right: Right | 'either', resource: Resource): void {
  if (right !== 'either') checkAccess(requester, right, resource);
  else if (requester.user && !isAllowed(requester.user, 'write', resource)) checkAccess(requester, 'read', resource);
}

/** Returns the stream if the requester has that right on it. To a stream client, a queue of another type is missing. */
export function findStream(vhost: Vhost, requester: Requester, name: string, right: Right | 'either'): Stream {
  vhost.checkRunning();
  checkRight(requester, right, queueIn(vhost, name));
  const queue = vhost.queues.get(name);
  if (queue instanceof Stream) return queue;
  const text = queue
    ? `${describe(queue)} is a ${queue.type} queue, not a stream`
    : `no stream '${name}' in vhost '${vhost.name}'`;
  throw new Refusal('NOT_FOUND', text, { rule: 'no-stream', kind: 'queue', name, value: queue?.type });
}

function findSuperStream(vhost: Vhost, requester: Requester, name: string, right: Right | 'either'): Exchange {
  checkRight(requester, right, exchangeIn(vhost, name));
  const exchange = vhost.exchanges.get(name);
  if (exchange) return exchange;
  throw refusalAbout(
    exchangeIn(vhost, name),
    'NOT_FOUND',
    'no-stream',
    `no super stream '${name}' in vhost '${vhost.name}'`,
  );
}

function checkedName(resource: Resource): string {
  const name = cleanName(resource.name);
  checkShortText('stream name', name);
  if (name !== '' && !name.startsWith('amq.')) return name;
  const text = `'${name}' cannot be the name of a stream: it is empty or has the reserved prefix 'amq.'`;
  throw new Refusal('PRECONDITION_FAILED', text, { rule: 'stream-declaration', argument: 'name', value: name });
}

/** As in RabbitMQ, arguments of other names are left out. A number that is none stays text, which is then refused. */
function declarationOf(name: string, given: StreamArguments): QueueDeclaration {
  const args = new Map<string, Field>([['x-queue-type', textField('stream')]]);
  for (const [key, value] of given) {
    const isNumber = NUMBERS.includes(key) && /^[+-]?\d{1,18}$/.test(value);
    if (isNumber) args.set(`x-${key}`, { type: 'l', value: BigInt(value) });
    else if (NUMBERS.includes(key) || WORDS.includes(key)) args.set(`x-${key}`, textField(value));
  }
  return { name, durable: true, exclusive: false, autoDelete: false, arguments: args };
}

/** Throws if there is one of this name already: one way if it is equivalent, and another if it is not. */
export function createStream(vhost: Vhost, requester: Requester, name: string, args: StreamArguments): void {
  const declaration = declarationOf(checkedName(queueIn(vhost, name)), args);
  const existing = vhost.queues.get(declaration.name);
  declareQueue(vhost, requester, declaration);
  if (existing) throw exists(existing);
}

export function deleteStream(vhost: Vhost, requester: Requester, name: string): void {
  deleteQueue(vhost, requester, findStream(vhost, requester, name, 'configure').name);
}

function checkMayManage(vhost: Vhost, requester: Requester, name: string, partitions: string[]): void {
  for (const right of ['configure', 'read'] as const) checkAccess(requester, right, exchangeIn(vhost, name));
  for (const partition of partitions)
    for (const right of ['configure', 'write'] as const) checkAccess(requester, right, queueIn(vhost, partition));
}

function checkPartitions({ partitions, bindingKeys }: SuperStream, most: number): void {
  let problem: string | undefined;
  if (partitions.length > most) problem = `a super stream has at most ${most} partitions`;
  else if (partitions.length !== bindingKeys.length) problem = 'there must be as many binding keys as partitions';
  else if (new Set(partitions.map(cleanName)).size < partitions.length) problem = 'two partitions have one name';
  if (problem)
    throw new Refusal('PRECONDITION_FAILED', problem, { rule: 'stream-declaration', argument: 'partitions' });
  for (const key of bindingKeys) checkShortText('binding key', key);
}

/** Makes a direct exchange, its partitions and their bindings: all of them, or none if any would be refused. */
export function createSuperStream(
  vhost: Vhost,
  requester: Requester,
  asked: SuperStream,
  most = MOST_PARTITIONS,
): void {
  vhost.checkRunning();
  const name = checkedName(exchangeIn(vhost, asked.name));
  checkPartitions(asked, most);
  const partitions = asked.partitions.map((partition) => checkedName(queueIn(vhost, partition)));
  checkMayManage(vhost, requester, name, partitions);
  const taken = vhost.exchanges.get(name) ?? partitions.map((one) => vhost.queues.get(one)).find(Boolean);
  if (taken) throw exists(taken);
  const marks: Table = new Map([['x-super-stream', { type: 't', value: true }]]);
  const exchange = { name, type: 'direct', durable: true, autoDelete: false, internal: false, arguments: marks };
  checkMayCreateExchange(vhost, requester, exchange, vhost.exchanges.size);
  const args = new Map([['queue-leader-locator', 'balanced'], ...asked.arguments]);
  const declarations = partitions.map((partition) => declarationOf(partition, args));
  declarations.forEach((declaration, place) => {
    const definition = checkQueueDeclaration(vhost, declaration, undefined);
    if (definition) checkMayCreateQueue(vhost, requester, definition, vhost.queues.size + place);
  });
  declareExchange(vhost, requester, exchange);
  declarations.forEach((declaration, place) => {
    const destination = declareQueue(vhost, requester, declaration).name;
    const [key = '', order] = [asked.bindingKeys[place], new Map([[PARTITION_ORDER, longField(place)]])];
    bind(vhost, requester, { source: name, destinationKind: 'queue', destination, key, arguments: order });
  });
}

function orderOf({ arguments: args }: Binding): number | undefined {
  const field = args.get(PARTITION_ORDER);
  return field?.type === 'S' ? Number.parseInt(field.value.toString(), 10) || 0 : integerOf(field);
}

function partitionBindings({ bindings }: Exchange): Binding[] {
  const place = (binding: Binding): number => orderOf(binding) ?? Number.MAX_SAFE_INTEGER;
  const toStreams = [...bindings.values()].filter(({ destination }) => destination instanceof Stream);
  return toStreams.sort((one, other) => place(one) - place(other));
}

const partitionNames = (exchange: Exchange): string[] =>
  partitionBindings(exchange).map(({ destination }) => destination.name);

export function deleteSuperStream(vhost: Vhost, requester: Requester, name: string): void {
  const partitions = partitionNames(findSuperStream(vhost, requester, name, 'configure'));
  checkMayManage(vhost, requester, name, partitions);
  deleteExchange(vhost, requester, name);
  for (const partition of partitions) deleteQueue(vhost, requester, partition);
}

export function partitionsOf(vhost: Vhost, requester: Requester, name: string): string[] {
  const partitions = partitionNames(findSuperStream(vhost, requester, name, 'either'));
  for (const partition of partitions) checkRight(requester, 'either', queueIn(vhost, partition));
  return partitions;
}

/** A stream client publishes to the partitions itself, and asks only which of them a key stands for. */
export function routeToPartitions(vhost: Vhost, requester: Requester, name: string, key: string): string[] {
  const { queues } = findRoute(findSuperStream(vhost, requester, name, 'write'), key, { flags: 0, properties: {} });
  const streams = queues.filter((queue) => queue instanceof Stream);
  for (const stream of streams) checkAccess(requester, 'write', stream);
  return streams.map((stream) => stream.name);
}

/** Returns the stream's place in a super stream, or -1. Where its binding does not say, the end of its name does. */
export function partitionIndex(vhost: Vhost, superStream: string, stream: Stream): number {
  const exchange = vhost.exchanges.get(superStream);
  const binding = exchange && partitionBindings(exchange).find(({ destination }) => destination === stream);
  return binding ? (orderOf(binding) ?? Number(/-(\d{1,9})$/.exec(stream.name)?.[1] ?? -1)) : -1;
}

export function checkReference(reference: string): void {
  if (Buffer.byteLength(reference) <= 255) return;
  const text = "a publisher's or a consumer's name is longer than the limit of 255 bytes";
  throw new Refusal('PRECONDITION_FAILED', text, { rule: 'stream-reference', argument: 'length' });
}
