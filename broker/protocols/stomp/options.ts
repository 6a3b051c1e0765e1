import type { PluginKeys } from '../../transport/index.ts';

/** This is RabbitMQ's default. */
const MAX_FRAME_BYTES = 4 * 2 ** 20;

export interface Options {
  defaultUser: string;
  defaultPassword: string;
  defaultVhost: string;
  topicExchange: string;
  /** A client that begins with another frame than CONNECT is logged in as the default user. */
  implicitConnect: boolean;
  hidesServer: boolean;
  nackRequeues: boolean;
  maxFrameBytes: number;
}

export const readOptions = (keys: PluginKeys): Options => ({
  defaultUser: keys.text('stomp.default_user') ?? 'guest',
  defaultPassword: keys.text('stomp.default_pass') ?? 'guest',
  defaultVhost: keys.text('stomp.default_vhost') ?? '/',
  topicExchange: keys.text('stomp.default_topic_exchange') ?? 'amq.topic',
  implicitConnect: keys.flag('stomp.implicit_connect') ?? false,
  hidesServer: keys.flag('stomp.hide_server_info') ?? false,
  nackRequeues: keys.flag('stomp.default_nack_requeue') ?? true,
  maxFrameBytes: keys.integer('stomp.max_frame_size', 1, 2 ** 30) ?? MAX_FRAME_BYTES,
});
