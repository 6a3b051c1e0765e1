import type { TakeawayCode, TakeawayConcern } from '../../contract/index.ts';
import type { Vhost } from '../../core/index.ts';
import type { Contents } from './contents.ts';

export type Section = keyof Contents;
export type Item<S extends Section> = Contents[S][number];

/** What a rule may look at besides its item. */
export interface Surroundings {
  vhost: Vhost;
  contents: Contents;
}

export interface Rule {
  code: TakeawayCode;
  severity: TakeawayConcern['severity'];
  names(surroundings: Surroundings): string[];
  change(surroundings: Surroundings): Contents;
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
  concerns: (item: Item<S>, surroundings: Surroundings) => boolean,
  changed: (item: Item<S>, surroundings: Surroundings) => Item<S>[] = (item) => [item],
): Rule {
  const itemsOf = ({ contents }: Surroundings): Item<S>[] => contents[section];
  return {
    code,
    severity,
    names: (around) =>
      itemsOf(around)
        .filter((item) => concerns(item, around))
        .map(nameOf),
    change: (around) => ({
      ...around.contents,
      [section]: itemsOf(around).flatMap((item) => (concerns(item, around) ? changed(item, around) : [item])),
    }),
  };
}

export function without(table: Record<string, unknown>, key: string): Record<string, unknown> {
  return Object.fromEntries(Object.entries(table).filter(([name]) => name !== key));
}
