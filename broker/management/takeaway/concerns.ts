import {
  type Definition,
  isAlteredByRabbit,
  type Json,
  type TakeawayCode,
  type TakeawayConcern,
} from '../../contract/index.ts';
import { QUEUE_ARGUMENTS } from '../../core/index.ts';
import type { VhostContents } from '../definitions/export.ts';

type Declared = 'queues' | 'exchanges' | 'bindings';
type Item<Section extends Declared | 'policies'> = Definition<Section>;

interface Rule {
  code: TakeawayCode;
  severity: TakeawayConcern['severity'];
  names(contents: VhostContents): string[];
  change(contents: VhostContents): VhostContents;
}

function nameOf(item: Item<Declared | 'policies'>): string {
  return 'name' in item ? item.name : `${item.source} → ${item.destination}`;
}

function rule<Section extends Declared | 'policies'>(
  code: TakeawayCode,
  severity: TakeawayConcern['severity'],
  section: Section,
  concerns: (item: Item<Section>) => boolean,
  changed: (item: Item<Section>) => Item<Section>[] = (item) => [item],
): Rule {
  const itemsOf = (contents: VhostContents): Item<Section>[] => contents[section] as Item<Section>[];
  return {
    code,
    severity,
    names: (contents) => itemsOf(contents).filter(concerns).map(nameOf),
    change: (contents) => ({
      ...contents,
      [section]: itemsOf(contents).flatMap((item) => (concerns(item) ? changed(item) : [item])),
    }),
  };
}

function without(table: Record<string, unknown>, key: string): Record<string, unknown> {
  return Object.fromEntries(Object.entries(table).filter(([name]) => name !== key));
}

function couldBeQuorum({ type, auto_delete: autoDelete, durable, arguments: args }: Item<'queues'>): boolean {
  const argumentsFit = Object.keys(args).every((name) => QUEUE_ARGUMENTS.get(name)?.types.includes('quorum') ?? true);
  return type === 'classic' && durable && !autoDelete && argumentsFit && args['x-overflow'] !== 'reject-publish-dlx';
}

const holdsVoid = (json: unknown): boolean =>
  json === null || (typeof json === 'object' && Object.values(json).some(holdsVoid));

function withoutVoids<Declaration extends Item<Declared>>(item: Declaration): Declaration[] {
  return [
    { ...item, arguments: Object.fromEntries(Object.entries(item.arguments).filter(([, json]) => !holdsVoid(json))) },
  ];
}

const hasVoid = (item: Item<Declared>): boolean => holdsVoid(item.arguments);
const isAltered = (item: Item<Declared>): boolean => (Object.values(item.arguments) as Json[]).some(isAlteredByRabbit);

/** In the order in which their changes are made. */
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
  rule(
    'master-locator',
    'refused',
    'policies',
    ({ definition }) => 'queue-master-locator' in definition,
    (policy) =>
      Object.keys(policy.definition).length > 1
        ? [{ ...policy, definition: without(policy.definition, 'queue-master-locator') }]
        : [],
  ),
  rule('void-value', 'refused', 'queues', hasVoid, withoutVoids),
  rule('void-value', 'refused', 'exchanges', hasVoid, withoutVoids),
  // Without one of its conditions a binding would match other messages.
  rule('void-value', 'refused', 'bindings', hasVoid, () => []),
  ...(['queues', 'exchanges', 'bindings'] as const).map((section) => rule('altered-value', 'note', section, isAltered)),
  rule('classic-queue', 'advice', 'queues', couldBeQuorum, (queue) => [
    { ...queue, type: 'quorum', arguments: { ...queue.arguments, 'x-queue-type': 'quorum' } },
  ]),
  rule('hash-exchange', 'note', 'exchanges', ({ type }) => type === 'x-consistent-hash'),
];

/** Each rule looks at the contents as the needed changes before it leave them, so that it names all that its own would touch. */
export function concernsOf(original: VhostContents): TakeawayConcern[] {
  const concerns = new Map<TakeawayCode, TakeawayConcern>();
  let contents = original;
  for (const candidate of RULES) {
    const { code, severity } = candidate;
    const names = [...(concerns.get(code)?.names ?? []), ...candidate.names(contents)];
    if (names.length > 0) concerns.set(code, { code, severity, names });
    if (severity === 'refused') contents = candidate.change(contents);
  }
  return [...concerns.values()];
}

export function withChanges(contents: VhostContents, changes: TakeawayCode[]): VhostContents {
  return RULES.filter(({ code }) => changes.includes(code)).reduce(
    (changed, candidate) => candidate.change(changed),
    contents,
  );
}
