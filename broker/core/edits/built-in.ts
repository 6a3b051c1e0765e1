import { textOf } from '../../fields/index.ts';
import type { ConnectionView } from '../session/views.ts';

/** The name of the built-in producer or consumer whose connection this is, if it is one's. */
export function builtInName({ terms }: ConnectionView): string | undefined {
  return textOf(terms.clientProperties.get('warren_actor'));
}
