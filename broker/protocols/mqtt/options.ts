import type { Broker, RetainedLimits } from '../../core/index.ts';
import type { PluginKeys } from '../../transport/index.ts';
import type { TopicSpace } from '../crossing/mqtt.ts';
import { LARGEST_VARINT, LAST_PACKET_ID } from './codec/index.ts';

const DAY_SECONDS = 86_400;
const MIB = 2 ** 20;
/** A QoS 0 queue drops its oldest messages past this size, so that a client which has stopped reading fills no disk. */
const MAILBOX_BYTES = 256 * MIB;
const STORES = ['dets', 'ets', 'noop'].map((name) => `rabbit_mqtt_retained_msg_store_${name}`);

/** The plugin's configuration. */
export interface Options extends TopicSpace {
  vhost: string;
  allowAnonymous: boolean;
  disconnectOnUnauthorized: boolean;
  maxSessionExpirySeconds: number;
  prefetch: number;
  durableQueueType: 'classic' | 'quorum';
  topicAliasMaximum: number;
  maxConnectBytes: number;
  maxPacketBytes: number;
  maxConnections: number;
  /** These are the keys of a policy. */
  mailbox: Record<string, number>;
  /** Without them, nothing is retained. */
  retained: RetainedLimits | undefined;
}

/** It does what `replaceAll` does for one character, but sooner. */
function swap(text: string, from: string, to: string): string {
  let swapped = '';
  let start = 0;
  for (let at = text.indexOf(from); at >= 0; at = text.indexOf(from, (start = at + 1)))
    swapped += text.slice(start, at) + to;
  return swapped + text.slice(start);
}

/** Sparkplug's topics start with a version such as `spBv1.0`, whose dot must not part two words. */
function topicMapping(isSparkplug: boolean): Pick<TopicSpace, 'keyOf' | 'topicOf'> {
  return {
    keyOf(topic) {
      const spared = isSparkplug ? topic.replace(/^(sp[AB]v\d+)\.(?=\d+\/)/, '$1___') : topic;
      return swap(swap(spared, '/', '.'), '+', '*');
    },
    topicOf(key) {
      // A key from another protocol may hold U+0000, at which an MQTT client must hang up.
      const topic = swap(swap(swap(key, '.', '/'), '*', '+'), '\0', '\ufffd');
      return isSparkplug ? topic.replace(/^(sp[AB]v\d+)___(?=\d+\/)/, '$1.') : topic;
    },
  };
}

export function readOptions({ settings }: Broker, keys: PluginKeys): Options {
  const softLimit = keys.integer('mqtt.mailbox_soft_limit', 0);
  const retained = {
    messages: keys.integer('mqtt.retained_message_store.max_messages', 0, Infinity) ?? 100_000,
    bytes: keys.integer('mqtt.retained_message_store.max_size_bytes', 0, Infinity) ?? 64 * MIB,
  };
  const packetBytes = (key: string): number | undefined => keys.integer(key, 1, LARGEST_VARINT);
  return {
    ...topicMapping(keys.flag('mqtt.sparkplug') ?? false),
    exchange: keys.text('mqtt.exchange') ?? 'amq.topic',
    vhost: keys.text('mqtt.vhost') ?? '/',
    allowAnonymous: keys.flag('mqtt.allow_anonymous') ?? true,
    disconnectOnUnauthorized: keys.flag('mqtt.disconnect_on_unauthorized') ?? true,
    maxSessionExpirySeconds: keys.integer('mqtt.max_session_expiry_interval_seconds', 0, Infinity) ?? DAY_SECONDS,
    // One packet identifier is always left free, for a retained message.
    prefetch:
      Math.min(keys.integer('mqtt.prefetch', 0, LAST_PACKET_ID) ?? 10, LAST_PACKET_ID - 1) || LAST_PACKET_ID - 1,
    durableQueueType: keys.oneOf('mqtt.durable_queue_type', ['classic', 'quorum']) ?? 'classic',
    topicAliasMaximum: keys.integer('mqtt.topic_alias_maximum', 0, 65_535) ?? 16,
    maxConnectBytes: packetBytes('mqtt.max_packet_size_unauthenticated') ?? 65_536,
    maxPacketBytes: Math.min(
      packetBytes('mqtt.max_packet_size_authenticated') ?? LARGEST_VARINT,
      settings.maxMessageSize,
    ),
    maxConnections: keys.integer('mqtt.max_connections', 0, Infinity) ?? Infinity,
    mailbox: softLimit === 0 ? {} : { 'max-length-bytes': MAILBOX_BYTES, 'max-length': softLimit ?? 10_000_000 },
    retained: keys.oneOf('mqtt.retained_message_store', STORES)?.endsWith('noop') ? undefined : retained,
  };
}
