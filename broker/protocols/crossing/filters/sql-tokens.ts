import { PROPERTY_NAMES } from '../../../fields/amqp10/index.ts';
import { byteString, InvalidFilter, type Scalar, type Subject } from './subject.ts';

export type Expression = (subject: Subject) => Scalar;

/** The kind of a keyword or an operator is its own text. */
export interface Token {
  kind: string;
  text: string;
  /** A literal or an identifier has this. */
  expression?: Expression;
}

/** Both are RabbitMQ's limits. The second also bounds how deep the parser goes. */
const MOST_CHARACTERS = 4096;
const MOST_TOKENS = 200;

const KEYWORDS = ['AND', 'OR', 'NOT', 'LIKE', 'IN', 'IS', 'NULL', 'ESCAPE', 'TRUE', 'FALSE', 'UTC'];
const RESERVED = [...KEYWORDS, 'EXISTS', 'NAN', 'INF', 'LOWER', 'UPPER', 'LEFT', 'RIGHT', 'SUBSTRING', 'DATE'];

export const hasControlCharacter = (text: string): boolean => /[^ -~\x80-\uffff]/.test(text);

const literal = (text: string, value: Scalar, kind = 'literal'): Token => ({ kind, text, expression: () => value });
const identifier = (text: string, expression: Expression): Token => ({ kind: 'identifier', text, expression });
const applicationProperty = (key: string): Token => identifier(key, (subject) => subject.applicationProperty(key));

function word(text: string): Token {
  if (text === 'TRUE' || text === 'FALSE') return literal(text, text === 'TRUE');
  if (KEYWORDS.includes(text)) return { kind: text, text };
  if (!RESERVED.includes(text.toUpperCase())) return applicationProperty(text);
  throw new InvalidFilter(`'${text}' is reserved: write a keyword in capitals, and a property's name as [${text}]`);
}

function sectionField(text: string): Token {
  const [section = '', field = ''] = text.split('.');
  if (section === 'a' || section === 'application_properties') return applicationProperty(field);
  if ((section === 'h' || section === 'header') && field === 'priority')
    return identifier(text, (subject) => subject.priority);
  const name = PROPERTY_NAMES.find((known) => known.replaceAll('-', '_') === field);
  if ((section === 'p' || section === 'properties') && name)
    return identifier(text, (subject) => subject.property(name));
  throw new InvalidFilter(`'${text}' is not a field that a filter can read`);
}

function delimited(text: string): Token {
  if (hasControlCharacter(text)) throw new InvalidFilter('a name in brackets holds a control character');
  return applicationProperty(text.slice(1, -1).replaceAll('[[', '[').replaceAll(']]', ']'));
}

function quoted(text: string): Token {
  const quote = text.charAt(0);
  const content = text.slice(1, -1).replaceAll(quote + quote, quote);
  return literal(content, byteString(content), 'string');
}

function float(text: string): Token {
  if (!Number.isFinite(Number(text))) throw new InvalidFilter(`${text} is too large`);
  return literal(text, Number(text));
}

/** Of two that can match at one place, the one with the longer match comes first. */
const RULES: [pattern: RegExp, make: (text: string) => Token | undefined][] = [
  [/[ \t\f\n\r]+/y, () => undefined],
  [/<>|!=|[<>]=?|[=+\-*/%(),]/y, (text) => ({ kind: text === '!=' ? '<>' : text, text })],
  [/0x(?:[\dA-F]{2})+/y, (text) => literal(text, byteString(Buffer.from(text.slice(2), 'hex')))],
  [/\d+\.\d+(?:E[+-]?\d+)?/y, float],
  [/\d+/y, (text) => literal(text, BigInt(text))],
  [/'(?:[^']|'')*'|"(?:[^"]|"")*"/y, quoted],
  [/[a-z][a-z_-]*\.[a-z]\w*/iy, sectionField],
  [/\[(?:[^[\]]|\[\[|\]\])*\]/y, delimited],
  [/[a-z]\w*/iy, word],
];

export function tokenize(sql: string): Token[] {
  if (sql.length > 2 * MOST_CHARACTERS || Array.from(sql).length > MOST_CHARACTERS)
    throw new InvalidFilter(`it is longer than the limit of ${MOST_CHARACTERS} characters`);
  const tokens: Token[] = [];
  for (let at = 0; at < sql.length;) {
    const rule = RULES.find(([pattern]) => Object.assign(pattern, { lastIndex: at }).test(sql));
    if (!rule) throw new InvalidFilter(`it cannot be read from character ${at + 1} on`);
    const token = rule[1](sql.slice(at, (at = rule[0].lastIndex)));
    if (token && tokens.push(token) > MOST_TOKENS)
      throw new InvalidFilter(`it has more than the limit of ${MOST_TOKENS} tokens`);
  }
  return tokens;
}
