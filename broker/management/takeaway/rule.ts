import type { TakeawayCode, TakeawayConcern } from '../../contract/index.ts';
import type { Vhost } from '../../core/index.ts';
import type { Contents } from './contents.ts';

export type Section = keyof Contents;
export type Item<S extends Section> = Contents[S][number];

export interface RuleContext {
  vhost: Vhost;
  contents: Contents;
}

export interface Rule {
  code: TakeawayCode;
  severity: TakeawayConcern['severity'];
  names(context: RuleContext): string[];
  change(context: RuleContext): Contents;
}

function nameOf(item: Item<Section>): string {
  if ('name' in item) return item.name;
  if ('user' in item) return item.user;
  return `${item.source} → ${item.destination}${item.routing_key === '' ? '' : ` (${item.routing_key})`}`;
}

export function rule<S extends Section>(
  code: TakeawayCode,
  severity: TakeawayConcern['severity'],
  section: S,
  concerns: (item: Item<S>, context: RuleContext) => boolean,
  changed: (item: Item<S>, context: RuleContext) => Item<S>[] = (item) => [item],
): Rule {
  const itemsOf = ({ contents }: RuleContext): Item<S>[] => contents[section];
  return {
    code,
    severity,
    names: (context) =>
      itemsOf(context)
        .filter((item) => concerns(item, context))
        .map(nameOf),
    change: (context) => ({
      ...context.contents,
      [section]: itemsOf(context).flatMap((item) => (concerns(item, context) ? changed(item, context) : [item])),
    }),
  };
}

export function without(table: Record<string, unknown>, key: string): Record<string, unknown> {
  return Object.fromEntries(Object.entries(table).filter(([name]) => name !== key));
}
