/** As strict as RabbitMQ: white space may stand anywhere, and the padding must be there. */
export function isBase64(text: string): boolean {
  const packed = text.replace(/[ \t\r\n]+/g, '');
  return packed.length % 4 === 0 && !/[^A-Za-z0-9+/]/.test(packed.replace(/==?$/, ''));
}

export function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}
