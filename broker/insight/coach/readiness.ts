import type { Readiness, ReadinessItem, RestartPreview } from '../../contract/index.ts';
import type { Exchange, Queue, Vhost } from '../../core/index.ts';

const MOST_HABITS = 200;

const SEVERITIES: Record<ReadinessItem['code'], ReadinessItem['severity']> = {
  'transient-queue': 'refused',
  'small-frame-max': 'refused',
  'delayed-exchange': 'plugin',
  'hash-exchange': 'plugin',
  'global-prefetch': 'differs',
  'guest-login': 'differs',
};

const PLUGINS = new Map<string, { code: ReadinessItem['code']; plugin: string }>([
  ['x-delayed-message', { code: 'delayed-exchange', plugin: 'rabbitmq_delayed_message_exchange' }],
  ['x-consistent-hash', { code: 'hash-exchange', plugin: 'rabbitmq_consistent_hash_exchange' }],
]);

export const pluginFor = ({ type }: Exchange): ReturnType<typeof PLUGINS.get> => PLUGINS.get(type);
export const isTransientShared = (queue: Queue): boolean => !queue.durable && !queue.owner;

function item(code: ReadinessItem['code'], kind: ReadinessItem['subject']['kind'], name: string): ReadinessItem {
  return { code, severity: SEVERITIES[code], subject: { kind, name } };
}

/** What clients have done in each vhost that RabbitMQ would treat differently. It stays when they have gone. */
export class Habits {
  readonly #byVhost = new Map<string, Map<string, ReadinessItem>>();

  note(vhost: Vhost, code: ReadinessItem['code'], kind: ReadinessItem['subject']['kind'], name: string): void {
    const items = this.#byVhost.get(vhost.name) ?? new Map<string, ReadinessItem>();
    if (items.size < MOST_HABITS) items.set(`${code} ${name}`, item(code, kind, name));
    this.#byVhost.set(vhost.name, items);
  }

  of(vhost: Vhost): Iterable<ReadinessItem> {
    return this.#byVhost.get(vhost.name)?.values() ?? [];
  }

  forget(vhost: Vhost): void {
    this.#byVhost.delete(vhost.name);
  }
}

export function survivalOf(queue: Queue): RestartPreview['queues'][number] {
  const { name, durable, ready, unacked, readyStored, unackedStored } = queue;
  // What a stream has delivered is still among its ready messages.
  if (queue.type === 'stream') return { name, survives: true, messages: ready, surviving: ready };
  return { name, survives: durable, messages: ready + unacked, surviving: readyStored + unackedStored };
}

export function previewRestart(vhost: Vhost): RestartPreview {
  const exchanges = [...vhost.exchanges.values()];
  let lostBindings = 0;
  for (const { bindings } of exchanges) for (const { durable } of bindings.values()) if (!durable) lostBindings++;
  return {
    queues: Array.from(vhost.queues.values(), survivalOf),
    lostExchanges: exchanges.filter(({ durable }) => !durable).map(({ name }) => name),
    lostBindings,
    connections: vhost.connections.size,
  };
}

export function readinessOf(vhost: Vhost, habits: Habits): Readiness {
  const queues = [...vhost.queues.values()]
    .filter(isTransientShared)
    .map(({ name }) => item('transient-queue', 'queue', name));
  const exchanges = [...vhost.exchanges.values()].flatMap((exchange) => {
    const needed = pluginFor(exchange);
    return needed ? [item(needed.code, 'exchange', exchange.name)] : [];
  });
  // A queue that is there speaks for itself, whatever one of its name once was.
  const past = [...habits.of(vhost)].filter(
    ({ subject }) => subject.kind !== 'queue' || !vhost.queues.has(subject.name),
  );
  return { items: [...queues, ...exchanges, ...past], restart: previewRestart(vhost) };
}
