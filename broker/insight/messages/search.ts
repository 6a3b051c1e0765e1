import type { MessageQuery } from '../../contract/index.ts';
import { tableToJson } from '../../protocol/index.ts';
import { keyTest } from '../sampler.ts';
import type { MessageRecord } from './record.ts';

function mentions({ summary, message }: MessageRecord, text: string): boolean {
  const has = (part: string): boolean => part.toLowerCase().includes(text);
  const { headers, ...others } = message.properties;
  return (
    has(summary.routingKey) ||
    has(summary.clientName ?? '') ||
    has(message.body.toString()) ||
    Object.values(others).some((value) => has(String(value))) ||
    (headers !== undefined && has(JSON.stringify(tableToJson(headers))))
  );
}

/** The records that fit every part of a query but its paging, newest first. */
export function search(records: MessageRecord[], { text, key, exchange, queue, fate }: MessageQuery): MessageRecord[] {
  const fitsKey = key === undefined ? undefined : keyTest(key);
  const passed = ({ routes }: MessageRecord, name: string): boolean =>
    routes.some(({ hops }) => hops.some((hop) => hop.exchange === name));
  const fits = (record: MessageRecord): boolean => {
    const copies = [...record.copies].filter((copy) => queue === undefined || copy.queue === queue);
    return (
      (queue === undefined || copies.length > 0) &&
      (fate === undefined ||
        copies.some((copy) => copy.fate === fate) ||
        (queue === undefined && record.fate === fate)) &&
      (exchange === undefined || passed(record, exchange)) &&
      (!fitsKey || fitsKey(record.summary.routingKey)) &&
      (!text || mentions(record, text.toLowerCase()))
    );
  };
  return records.filter(fits).reverse();
}
