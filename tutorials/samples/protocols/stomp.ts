import { urlHost } from '#broker/contract';
import { stompSubscriptions } from '../../contract/index.ts';
import { indenter, list, quote } from '../source.ts';
import type { SpokenCalls } from './spoken-calls.ts';

const indent = indenter(2);

function literal(headers: Record<string, string>): string {
  const pairs = Object.entries(headers).map(
    ([name, value]) => `${name.includes('-') ? quote(name) : name}: ${quote(value)}`,
  );
  return `{ ${pairs.join(', ')} }`;
}

export const STOMP: SpokenCalls = {
  install: 'npm install @stomp/stompjs ws',
  imports: [
    'import { Client } from "@stomp/stompjs";',
    'import { WebSocket } from "ws";',
    '',
    '// A browser has its own WebSocket, and needs only the first import.',
    'globalThis.WebSocket ??= WebSocket;',
  ],
  connect: (_, { host, ports, username, password, vhost }) => [
    'const client = new Client({',
    indent(
      `brokerURL: ${quote(`ws://${urlHost(host)}:${ports?.['web-stomp'] ?? 15_674}/ws`)},`,
      `connectHeaders: ${literal({ login: username, passcode: password, host: vhost })},`,
      'onStompError: (frame) => console.error(frame.body),',
    ),
    '});',
    'client.activate();',
    'await new Promise((resolve) => (client.onConnect = resolve));',
  ],
  publish: ({ persistent, bodyEncoding }, destination, body) =>
    `client.publish({ ${list([
      `destination: ${destination}`,
      `${bodyEncoding === 'base64' ? 'binaryBody' : 'body'}: ${body}`,
      persistent && 'headers: { persistent: "true" }',
    ])} });`,
  subscribe: (consumer) =>
    stompSubscriptions(consumer).map(({ destination, headers }) => [
      `client.subscribe(${quote(destination)}, (message) => {`,
      indent('console.log(message.headers.destination, message.body);', headers.ack !== undefined && 'message.ack();'),
      Object.keys(headers).length > 0 ? `}, ${literal(headers)});` : '});',
    ]),
  close: 'await client.deactivate();',
};
