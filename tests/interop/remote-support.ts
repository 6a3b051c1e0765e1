import { applyEvents, socketProtocols, stateOf, type FeedEvent, type VhostState } from '#broker/contract';
import { once } from 'node:events';
import { strFromU8, unzipSync } from 'fflate';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import type { Peer } from '../../bench/peers.ts';
import type { ServedWarren } from '../support/serve.ts';

export const REMOTE = '/api/warren/remote';
/** So that RabbitMQ's figures come in half a second rather than five. */
export const QUICK_STATISTICS = 'collect_statistics_interval = 500';

export const managementUrl = ({ ports }: Peer) => `http://127.0.0.1:${ports.httpPort}`;

export async function rabbitApi(peer: Peer, method: string, path: string, body?: unknown, login = 'guest:guest') {
  const headers = { authorization: `Basic ${btoa(login)}`, 'content-type': 'application/json' };
  const response = await fetch(`${managementUrl(peer)}/api/${path}`, { method, headers, body: JSON.stringify(body) });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
  return text ? JSON.parse(text) : undefined;
}

/** Follows the remote feed as the studio does. */
export async function followRemote(warren: ServedWarren, vhost: string) {
  const { token } = await warren.api('POST', '/api/warren/session', { username: 'guest', password: 'guest' });
  const socket = new WebSocket(
    `${warren.httpUrl.replace('http', 'ws')}${REMOTE}/feed/${encodeURIComponent(vhost)}`,
    socketProtocols(token),
  );
  const feed = { state: undefined as VhostState | undefined, events: [] as FeedEvent[], unavailable: undefined };
  socket.on('message', (data) => {
    const message = JSON.parse(String(data));
    if (message.type === 'snapshot') feed.state = stateOf(message.snapshot);
    else if (message.type === 'unavailable') feed.unavailable = message.reason;
    else {
      feed.events.push(...message.events);
      feed.state = applyEvents(feed.state as VhostState, message.events);
    }
  });
  await once(socket, 'open');
  socket.on('error', () => socket.terminate());
  onTestFinished(() => socket.terminate());
  return feed;
}

/** The files of "Take it to RabbitMQ", by default with every change that it offers, and the login in its README. */
export async function takeAway(warren: ServedWarren, vhost: string, chosen?: string[]) {
  const path = `/api/warren/takeaway/${encodeURIComponent(vhost)}`;
  const changes = chosen ?? (await warren.api('GET', path)).map(({ code }) => code);
  const zip = unzipSync(new Uint8Array(await (await warren.request('POST', path, { changes })).arrayBuffer()));
  const files = Object.fromEntries(Object.entries(zip).map(([name, bytes]) => [name, strFromU8(bytes)]));
  const [, username, password] = /amqp:\/\/(.+?):(.+?)@/.exec(files['README.md']) ?? [];
  return { files, username, password };
}
