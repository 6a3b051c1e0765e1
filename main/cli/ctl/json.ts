import { parseValue } from '../../../broker/fields/json/index.ts';
import { CliError, EXIT } from '../cli-error.ts';

export function jsonOperand(text: string, example: string): unknown {
  try {
    return parseValue(text);
  } catch {
    throw new CliError(`'${text}' is not JSON, such as '${example}'. Check the shell's quotes.`, EXIT.data);
  }
}
