export interface FieldFilter {
  /** The names are in lower case. A list may be passed through without its index. */
  path: string[];
  /** The path began with `$.`, and otherwise may start at any depth. */
  isFromTop: boolean;
  operator: '=' | '!=' | '<' | '<=' | '>' | '>=';
  value: string;
  /** It is compared with a string as text, even if both are numerals. */
  isQuoted: boolean;
}

const NAME = String.raw`(?:"[^"]+"|[^\s.[\]"'=!<>{},]+)`;
const STEP = new RegExp(NAME, 'g');
const FILTER = new RegExp(
  String.raw`^(\$\.)?(${NAME}(?:\.${NAME}|\[(?:\d+|\*)?\])*)\s*(==|!=|<=|>=|=|<|>)\s*([^\s=<>].*)$`,
  's',
);

function unquoted(text: string): string {
  if (!/^(["']).*\1$/s.test(text)) return text;
  try {
    return String(JSON.parse(text));
  } catch {
    // Single quotes, and backslashes that are no escapes, are taken as they stand.
    return text.slice(1, -1);
  }
}

/** Reads a filter such as `order.id = 42` or `items[0].sku != "A 1"`. */
export function parseFieldFilter(text: string): FieldFilter | undefined {
  const [, top, names, operator, value] = FILTER.exec(text.trim()) ?? [];
  if (names === undefined || value === undefined) return undefined;
  return {
    path: (names.match(STEP) ?? []).filter((name) => name !== '*').map((name) => unquoted(name).toLowerCase()),
    isFromTop: top !== undefined,
    operator: operator === '==' ? '=' : (operator as FieldFilter['operator']),
    value: unquoted(value),
    isQuoted: unquoted(value) !== value,
  };
}
