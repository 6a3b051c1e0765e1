import type { Finding, FindingCode } from '#broker/contract';

/** Something on the canvas, or a message, that a finding links to. */
export type FindingTarget = { kind: 'queue' | 'exchange' | 'client'; id: string } | { kind: 'message'; id: number };

const RANK = { error: 0, loss: 0, note: 1 };

/** Errors and losses call for attention until they are muted. A note never does. */
export function isAlert(finding: Finding): boolean {
  return finding.kind !== 'note' && !finding.muted;
}

export function concerns(finding: Finding, kind: 'queue' | 'exchange' | 'client', id: string): boolean {
  return (kind === 'client' ? finding.client?.id : finding[kind]) === id;
}

/** Findings go newest first by when each began, so that rows keep their places while their counts rise. */
export function inOrder(findings: Iterable<Finding>): Finding[] {
  return [...findings].sort((a, b) => RANK[a.kind] - RANK[b.kind] || b.firstAt - a.firstAt);
}

const TAUGHT_IN: Record<string, FindingCode[]> = {
  'hello-world': ['no-queue-for-key', 'missing-queue', 'missing-exchange', 'default-exchange', 'closed-after-consume'],
  'work-queues': ['hoarding', 'prefetch-too-late', 'prefetch-with-auto-ack', 'global-prefetch', 'unlimited-prefetch'],
  'publish-subscribe': ['shared-queue', 'auto-deleted', 'owner-left', 'exclusive-queue', 'exclusive-mismatch'],
  routing: ['unroutable', 'bindings-add-up', 'key-ignored', 'exchange-mismatch', 'unknown-exchange-type'],
  topics: ['wildcard-in-word', 'wildcard-on-direct'],
  connecting: [
    'login-refused',
    'unknown-user',
    'guest-from-elsewhere',
    'unknown-vhost',
    'permission-denied',
    'tls-to-plain-port',
    'plain-to-tls-port',
    'amqp-to-http-port',
    'http-to-amqp-port',
    'tls-handshake',
    'amqp-1-0',
    'unknown-protocol',
  ],
  'web-stomp': ['stomp-destination', 'stomp-durable-auto-delete'],
  amqp10: ['bad-address', 'released', 'no-credit', 'never-settles'],
  'mqtt-sensor': ['mqtt-dot-in-topic', 'mqtt-missed', 'mqtt-retained-wildcard'],
  acknowledgements: [
    'double-ack',
    'ack-with-auto-ack',
    'ack-on-wrong-channel',
    'ack-timeout',
    'never-acks',
    'stopped-acking',
    'unacked-gets',
    'rejected-for-good',
    'auto-ack-crash',
  ],
  durability: ['queue-mismatch', 'lost-in-restart', 'transient-messages', 'transient-queue', 'transient-exchange'],
  confirms: ['publish-after-close', 'uncommitted', 'refused-unconfirmed', 'transaction-with-confirms'],
  duplicates: ['exclusive-consumer'],
  backlog: ['overflow', 'publisher-blocked'],
  availability: ['missed-heartbeats'],
  headers: ['ignored-header'],
  'request-reply': ['direct-reply-to'],
  'dead-letters': [
    'requeue-loop',
    'retry-loop',
    'delivery-limit',
    'dead-letter-no-exchange',
    'dead-letter-unroutable',
    'dead-letter-cycle',
    'missing-dead-letter-exchange',
  ],
  delays: [
    'expired-behind-head',
    'invalid-expiration',
    'text-for-number',
    'plugin-exchange',
    'delay-ignored',
    'expires-before-ttl',
  ],
  priorities: ['priority-ignored', 'priority-capped'],
  formats: ['java-serialised'],
};

export function lessonFor({ code }: Finding): string | undefined {
  return Object.keys(TAUGHT_IN).find((lesson) => TAUGHT_IN[lesson]?.includes(code));
}

/** A mistake that has nothing on the canvas links to the page where it can be put right. */
export function pageFor({ code, vhost }: Finding): ['connect' | 'manage', ...string[]] | undefined {
  if (code === 'unknown-user' || code === 'login-refused' || code === 'permission-denied') return ['manage', 'users'];
  return vhost === null && code !== 'storage-damage' ? ['connect'] : undefined;
}
