// Control characters can drive a terminal, and the marks that set the direction of text can disguise a line.
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
const SHORT_FORMS: Record<string, string> = { '\t': '\\t', '\n': '\\n', '\r': '\\r' };

export function printable(text: string): string {
  return text.replace(UNSAFE, (char) => SHORT_FORMS[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The escapes are JSON's own, so the line parses to the same value. */
export function printableJson(value: unknown): string {
  return printable(JSON.stringify(value));
}
