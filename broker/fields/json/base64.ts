/** As strict as RabbitMQ: white space may stand anywhere, and the padding must be there. */
export function isBase64(text: string): boolean {
  const packed = text.replace(/[ \t\r\n]+/g, '');
  return packed.length % 4 === 0 && !/[^A-Za-z0-9+/]/.test(packed.replace(/==?$/, ''));
}

export function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** Gives undefined for bytes that are not UTF-8. A byte order mark stays, since it is among a message's bytes. */
export function utf8Text(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Some editors start a file with a byte order mark, which is no part of its text. */
export function fileText(bytes: Uint8Array): string | undefined {
  return utf8Text(bytes)?.replace(/^\uFEFF/, '');
}
