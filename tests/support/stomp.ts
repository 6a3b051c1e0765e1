import { onTestFinished } from 'vitest';
import { StompClient } from '../conformance/client/stomp.js';

export const STOMP_PLUGINS = { plugins: ['rabbitmq_web_stomp'] };

/** A client that is dropped when the test ends. With `subprotocols` it uses the WebSocket. */
export async function openStomp({ ports }, headers = {}, options = {}) {
  const client = await StompClient.connect(ports[options.subprotocols ? 'web-stomp' : 'stomp'], headers, options);
  onTestFinished(() => void client.drop());
  return client;
}
