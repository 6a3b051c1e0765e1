import {
  isAlteredByRabbit,
  type Json,
  suitsType,
  type TakeawayCode,
  type TakeawayConcern,
} from '../../contract/index.ts';
import {
  hasTooManyHashes,
  inPcre,
  isRefusedByPcre,
  type PolicyKind,
  type Vhost,
  withFewestHashes,
} from '../../core/index.ts';
import { isExportable } from '../definitions/export.ts';
import type { Contents } from './contents.ts';
import { type Item, rule, type Rule, type RuleContext, without } from './rule.ts';

const DECLARED = ['queues', 'exchanges', 'bindings'] as const;
const POLICIES = ['policies', 'operatorPolicies'] as const;
const ACCESS = ['configure', 'write', 'read'];
type Declaration = Item<(typeof DECLARED)[number]>;

/** It must fall under the same policies as a quorum queue, or its limits and dead letters would change with its type. */
function couldBeQuorum(queue: Item<'queues'>, { vhost }: RuleContext): boolean {
  const { name, type, auto_delete: autoDelete, durable, arguments: args } = queue;
  const argumentsFit = Object.keys(args).every((key) => suitsType('queue', key, 'quorum'));
  if (type !== 'classic' || !durable || autoDelete || !argumentsFit) return false;
  const [now, then] = [vhost.queues.get(name), vhost.policies.find({ kind: 'queue', name, type: 'quorum' })];
  const keepsPolicies = now?.policy.name === then.name && now?.policy.operatorName === then.operatorName;
  return keepsPolicies && now?.settings.overflow !== 'reject-publish-dlx';
}

/** The old key kept its policy from quorum queues and streams, which the new one would not. */
function withLeaderLocator<Policy extends Item<'policies'>>(policy: Policy): Policy[] {
  const { definition, 'apply-to': target } = policy;
  if (target === 'quorum_queues' || target === 'streams') return [];
  const locator = definition['queue-master-locator'] === 'client-local' ? 'client-local' : 'balanced';
  const isForExchanges = target !== 'queues' && target !== 'classic_queues' && 'alternate-exchange' in definition;
  return [
    {
      ...policy,
      'apply-to': isForExchanges || target === 'exchanges' ? target : 'classic_queues',
      definition: { 'queue-leader-locator': locator, ...without(definition, 'queue-master-locator') },
    },
  ];
}

const holdsVoid = (json: unknown): boolean =>
  json === null || (typeof json === 'object' && Object.values(json).some(holdsVoid));

function withoutVoids<D extends Declaration>(item: D): D[] {
  return [
    { ...item, arguments: Object.fromEntries(Object.entries(item.arguments).filter(([, json]) => !holdsVoid(json))) },
  ];
}

const hasVoid = (item: Declaration): boolean => holdsVoid(item.arguments);
const isAltered = (item: Declaration): boolean => (Object.values(item.arguments) as Json[]).some(isAlteredByRabbit);
const hasLocator = ({ definition }: Item<'policies'>): boolean => 'queue-master-locator' in definition;

const isRaised =
  (kind: PolicyKind) =>
  ({ name, priority }: Item<'policies'>, { vhost }: RuleContext): boolean =>
    priority !== vhost.policies.of(kind).get(name)?.priority;

function isOverHashed({ source, routing_key: key }: Item<'bindings'>, { vhost }: RuleContext): boolean {
  return hasTooManyHashes(key) && vhost.exchanges.get(source)?.routingType === 'topic';
}

function patternRule(section: 'permissions' | 'topic_permissions' | (typeof POLICIES)[number], fields: string[]): Rule {
  const patternsOf = (item: object): [string, string][] =>
    Object.entries(item).filter((entry): entry is [string, string] => fields.includes(entry[0]));
  return rule(
    'pattern',
    'refused',
    section,
    (item) => patternsOf(item).some(([, pattern]) => isRefusedByPcre(pattern)),
    (item) => [{ ...item, ...Object.fromEntries(patternsOf(item).map(([field, text]) => [field, inPcre(text)])) }],
  );
}

/** Their changes are made in this order. */
const RULES: Rule[] = [
  rule(
    'transient-queue',
    'refused',
    'queues',
    (queue) => !queue.durable,
    (queue) => [{ ...queue, durable: true }],
  ),
  rule(
    'delayed-exchange',
    'refused',
    'exchanges',
    ({ type }) => type === 'x-delayed-message',
    (exchange) => [
      {
        ...exchange,
        type: String(exchange.arguments['x-delayed-type']),
        arguments: without(exchange.arguments, 'x-delayed-type'),
      },
    ],
  ),
  rule(
    'master-locator',
    'refused',
    'queues',
    (queue) => 'x-queue-master-locator' in queue.arguments,
    (queue) => [{ ...queue, arguments: without(queue.arguments, 'x-queue-master-locator') }],
  ),
  rule('master-locator', 'refused', 'policies', hasLocator, withLeaderLocator),
  // An operator policy may not have the new key.
  rule('master-locator', 'refused', 'operatorPolicies', hasLocator, (policy) =>
    withLeaderLocator(policy)
      .map((changed) => ({ ...changed, definition: without(changed.definition, 'queue-leader-locator') }))
      .filter(({ definition }) => Object.keys(definition).length > 0),
  ),
  rule('topic-wildcards', 'refused', 'bindings', isOverHashed, (binding) =>
    [{ ...binding, routing_key: withFewestHashes(binding.routing_key) }].filter(
      ({ routing_key: key }) => !hasTooManyHashes(key),
    ),
  ),
  ...POLICIES.map((section) => patternRule(section, ['pattern'])),
  patternRule('permissions', ACCESS),
  patternRule('topic_permissions', ACCESS),
  rule(
    'queue-limit',
    'refused',
    'limits',
    ({ name, value }, { contents }) => name === 'max-queues' && value >= 0 && value < contents.queues.length,
    (limit, { contents }) => [{ ...limit, value: contents.queues.length }],
  ),
  rule('void-value', 'refused', 'queues', hasVoid, withoutVoids),
  rule('void-value', 'refused', 'exchanges', hasVoid, withoutVoids),
  // Without one of its conditions a binding would match other messages.
  rule('void-value', 'refused', 'bindings', hasVoid, () => []),
  ...DECLARED.map((section) => rule('altered-value', 'note', section, isAltered)),
  rule('classic-queue', 'advice', 'queues', couldBeQuorum, (queue) => [
    { ...queue, type: 'quorum', arguments: { ...queue.arguments, 'x-queue-type': 'quorum' } },
  ]),
  rule('tied-policies', 'note', 'policies', isRaised('policy')),
  rule('tied-policies', 'note', 'operatorPolicies', isRaised('operator-policy')),
  rule('hash-exchange', 'note', 'exchanges', ({ type }) => type === 'x-consistent-hash'),
  rule('local-random-exchange', 'note', 'exchanges', ({ type }) => type === 'x-local-random'),
];

function queuesLeftOut(vhost: Vhost): TakeawayConcern[] {
  const queues = [...vhost.queues.values()].filter((queue) => !isExportable(queue));
  return [true, false].map((isExclusive) => ({
    code: isExclusive ? 'exclusive-queue' : 'server-named-queue',
    severity: 'note',
    names: queues.filter(({ owner }) => (owner !== undefined) === isExclusive).map(({ name }) => name),
  }));
}

/** Each rule looks at the contents as the needed changes before it leave them, so that it names all that its own would touch. */
export function concernsOf(vhost: Vhost, original: Contents): TakeawayConcern[] {
  const concerns = new Map<TakeawayCode, TakeawayConcern>();
  let contents = original;
  for (const candidate of RULES) {
    const { code, severity } = candidate;
    const names = [...(concerns.get(code)?.names ?? []), ...candidate.names({ vhost, contents })];
    concerns.set(code, { code, severity, names });
    if (severity === 'refused') contents = candidate.change({ vhost, contents });
  }
  return [...concerns.values(), ...queuesLeftOut(vhost)].filter(({ names }) => names.length > 0);
}

export function withChanges(vhost: Vhost, original: Contents, changes: TakeawayCode[]): Contents {
  return RULES.filter(({ code }) => changes.includes(code)).reduce(
    (contents, candidate) => candidate.change({ vhost, contents }),
    original,
  );
}
