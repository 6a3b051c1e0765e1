import { isBase64, type Json, type MessageContent, type MessageEdits, type TypedField } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { type FieldRow, toRows, toTable } from '../index.ts';
import { toProperties } from './known-properties.ts';

export interface MessageForm {
  data: string;
  headers: FieldRow[];
  properties: FieldRow[];
}

export function headerTable(headers: readonly TypedField[]): Record<string, Json> {
  return Object.fromEntries(headers.map(({ name, value }) => [name, value]));
}

export function formOf({ body, headers, properties }: MessageContent): MessageForm {
  return { data: body.data, headers: toRows(headerTable(headers)), properties: toRows(properties) };
}

/** What is untouched is left out, so that it keeps its exact bytes and types. */
export function editsOf(form: MessageForm, original: MessageContent): MessageEdits {
  const { encoding } = original.body;
  const start = formOf(original);
  const isChanged = (field: keyof MessageForm): boolean => JSON.stringify(form[field]) !== JSON.stringify(start[field]);
  if (encoding === 'base64' && !isBase64(form.data)) throw new Error(t('inspector.body.notBase64'));
  return {
    headers: isChanged('headers') ? toTable(form.headers) : undefined,
    properties: isChanged('properties') ? toProperties(form.properties) : undefined,
    body: isChanged('data') ? { encoding, data: form.data } : undefined,
  };
}
