import { type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';

/** Why a text cannot be read as JSON. It quotes nothing, since the text may hold passwords. */
export type JsonFault = { code: 'empty' | 'cut-off' | 'too-deep' } | { code: 'mistake'; line: number };

/** Stops the reader at the first mistake. */
class Mistake extends Error {
  readonly fault: JsonFault;

  constructor(fault: JsonFault) {
    super(fault.code);
    this.fault = fault;
  }
}

/** For a text that `parseJson` has refused. */
export function jsonFaultOf(text: string): JsonFault {
  const content = text.replace(/(?<![ \t\r\n])[ \t\r\n]+$/, '');
  if (content === '') return { code: 'empty' };
  function onError(code: ParseErrorCode, offset: number, length: number, line: number): never {
    const isOpen = /^\s*[[{]/.test(content) && printParseErrorCode(code) !== 'EndOfFileExpected';
    const isUnfinished = isOpen && offset + length >= content.length && !/^[\]}]$/.test(content.slice(offset));
    throw new Mistake(isUnfinished ? { code: 'cut-off' } : { code: 'mistake', line: line + 1 });
  }
  try {
    visit(content, { onError }, { disallowComments: true });
  } catch (error) {
    if (error instanceof Mistake) return error.fault;
    if (!(error instanceof RangeError)) throw error;
  }
  // The reader ran out of stack, or the syntax is right and only the limit on nesting is left.
  return { code: 'too-deep' };
}

/** What follows "is" or "are" in a refusal. */
export function describeJsonFault(fault: JsonFault): string {
  if (fault.code === 'mistake') return `not JSON on line ${fault.line}`;
  const reasons = {
    empty: 'there is no text',
    'cut-off': 'the text is cut off',
    'too-deep': 'it is nested too deeply',
  };
  return `not JSON: ${reasons[fault.code]}`;
}
