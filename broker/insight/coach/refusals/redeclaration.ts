import type { Facts, Finding, Hint, Json } from '../../../contract/index.ts';
import { policyKeyOf, suitsType } from '../../../contract/management/arguments.ts';
import {
  ARGUMENTS_BY_TYPE,
  comparedArgumentsOf,
  type Exchange,
  owningVhost,
  type Queue,
  type Requests,
  type Vhost,
} from '../../../core/index.ts';
import { type Table, tableKey, tableToJson } from '../../../fields/index.ts';
import type { Diagnoses, Diagnosis } from '../detector.ts';
import type { Report } from '../findings.ts';
import type { Memory } from '../memory.ts';
import { survivalOf } from '../readiness.ts';
import { howToSet } from '../settings.ts';
import { defaultTypeHint } from './arguments.ts';

const MOST_NAMED = 5;

type Settings = Map<string, Json>;

/** An argument that the broker does not compare is left out, since it cannot be the cause. */
function settings(flags: Record<string, Json>, args: Table, compared: string[]): Settings {
  const entries = Object.entries(tableToJson(args)).filter(([name]) => compared.includes(name));
  return new Map([...Object.entries(flags), ...entries]);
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
  { durable, exclusive, autoDelete, arguments: args }: Requests['declare-queue'],
): Finding['comparison'] {
  const compared = ARGUMENTS_BY_TYPE[queue.type];
  const current = settings(
    { durable: queue.durable, exclusive: queue.owner !== undefined, auto_delete: queue.autoDelete },
    queue.arguments,
    compared,
  );
  // The broker writes this one in itself.
  if (queue.type === 'classic' && !args.has('x-queue-type')) current.delete('x-queue-type');
  return compare(current, settings({ durable, exclusive, auto_delete: autoDelete }, args, compared));
}

function exchangeSettings(exchange: Exchange | Requests['declare-exchange']): Settings {
  const { type, durable, autoDelete, internal, arguments: args } = exchange;
  return settings({ type, durable, auto_delete: autoDelete, internal }, args, comparedArgumentsOf(exchange));
}

function boundTo({ bindings }: Exchange): Hint[] {
  const names = [...new Set(Array.from(bindings.values(), ({ destination }) => destination.name))];
  const listed = names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ', …' : '');
  return names.length > 0 ? [{ code: 'bound-to', facts: { names: listed } }] : [];
}

/** A restart makes a new object, so it is known again by all that a redeclaration is compared with. */
function signatureOf(target: Queue | Exchange | undefined): string {
  if (!target) return '';
  const { type, durable, autoDelete, arguments: args } = target;
  return JSON.stringify([
    type,
    durable,
    autoDelete,
    target.kind === 'queue' ? target.owner?.id : target.internal,
    tableKey(args),
  ]);
}

/** The matter is over once the queue or exchange has gone or been replaced. */
function whileUnchanged(target: Queue | Exchange): Pick<Report, 'isOver'> {
  const { kind, name } = target;
  const signature = signatureOf(target);
  return {
    isOver: (vhost) => signatureOf((kind === 'queue' ? vhost?.queues : vhost?.exchanges)?.get(name)) !== signature,
  };
}

/** A policy can add a setting that the queue was declared without, but cannot lift one that it was declared with. */
function policySteps(queue: Queue, field: string): Hint[] {
  const key = suitsType('queue', field, queue.type) ? policyKeyOf('queue', field) : undefined;
  if (key === undefined || queue.arguments.has(field)) return [];
  return [{ code: 'use-policy', facts: { key } }, ...howToSet(queue, key)];
}

function exchangeMismatch(
  exchange: Exchange,
  request: Requests['declare-exchange'],
  field: string,
  memory: Memory,
): Diagnosis {
  const { name } = exchange;
  const liveFacts = (vhost?: Vhost): Facts => ({ bindings: vhost?.exchanges.get(name)?.bindings.size ?? 0 });
  return {
    code: 'exchange-mismatch',
    variant: name.startsWith('amq.') ? 'built-in' : undefined,
    exchange: name,
    facts: { field, ...liveFacts(owningVhost(exchange)) },
    comparison: compare(exchangeSettings(exchange), exchangeSettings(request)),
    hints: [...memory.originOf(exchange), ...boundTo(exchange)],
    liveFacts,
    ...whileUnchanged(exchange),
  };
}

function queueMismatch(queue: Queue, request: Requests['declare-queue'], field: string, memory: Memory): Diagnosis {
  const { name } = queue;
  const vhost = owningVhost(queue);
  function liveFacts(now?: Vhost): Facts {
    const current = now?.queues.get(name);
    return { messages: current ? survivalOf(current).messages : 0 };
  }
  const typeHint =
    field === 'x-queue-type'
      ? defaultTypeHint({ ...request, action: 'declare-queue' }, vhost.options.defaultQueueType)
      : [];
  return {
    code: 'queue-mismatch',
    queue: name,
    facts: { field, ...liveFacts(vhost) },
    comparison: compareQueue(queue, request),
    hints: [...memory.originOf(queue), ...typeHint, ...policySteps(queue, field)],
    liveFacts,
    ...whileUnchanged(queue),
  };
}

/** A queue or an exchange is declared again with other settings, or belongs to another connection. */
export const redeclarationRefusals = {
  inequivalent({ client: { vhost }, error, request }, { memory }) {
    const { name = '', argument: field = '' } = error.facts;
    const [queue, exchange] = [vhost?.queues.get(name), vhost?.exchanges.get(name)];
    if (request?.action === 'declare-exchange') return exchange && exchangeMismatch(exchange, request, field, memory);
    return request?.action === 'declare-queue' ? queue && queueMismatch(queue, request, field, memory) : undefined;
  },

  'exclusive-queue'({ client, error, request }, { memory, profiles }) {
    const queue = client.vhost?.queues.get(error.facts.name ?? '');
    if (!queue) return undefined;
    const about = { queue: queue.name, ...whileUnchanged(queue) };
    if (queue.owner && queue.owner !== client)
      return { code: 'exclusive-queue', ...about, facts: { owner: profiles.of(queue.owner).view.name } };
    if (request?.action !== 'declare-queue') return undefined;
    return {
      code: 'exclusive-mismatch',
      ...about,
      comparison: compareQueue(queue, request),
      hints: memory.originOf(queue),
    };
  },
} satisfies Diagnoses;
