import { type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';

/** Why a text cannot be read as JSON. It quotes nothing, since the text may hold passwords. */
export type JsonFault = { code: 'empty' | 'cut-off' | 'too-deep' } | { code: 'mistake'; line: number };

/** For a text that `parseJson` has refused. */
export function jsonFaultOf(text: string): JsonFault {
  const content = text.replace(/(?<![ \t\r\n])[ \t\r\n]+$/, '');
  if (content === '') return { code: 'empty' };
  let first: JsonFault | undefined;
  function onError(code: ParseErrorCode, offset: number, length: number, line: number): void {
    if (first) return;
    const isOpen = /^\s*[[{]/.test(content) && printParseErrorCode(code) !== 'EndOfFileExpected';
    const isUnfinished = isOpen && offset + length >= content.length && !/^[\]}]$/.test(content.slice(offset));
    first = isUnfinished ? { code: 'cut-off' } : { code: 'mistake', line: line + 1 };
  }
  try {
    visit(content, { onError }, { disallowComments: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  // With no mistake, the reader ran out of stack, or only the limit on nesting is left.
  return first ?? { code: 'too-deep' };
}

const REASONS = { empty: 'there is no text', 'cut-off': 'the text is cut off', 'too-deep': 'it is nested too deeply' };

/** What follows "is" or "are" in a refusal. */
export function describeJsonFault(fault: JsonFault): string {
  return fault.code === 'mistake' ? `not JSON on line ${fault.line}` : `not JSON: ${REASONS[fault.code]}`;
}
