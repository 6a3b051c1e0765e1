import { textOf } from '../../fields/index.ts';
import type { ClientRef } from '../queue/client-refs.ts';
import { asClient } from '../session/client.ts';

/** Returns the name of the built-in producer or consumer whose connection this is, if it is one's. */
export function builtInName(client: ClientRef): string | undefined {
  return textOf(asClient(client).terms.clientProperties.get('warren_actor'));
}
