import { distance } from 'fastest-levenshtein';
import { ALWAYS_ON_PLUGINS, PLUGINS } from '#broker/plugins';

export const isSwitchable = (name: string): boolean => PLUGINS.some((plugin) => plugin.name === name);

/** Says why a name is not that of a plugin, if it is not. */
export function whyNoPlugin(name: string): string | undefined {
  const switchable = PLUGINS.map((plugin) => plugin.name);
  const known = [...switchable, ...ALWAYS_ON_PLUGINS];
  if (known.includes(name)) return undefined;
  const meant = known.find((one) => [name, `rabbitmq_${name}`].some((written) => isNear(written, one)));
  const advice = meant ? `Did you mean ${meant}?` : `It has ${switchable.join(', ')}.`;
  return `Warren has no plugin "${name}". ${advice}`;
}

const isNear = (written: string, name: string): boolean => distance(written.toLowerCase(), name) <= 1;

export const alwaysOnNote = (names: readonly string[]): string[] =>
  names.filter((name) => ALWAYS_ON_PLUGINS.includes(name)).map((name) => `${name} is always on in Warren.`);
