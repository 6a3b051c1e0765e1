import { visit } from 'jsonc-parser';
import { fitsType, isTagged, type Json, type JsonTable, ownEntry, writeValue } from './value.ts';

const MAY_BE_ALTERED = /(?:^|[:,[])\s*-?(?:\d{16}|\d+[.eE])/;
/** Far beyond any field table, and far short of the end of the stack. */
const MAX_DEPTH = 500;

/** The value that the text of a JSON number stands for. An integer too large for a long is refused when it is read. */
export function numberOfLiteral(literal: string): Json {
  const number = Number(literal);
  if (/[.eE]/.test(literal)) {
    return Number.isFinite(number) ? writeValue({ type: 'double', value: number }) : { '!': 'double', value: literal };
  }
  if (Number.isSafeInteger(number)) return number || 0;
  // JavaScript writes a double below 1e21 in this way.
  const isDouble = String(number) === literal && !fitsType('long', BigInt(literal));
  return isDouble ? number : { '!': 'long', value: literal };
}

/** Whether a named type would lose anything by taking the literal as a JavaScript number. */
function needsDigits(type: string, literal: string): boolean {
  if (type === 'decimal') return true;
  const isWideType = ['long', 'int64', 'timestamp'].includes(type);
  return isWideType && /^-?\d+$/.test(literal) && !Number.isSafeInteger(Number(literal));
}

/** The second look leaves strings out, since a large payload is often JSON itself. */
function mayBeAltered(text: string): boolean {
  return MAY_BE_ALTERED.test(text) && MAY_BE_ALTERED.test(text.replace(/\\./g, '').replace(/"[^"]*"/g, ''));
}

/** An object or a list that the reader is inside, and the entry that it has come to. */
interface Place {
  holder: unknown;
  key: string | number;
  holdsFields: boolean;
  tag?: string;
}

/** `JSON.parse`, with what it loses of a number put back: everywhere, or below the entries that `tables` names. */
export function parseWithExactNumbers(text: string, tables?: ReadonlySet<string | number>): Json {
  const root = [JSON.parse(text) as Json];
  if (!mayBeAltered(text)) return root[0] as Json;
  let place: Place = { holder: root, key: -1, holdsFields: !tables };
  const outer: Place[] = [];

  function nextValue(): unknown {
    if (typeof place.key === 'number') place.key++;
    return ownEntry(place.holder, place.key);
  }

  function enter(): void {
    if (outer.push(place) > MAX_DEPTH) throw new SyntaxError(`nested more than ${MAX_DEPTH} deep`);
    const holder = nextValue();
    const holdsFields = place.holdsFields || tables?.has(place.key) === true;
    place = { holder, key: -1, holdsFields, tag: holdsFields && isTagged(holder) ? holder['!'] : undefined };
  }

  const leave = (): void => void (place = outer.pop() as Place);

  visit(text, {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onObjectProperty: (name) => void (place.key = name),
    onLiteralValue(parsed: unknown, offset, length) {
      // Of two entries with one name, only the last is in the document.
      if (!Object.is(nextValue(), parsed) || typeof parsed !== 'number' || !place.holdsFields) return;
      const [holder, literal] = [place.holder as JsonTable, text.slice(offset, offset + length)];
      if (place.tag === undefined) holder[place.key] = numberOfLiteral(literal);
      else if (needsDigits(place.tag, literal)) holder.value = literal;
    },
  });
  return root[0] as Json;
}
