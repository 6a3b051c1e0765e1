import type { Plugin } from './transport/plugin.ts';

export { ALWAYS_ON_PLUGINS } from './contract/plugins.ts';

/** The table of plugins. Nothing of one is loaded until it is enabled. A plugin comes after the one that it needs. */
export const PLUGINS: Plugin[] = [];

export const keyPrefixOf = ({ name }: Plugin): string => name.slice('rabbitmq_'.length);

/** These plugins and those that they need, in the table's order. */
export function withNeeded(names: readonly string[]): Plugin[] {
  const needed = PLUGINS.flatMap(({ name, needs }) => (names.includes(name) && needs ? needs : []));
  return PLUGINS.filter(({ name }) => names.includes(name) || needed.includes(name));
}

export const listenersOf = (plugins: Plugin[]): Plugin['listeners'] => plugins.flatMap(({ listeners }) => listeners);
