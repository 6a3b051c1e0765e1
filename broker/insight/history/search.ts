import { isUtf8 } from 'node:buffer';
import { KEPT_BODY_BYTES, type MessageQuery } from '../../contract/index.ts';
import { propertiesToJson } from '../../core/index.ts';
import { rabbitLiteral, tableLiteral, valueText } from '../../fields/json/index.ts';
import { EMPTY_TABLE, type Field, tableToJson } from '../../fields/index.ts';
import { keyTest } from './sampler.ts';
import type { MessageRecord } from './record.ts';

const JSON_ESCAPES = /(?:\\(?:u[\da-fA-F]{4}|["\\/bfnrt]))+/g;
const HEX_BYTES = /^(?:[\da-f]{2} ?){2,}$/;

/** Python, PHP and .NET write 北京 as `\u5317\u4eac` unless they are told otherwise. */
function unescaped(text: string): string {
  return text.replace(JSON_ESCAPES, (escapes) => JSON.parse(`"${escapes}"`) as string);
}

function holdsBytes({ type, value }: Field, bytes: Buffer): boolean {
  if (type === 'A' || type === 'F') return [...value.values()].some((inner) => holdsBytes(inner, bytes));
  return Buffer.isBuffer(value) && value.includes(bytes);
}

/** Tests for text in any of the ways in which a message is shown. Bytes that are not text are also found by their hex. */
function textTest(text: string): (record: MessageRecord) => boolean {
  const bytes = HEX_BYTES.test(text) ? Buffer.from(text.replaceAll(' ', ''), 'hex') : undefined;
  const has = (part: string): boolean =>
    part.toLowerCase().includes(text) || (part.includes('\\') && unescaped(part).toLowerCase().includes(text));
  return ({ summary, message: { body, properties } }) => {
    const { headers = EMPTY_TABLE, ...others } = properties;
    if (has(summary.routingKey) || has(summary.clientName ?? '') || has(body.toString())) return true;
    if (Object.values(propertiesToJson(others)).some((value) => has(valueText(value)))) return true;
    if (bytes && body.includes(bytes) && !isUtf8(body)) return true;
    if (headers.size === 0) return false;
    const table = tableToJson(headers);
    return (
      has(tableLiteral(table)) ||
      has(rabbitLiteral({ '!': 'table', value: table })) ||
      (bytes !== undefined && holdsBytes({ type: 'F', value: headers }, bytes))
    );
  };
}

export interface Found {
  records: MessageRecord[];
  /** How many others might have the text in the part of their body that was not kept. */
  partlySearched: number;
}

export function search(records: MessageRecord[], { text = '', key, exchange, queue, fate }: MessageQuery): Found {
  const fitsKey = key === undefined ? undefined : keyTest(key);
  const passed = ({ routes }: MessageRecord, name: string): boolean =>
    routes.some(({ hops }) => hops.some((hop) => hop.exchange === name));
  const fits = (record: MessageRecord): boolean => {
    const copies = [...record.copies].filter((copy) => queue === undefined || copy.queue === queue);
    return (
      (queue === undefined || copies.length > 0) &&
      (fate === undefined ||
        copies.some((copy) => copy.fate === fate || copy.death === fate) ||
        (queue === undefined && record.fate === fate)) &&
      (exchange === undefined || passed(record, exchange)) &&
      (!fitsKey || fitsKey(record.summary.routingKey))
    );
  };
  const candidates = records.filter(fits).reverse();
  const wanted = text.trim().toLowerCase();
  const found = wanted === '' ? candidates : candidates.filter(textTest(wanted));
  const cutIn = (some: MessageRecord[]): number => some.filter(({ summary }) => summary.size > KEPT_BODY_BYTES).length;
  return { records: found, partlySearched: cutIn(candidates) - cutIn(found) };
}
