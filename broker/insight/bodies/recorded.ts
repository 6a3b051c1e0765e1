import { type BodyVerdict, parseFieldFilter } from '../../contract/index.ts';
import { mapInSlices, type Message } from '../../core/index.ts';
import type { Bodies } from './bodies.ts';
import { fieldTest } from './field-match.ts';
import { decodedText } from './packed.ts';

/** Says of each of a recording's messages whether its decoded body has the text, or fits it as a field filter. */
export function searchBodies<Recorded extends { size: number }>(
  bodies: Bodies,
  text: string,
  recorded: Recorded[],
  restore: (one: Recorded) => Message,
): Promise<BodyVerdict[]> {
  const field = parseFieldFilter(text);
  const fits = field && fieldTest(field);
  const wanted = text.toLowerCase();
  return mapInSlices(recorded, (one) => {
    const decoded = bodies.ofMessage(restore(one), one.size);
    if (decodedText(decoded)?.toLowerCase().includes(wanted) || fits?.(decoded.value)) return 'yes';
    return decoded.problem ? 'partly-searched' : 'no';
  });
}
