import type { Endpoints } from '../../core/index.ts';
import { MOST_PARTITIONS } from '../../core/session/streams/index.ts';
import type { PluginKeys } from '../../transport/index.ts';

const MIB = 2 ** 20;
/** This is the limit on a frame when neither side sets one. */
export const LARGEST_FRAME_BYTES = 128 * MIB;

export interface Options {
  /** 0 leaves the limit to the client. */
  frameMax: number;
  /** This is the limit on a frame until the connection is open. */
  initialFrameMax: number;
  heartbeatSeconds: number;
  maxConnections: number;
  maxPartitions: number;
  maxUncompressedBytes: number;
  /** A connection with so many unconfirmed messages is not read from, until fewer than `resumeBelow` are left. */
  maxUnconfirmed: number;
  resumeBelow: number;
  /** Clients connect to this address for each stream. */
  advertised(endpoints: Endpoints): { host: string; port: number };
}

/** Reads RabbitMQ's `stream.*` keys, which have RabbitMQ's defaults. */
export function readOptions(keys: PluginKeys): Options {
  const plain = { host: keys.text('stream.advertised_host'), port: keys.integer('stream.advertised_port', 1, 65_535) };
  const secure = {
    host: keys.text('stream.advertised_tls_host'),
    port: keys.integer('stream.advertised_tls_port', 1, 65_535),
  };
  const maxUnconfirmed = keys.integer('stream.initial_credits', 1) ?? 50_000;
  return {
    frameMax: keys.integer('stream.frame_max', 0, LARGEST_FRAME_BYTES) ?? MIB,
    initialFrameMax: keys.integer('stream.initial_frame_max', 1024, MIB) ?? 8192,
    heartbeatSeconds: keys.integer('stream.heartbeat', 0, 65_535) ?? 60,
    maxConnections: keys.integer('stream.max_connections', 0, Infinity) ?? Infinity,
    maxPartitions: keys.integer('stream.max_super_stream_partitions', 1, Infinity) ?? MOST_PARTITIONS,
    maxUncompressedBytes: keys.integer('stream.max_uncompressed_sub_entry_batch_size', 1) ?? 64 * MIB,
    maxUnconfirmed,
    resumeBelow: Math.max(1, maxUnconfirmed - (keys.integer('stream.credits_required_for_unblocking', 0) ?? 12_500)),
    // RabbitMQ falls back on the machine's name, which a client often cannot reach. This address it has just reached.
    advertised: ({ host, port, tls }) => ({
      host: (tls && secure.host) || plain.host || host.replace(/^::ffff:/, ''),
      port: (tls ? secure.port : plain.port) ?? port,
    }),
  };
}
