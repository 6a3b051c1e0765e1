const NAME = String.raw`(?:\\\.|[^.])+`;

const compiled = new Map<string, RegExp>();

function compile(keys: string): RegExp {
  const choices = keys
    .trim()
    .split(/\s+/)
    .map((key) => key.replace(/\.\*\*$|[.*]/g, (sign) => ({ '.': '\\.', '*': `(${NAME})` })[sign] ?? '(?:\\..+)?'));
  return new RegExp(`^(?:${choices.join('|')})$`, 'i');
}

/**
 * Whether a key is among these, which are separated by spaces. In them `*` stands for one name, and a last `.**` for
 * any number. A match gives the name that the first `*` stood for.
 */
export function matchKey(keys: string, key: string): { name: string } | undefined {
  const pattern = compiled.get(keys) ?? compile(keys);
  compiled.set(keys, pattern);
  const names = pattern.exec(key)?.slice(1);
  return names && { name: (names.find(Boolean) ?? '').replaceAll('\\.', '.') };
}
