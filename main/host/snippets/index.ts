import { amqpUrl, type Endpoint, type Snippet } from '#broker/contract';
import { AMQP10_WRITERS } from './amqp10.ts';
import { amqplibSnippet } from './amqplib.ts';
import { cSnippet } from './c.ts';
import { goSnippet } from './go.ts';
import { javaSnippet } from './java.ts';
import { mosquittoSnippet, mqttBrowserSnippet, mqttJsSnippet, pahoSnippet } from './mqtt.ts';
import { pikaSnippet } from './pika.ts';
import { springSnippet } from './spring.ts';
import { browserSnippet, stompjsSnippet, stompPySnippet } from './stomp.ts';
import { streamJavaSnippet, streamNodeSnippet, streamPythonSnippet } from './stream.ts';
import type { Target } from './target.ts';

const WRITERS = [amqplibSnippet, pikaSnippet, javaSnippet, springSnippet, goSnippet, cSnippet];

const PLUGIN_WRITERS: Partial<Record<string, ((target: Target) => Snippet)[]>> = {
  rabbitmq_mqtt: [mqttJsSnippet, pahoSnippet, mosquittoSnippet],
  rabbitmq_web_mqtt: [mqttBrowserSnippet, mqttJsSnippet],
  rabbitmq_stomp: [stompPySnippet],
  rabbitmq_web_stomp: [browserSnippet, stompjsSnippet],
  rabbitmq_stream: [streamNodeSnippet, streamPythonSnippet, streamJavaSnippet],
};

export const pluginSnippets = (plugin: string, target: Target): Snippet[] =>
  PLUGIN_WRITERS[plugin]?.map((write) => write(target)) ?? [];

/** Writes, for each client, a whole program that sends one message and receives it. */
export function snippetsFor(endpoint: Endpoint, tls: Target['tls'], isAmqp10: boolean): Snippet[] {
  const url = amqpUrl(endpoint, { tls: tls !== undefined });
  return (isAmqp10 ? AMQP10_WRITERS : WRITERS).map((write) =>
    write({ endpoint, url, port: endpoint.ports[tls ? 'amqps' : 'amqp'], tls }),
  );
}
