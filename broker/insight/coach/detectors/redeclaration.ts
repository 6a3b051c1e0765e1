import type { Finding, Hint, Json } from '../../../contract/index.ts';
import { KNOWN_ARGUMENTS } from '../../../contract/management-arguments.ts';
import type { Exchange, Queue } from '../../../core/index.ts';
import { type Method, type Table, tableToJson } from '../../../protocol/index.ts';
import type { Detector } from '../detector.ts';

const MOST_NAMED = 5;

type Settings = Map<string, Json>;

function settings(flags: Record<string, Json>, args: Table): Settings {
  return new Map([...Object.entries(flags), ...Object.entries(tableToJson(args))]);
}

function compare(current: Settings, requested: Settings): Finding['comparison'] {
  const fields = new Set([...current.keys(), ...requested.keys()]);
  return [...fields].map((field) => ({
    field,
    current: current.get(field) ?? null,
    requested: requested.get(field) ?? null,
  }));
}

function compareQueue(
  queue: Queue,
  { durable, exclusive, autoDelete, arguments: args }: Method<'queue.declare'>,
): Finding['comparison'] {
  const current = settings(
    { durable: queue.durable, exclusive: queue.owner !== undefined, auto_delete: queue.autoDelete },
    queue.arguments,
  );
  // The broker writes this one in itself.
  if (queue.type === 'classic' && !args.has('x-queue-type')) current.delete('x-queue-type');
  return compare(current, settings({ durable, exclusive, auto_delete: autoDelete }, args));
}

function exchangeSettings({
  type,
  durable,
  autoDelete,
  internal,
  arguments: args,
}: Exchange | Method<'exchange.declare'>): Settings {
  return settings({ type, durable, auto_delete: autoDelete, internal }, args);
}

function boundTo({ bindings }: Exchange): Hint[] {
  const names = [...new Set(Array.from(bindings.values(), ({ destination }) => destination.name))];
  const listed = names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ', …' : '');
  return names.length > 0 ? [{ code: 'bound-to', facts: { names: listed } }] : [];
}

/** A queue or an exchange is declared again with other settings. */
export const redeclaration: Detector = ({ memory }) => ({
  diagnose({ connection: { vhost }, error: { facts }, method }) {
    const { rule, name = '', argument: field = '' } = facts ?? {};
    const queue = vhost?.queues.get(name);
    const exchange = vhost?.exchanges.get(name);
    if (rule === 'inequivalent' && method?.name === 'exchange.declare' && exchange) {
      return {
        code: 'exchange-mismatch',
        exchange: name,
        facts: { field, bindings: exchange.bindings.size },
        comparison: compare(exchangeSettings(exchange), exchangeSettings(method)),
        hints: [...memory.originOf(exchange), ...boundTo(exchange)],
      };
    }
    if (method?.name !== 'queue.declare' || !queue) return undefined;
    const comparison = compareQueue(queue, method);
    if (rule === 'exclusive-queue')
      return { code: 'exclusive-mismatch', queue: name, comparison, hints: memory.originOf(queue) };
    if (rule !== 'inequivalent') return undefined;
    const byPolicy = KNOWN_ARGUMENTS.some((known) => known.name === field && known.policyKey);
    return {
      code: 'queue-mismatch',
      queue: name,
      facts: { field, messages: queue.ready + queue.unacked },
      comparison,
      hints: [...memory.originOf(queue), ...(byPolicy ? [{ code: 'use-policy', facts: {} } as const] : [])],
    };
  },
});
