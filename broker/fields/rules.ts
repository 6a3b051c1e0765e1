/**
 * Why the broker refuses something. The coach has words for every one of these, which the compiler checks in
 * `insight/coach/refusals.ts`, so a new kind of refusal starts here.
 */
export type Rule =
  // Connecting.
  | 'mechanism'
  | 'login'
  | 'no-login'
  | 'tune'
  | 'vhost-down'
  | 'permission'
  | 'topic-permission'
  | 'pattern'
  | 'connection-limit'
  | 'channel-limit'
  // Declaring and deleting.
  | 'not-found'
  | 'inequivalent'
  | 'invalid-argument'
  | 'argument-of-other-type'
  | 'invalid-property'
  | 'exchange-type'
  | 'consistent-hash'
  | 'local-random'
  | 'default-exchange'
  | 'reserved-name'
  | 'exclusive-queue'
  | 'no-last-queue'
  | 'conditional-delete'
  | 'queue-limit'
  | 'configured-limit'
  | 'disabled-type'
  // Publishing.
  | 'internal-exchange'
  | 'expiration'
  | 'extra-keys'
  | 'user-id'
  | 'message-size'
  | 'reply-to'
  | 'channel-mode'
  | 'transaction-size'
  | 'tx-refused'
  | 'unfinished-messages'
  // Consuming.
  | 'exclusive-consumer'
  | 'consumer-tag'
  | 'consumer-timeout'
  | 'unknown-tag'
  | 'stream-prefetch'
  | 'unsupported-by-type'
  // The protocol itself.
  | 'immediate'
  | 'not-implemented'
  | 'channel-not-open'
  | 'channel-reopened'
  | 'unexpected-method'
  | 'unexpected-frame'
  | 'frame-size'
  | 'malformed-frame'
  | 'stomp'
  | 'internal'
  // AMQP 1.0.
  | 'address'
  | 'link-protocol'
  // MQTT.
  | 'mqtt-packet'
  | 'mqtt-limit'
  | 'mqtt-qos'
  | 'mqtt-client-id'
  | 'client-id-taken'
  | 'retained-limit'
  // The stream protocol.
  | 'no-stream'
  | 'stream-exists'
  | 'stream-declaration'
  | 'stream-reference'
  | 'stream-publisher'
  | 'stream-subscription'
  | 'stream-login'
  | 'stream-frame'
  // No AMQP client can provoke these: a frame cannot hold such a name, and the rest come by HTTP or from the broker.
  | 'name-length'
  | 'request';

/** A refusal under the rule `stomp` has one of these as its `argument`. */
export type StompMistake =
  | 'unknown-destination'
  | 'slash'
  | 'temp-queue'
  | 'frame'
  | 'message-id'
  | 'ack'
  | 'late-ack'
  | 'duplicate-id'
  | 'refused'
  | 'content-length'
  | 'too-large'
  | 'malformed';
