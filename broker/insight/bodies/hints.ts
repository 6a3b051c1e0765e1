import { type Properties, textOf } from '../../fields/index.ts';

/** What a message says of its body. */
export interface Hints {
  contentType?: string;
  contentEncoding?: string;
  type?: string;
  /** It has only the headers that are text. */
  headers: ReadonlyMap<string, string>;
}

export function hintsOf({ contentType, contentEncoding, type, headers: fields }: Properties): Hints {
  const headers = new Map<string, string>();
  for (const [name, field] of fields ?? []) {
    const text = textOf(field);
    if (text !== undefined) headers.set(name, text);
  }
  return {
    contentType: contentType?.toString(),
    contentEncoding: contentEncoding?.toString(),
    type: type?.toString(),
    headers,
  };
}
