const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*/gs;
const LONG_INTEGER = /^-?\d{16,}$/;
/** With each digit written out, V8 skips through a text instead of trying every place. */
const MAY_HAVE_ONE = new RegExp(String.raw`\d`.repeat(16));
const START = /^\s*[-\d"{[tfn]/;

function quotedIfUnsafe(token: string): string {
  return LONG_INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

/** It gives nothing for text that is not JSON. An integer that a float would round is kept as a string of its digits. */
export function readJson(source: string): unknown {
  const text = source.startsWith('\ufeff') ? source.slice(1) : source;
  if (!START.test(text)) return undefined;
  try {
    return JSON.parse(MAY_HAVE_ONE.test(text) ? text.replace(STRING_OR_NUMBER, quotedIfUnsafe) : text);
  } catch {
    // Text that is not JSON stands for itself.
    return undefined;
  }
}
