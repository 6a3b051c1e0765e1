import { isDeepStrictEqual } from 'node:util';
import type { Actor } from '../contract/index.ts';

/** The settings that a live connection cannot take on. */
function fixedAtConnect(actor: Actor): unknown[] {
  const shared = [actor.kind, actor.tls, actor.heartbeatSeconds, actor.running, actor.speaks];
  return actor.kind === 'producer'
    ? [...shared, actor.confirms, actor.calls, actor.replyQueue]
    : [...shared, actor.queue, actor.subscribe, actor.ack, actor.prefetch, actor.arguments];
}

export function needsNewConnection(old: Actor, next: Actor): boolean {
  return !isDeepStrictEqual(fixedAtConnect(old), fixedAtConnect(next));
}
