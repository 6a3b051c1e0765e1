import { longField, textField } from '../../fields/index.ts';
import type { Message } from './message.ts';

/** These are written on each incoming message. `overwrite` replaces what the publisher wrote. */
export interface Interceptors {
  timestamp?: { overwrite: boolean };
  routingNode?: { overwrite: boolean };
}

export function intercepted(message: Message, { timestamp, routingNode }: Interceptors, nodeName: string): Message {
  const { envelope: properties, properties: sent } = message;
  const headers = new Map(properties.headers);
  if (timestamp) {
    const now = Date.now();
    if (timestamp.overwrite || !sent.headers?.has('timestamp_in_ms')) headers.set('timestamp_in_ms', longField(now));
    if (timestamp.overwrite || sent.timestamp === undefined) properties.timestamp = Math.floor(now / 1000);
  }
  if (routingNode && (routingNode.overwrite || !sent.headers?.has('x-routed-by'))) {
    headers.set('x-routed-by', textField(nodeName));
  }
  return message.rewritten({ ...properties, headers });
}
