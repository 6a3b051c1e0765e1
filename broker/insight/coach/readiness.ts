import { READINESS_SEVERITIES } from '../../contract/coach/findings.ts';
import type { Readiness, ReadinessItem, RestartPreview } from '../../contract/index.ts';
import { type Binding, hasTooManyHashes, isRefusedByPcre, type Queue, type Vhost } from '../../core/index.ts';
import { steadyName } from './findings.ts';
import type { Habits } from './habits.ts';

type Code = ReadinessItem['code'];
type Subject = ReadinessItem['subject'];

const EXCHANGE_CODES = new Map<string, Code>([
  ['x-delayed-message', 'delayed-exchange'],
  ['x-consistent-hash', 'hash-exchange'],
  ['x-local-random', 'local-random-exchange'],
]);

export const QUEUE_CODES = ['transient-queue', 'master-locator'] as const;

export const isTransientShared = (queue: Queue): boolean => !queue.durable && !queue.owner;

export function item(code: Code, kind: Subject['kind'], name: string): ReadinessItem {
  return { code, severity: READINESS_SEVERITIES[code], subject: { kind, name } };
}

export function queueItems(queue: Queue): ReadinessItem[] {
  const holds = {
    'transient-queue': isTransientShared(queue),
    'master-locator': queue.arguments.has('x-queue-master-locator'),
  };
  return QUEUE_CODES.filter((code) => holds[code]).map((code) => item(code, 'queue', steadyName(queue.name)));
}

export function bindingSubject({ source, destination, key }: Binding): Subject {
  return { kind: 'binding', name: `${source.name} → ${steadyName(destination.name)} (${key})` };
}

export function bindingItems(binding: Binding): ReadinessItem[] {
  const isRefused = binding.source.routingType === 'topic' && hasTooManyHashes(binding.key);
  return isRefused ? [item('topic-wildcards', 'binding', bindingSubject(binding).name)] : [];
}

function* declaredItems(vhost: Vhost): Iterable<ReadinessItem> {
  for (const queue of vhost.queues.values()) yield* queueItems(queue);
  for (const { name, type, routingType, bindings } of vhost.exchanges.values()) {
    const code = EXCHANGE_CODES.get(type);
    if (code) yield item(code, 'exchange', name);
    if (routingType === 'topic') for (const binding of bindings.values()) yield* bindingItems(binding);
  }
  for (const [, { name, pattern, definition }] of vhost.policies.all()) {
    if ('queue-master-locator' in definition) yield item('master-locator', 'policy', name);
    if (isRefusedByPcre(pattern)) yield item('pattern', 'policy', name);
  }
}

function permissionItems({ name: vhost, broker }: Vhost): ReadinessItem[] {
  return broker.users.list().flatMap(({ name, permissions, topicPermissions }) => {
    const granted = [permissions.get(vhost) ?? {}, ...(topicPermissions.get(vhost)?.values() ?? [])];
    const patterns = granted.flatMap((permission) => Object.values<string>(permission));
    return patterns.some(isRefusedByPcre) ? [item('pattern', 'user', name)] : [];
  });
}

export function survivalOf(queue: Queue): RestartPreview['queues'][number] {
  const { name, durable, ready, unacked, readyStored, unackedStored, setAside } = queue;
  // What a stream has delivered is still among its ready messages.
  if (queue.type === 'stream') return { name, survives: true, messages: ready, surviving: ready };
  return {
    name,
    survives: durable,
    messages: ready + unacked + setAside,
    surviving: readyStored + unackedStored + setAside,
  };
}

export function previewRestart(vhost: Vhost): RestartPreview {
  const exchanges = [...vhost.exchanges.values()];
  let lostBindings = 0;
  for (const { bindings } of exchanges) for (const { durable } of bindings.values()) if (!durable) lostBindings++;
  return {
    queues: Array.from(vhost.queues.values(), survivalOf),
    lostExchanges: exchanges.filter(({ durable }) => !durable).map(({ name }) => name),
    lostBindings,
    connections: vhost.clients.size,
  };
}

/** Who the users are is for administrators to see. */
export function readinessOf(vhost: Vhost, habits: Habits, withUsers: boolean): Readiness {
  // A queue that is there speaks for itself, whatever one of its name once was.
  const past = habits.of(vhost).filter(({ subject }) => subject.kind !== 'queue' || !vhost.queues.has(subject.name));
  const all = [...declaredItems(vhost), ...(withUsers ? permissionItems(vhost) : []), ...past];
  const items = new Map(all.map((one) => [`${one.code} ${one.subject.kind} ${one.subject.name}`, one]));
  return { items: [...items.values()], restart: previewRestart(vhost) };
}
