import { isUtf8 } from 'node:buffer';
import { type Message, propertiesToJson } from '../../core/index.ts';
import { EMPTY_TABLE, type Field, fieldsOtherThanText, fieldToJson, tableToJson } from '../../fields/index.ts';
import { rabbitLiteral, tableLiteral, valueText } from '../../fields/json/index.ts';
import { isJsonObject } from '../bodies/packed.ts';

const HEX_BYTES = /^(?:[\da-f]{2} ?){2,}$/;
const NUMBER_PART = /^[-+.\de]+$/;
/** These stand between the names and the values of headers as they are shown, and are not among their bytes. */
const PUNCTUATION = /["\\{}[\]():,]+/;
/** A header's value is shown with these words when it is no text and no number. */
const SHOWN_WORDS = 'true false null base64 nan -infinity';
/** A field of bytes starts with its type and its length, and is shown as base64. */
const BYTES_FIELD = String.raw`x\0\0`;
const SHORT_ESCAPES = new Map(Array.from('"\\/\b\f\n\r\t', (character, at) => [character, '"\\/bfnrt'.charAt(at)]));

const bytesPattern = (bytes: Buffer): string => bytes.toString('hex').replace(/../g, '\\x$&');

/** A backslash that follows one other is the end of an escape, and not the start of one. */
const ESCAPE = String.raw`\\(?<![^\\]\\\\)`;

function escapedPattern(character: string): string {
  const units = Array.from({ length: character.length }, (_, at) =>
    character.charCodeAt(at).toString(16).padStart(4, '0'),
  );
  return units
    .map((unit) => `${ESCAPE}u${unit.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)}`)
    .join('');
}

/** Python, PHP and .NET write 北京 as `\u5317\u4eac` unless they are told otherwise, and .NET writes + as `\u002B`. */
function characterPattern(character: string): string {
  if (/[a-z]/i.test(character)) return `[${character.toLowerCase()}${character.toUpperCase()}]`;
  if (/[-\d_. ]/.test(character)) return bytesPattern(Buffer.from(character));
  const cases = [...new Set([character, character.toLowerCase(), character.toUpperCase()])];
  const forms = cases.flatMap((each) => [bytesPattern(Buffer.from(each)), escapedPattern(each)]);
  const short = SHORT_ESCAPES.get(character);
  if (short) forms.push(ESCAPE + bytesPattern(Buffer.from(short)));
  return `(?:${forms.join('|')})`;
}

/** It matches a text in any letter case among bytes that are read as Latin-1, however JSON has spaced or escaped it. */
export function patternOf(text: string): string {
  const escapable = text.replace(/(?<=")([:,]) ?|./gsu, (whole, mark?: string) => {
    if (whole === '\\') return String.raw`\\\\`;
    return mark ? `${characterPattern(mark)} ?` : characterPattern(whole);
  });
  if (!text.includes('\\')) return escapable;
  // Backslashes are all escaped or none is. Choosing for each would take twice as long with each one more.
  const literal = text.replace(/./gsu, (each) =>
    /[a-z]/i.test(each) ? characterPattern(each) : bytesPattern(Buffer.from(each)),
  );
  return `(?:${escapable}|${literal})`;
}

/** Looks for a pattern in one part of a block after another, and reads each byte once. */
export class Scan {
  readonly #pattern: RegExp;
  readonly #block: string;
  #start = -1;
  #end = -1;

  constructor(pattern: RegExp, block: string) {
    this.#pattern = pattern;
    this.#block = block;
  }

  /** No part may start before the last that was asked about. */
  isIn(start: number, end: number): boolean {
    if (this.#start < start) {
      const pattern = this.#pattern;
      pattern.lastIndex = start;
      this.#start = pattern.exec(this.#block)?.index ?? Infinity;
      this.#end = this.#start === Infinity ? Infinity : pattern.lastIndex;
    }
    return this.#end <= end;
  }
}

function someValue(field: Field, test: (value: unknown) => boolean): boolean {
  const { type, value } = field;
  return type === 'A' || type === 'F' ? [...value.values()].some((inner) => someValue(inner, test)) : test(value);
}

/** A text to look for, in any of the ways in which a message is shown. Bytes that are not text are also found by their hex. */
export class Needle {
  readonly pattern: RegExp;
  readonly #text: string;
  readonly #bytes: Buffer | undefined;
  readonly #isNumberPart: boolean;
  /** Properties that show the text have this among their bytes. If there is none, all must be looked at. */
  readonly #witness: RegExp | undefined;

  constructor(text: string) {
    const wanted = (this.#text = text.toLowerCase());
    this.pattern = new RegExp(patternOf(text), 'g');
    this.#bytes = HEX_BYTES.test(wanted) ? Buffer.from(wanted.replaceAll(' ', ''), 'hex') : undefined;
    this.#isNumberPart = NUMBER_PART.test(wanted);
    const [word] = wanted
      .split(PUNCTUATION)
      .map((part) => part.trim())
      .filter((part) => !SHOWN_WORDS.includes(part) && (this.#isNumberPart || !NUMBER_PART.test(part)))
      .sort((a, b) => b.length - a.length);
    const forms = word === undefined ? [] : [patternOf(word), ...(this.#bytes ? [bytesPattern(this.#bytes)] : [])];
    this.#witness = word === undefined ? undefined : new RegExp([...forms, BYTES_FIELD].join('|'));
  }

  isIn(text: string): boolean {
    return text.toLowerCase().includes(this.#text);
  }

  /** Gives a test for the messages that lie in a block, which must be asked about in order. */
  among(block: string): (message: Message) => boolean {
    const text = new Scan(this.pattern, block);
    const hex = this.#bytes && new Scan(new RegExp(bytesPattern(this.#bytes), 'g'), block);
    // One message after another often has the very same properties.
    let lastProperties: string | undefined;
    let wasInProperties = false;
    return (message) => {
      const { bytes, addressStart, addressEnd, bodyStart, bodyEnd } = message;
      if (text.isIn(addressStart + (bytes[addressStart] as number) + 2, addressEnd) || text.isIn(bodyStart, bodyEnd))
        return true;
      if (hex && !isJsonObject(bytes, bodyStart) && hex.isIn(bodyStart, bodyEnd) && !isUtf8(message.body)) return true;
      const properties = block.slice(message.propertiesStart, message.propertiesEnd);
      if (properties === lastProperties) return wasInProperties;
      lastProperties = properties;
      return (wasInProperties =
        this.#witness?.test(properties) === false ? this.#isInNumbers(message) : this.#isInProperties(message));
    };
  }

  #isInNumbers({ bytes, propertiesStart, propertiesEnd }: Message): boolean {
    return (
      this.#isNumberPart &&
      fieldsOtherThanText(bytes, propertiesStart, propertiesEnd).some((field) => this.#isInNumber(field))
    );
  }

  #isInNumber(field: Field): boolean {
    const { type, value } = field;
    const isInteger = typeof value === 'bigint' || (typeof value === 'number' && type !== 'f' && type !== 'd');
    return (isInteger ? String(value) : valueText(fieldToJson(field))).includes(this.#text);
  }

  #isInProperties({ properties }: Message): boolean {
    const { headers = EMPTY_TABLE } = properties;
    const bytes = this.#bytes;
    const holdsIt = (value: unknown): boolean =>
      typeof value === 'string'
        ? this.isIn(value)
        : bytes !== undefined && Buffer.isBuffer(value) && value.includes(bytes);
    if (Object.values(properties).some((value) => typeof value === 'string' && this.isIn(value))) return true;
    if (someValue({ type: 'F', value: headers }, holdsIt) || [...headers.keys()].some((name) => this.isIn(name)))
      return true;
    if (
      Object.values(propertiesToJson({ ...properties, headers: undefined })).some((value) =>
        this.isIn(valueText(value)),
      )
    )
      return true;
    if (headers.size === 0) return false;
    const table = tableToJson(headers);
    return this.isIn(tableLiteral(table)) || this.isIn(rabbitLiteral({ '!': 'table', value: table }));
  }
}
