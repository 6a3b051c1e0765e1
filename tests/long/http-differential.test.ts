import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Peer } from '../../bench/peers.ts';
import { QUICK_STATISTICS } from '../interop/remote-support.ts';
import { ask, type Difference, differencesOf } from './http/compare.ts';
import { KNOWN } from './http/known.ts';
import { CHANGES, READINGS, type Request, SETUP } from './http/requests.ts';
import { runTraffic } from './http/traffic.ts';

/** RabbitMQ's figures come late, so a reading is repeated until they have. */
const PATIENCE = { timeout: 60_000, interval: 500 };

let peers: Peer[] = [];
const reasonsUsed = new Set<string>();

beforeAll(async () => {
  const options = { config: QUICK_STATISTICS, plugins: ['rabbitmq_consistent_hash_exchange'] };
  peers = await Promise.all([Peer.start('RabbitMQ 4', options), Peer.start('Warren')]);
}, 180_000);
afterAll(() => Promise.all(peers.map((peer) => peer.stop())));

function isKnown(difference: Difference): boolean {
  const known = KNOWN.find(({ covers }) => covers(difference));
  if (known) reasonsUsed.add(known.reason);
  return known !== undefined;
}

/** Sends each request to both brokers, and gives the differences that have no listed reason. */
async function unexplained(requests: Request[]): Promise<Difference[]> {
  const differences: Difference[] = [];
  for (const [line, body, login] of requests) {
    const [method, path] = line.split(' ');
    const [rabbitmq, warren] = await Promise.all(peers.map((peer) => ask(peer, method, path, body, login)));
    const request = [line, JSON.stringify(body), login && `as ${login}`].filter(Boolean).join(' ');
    differences.push(...differencesOf(request, rabbitmq, warren));
  }
  return differences.filter((difference) => !isKnown(difference));
}

// Each test goes on from where the one before it left both brokers.
test('both take the same declarations', async () => {
  expect(await unexplained(SETUP)).toEqual([]);
});

test('every answer has the same fields while the brokers are idle', async () => {
  await expect.poll(() => unexplained(READINGS), PATIENCE).toEqual([]);
});

test('and the same figures after traffic through classic and quorum queues and a stream', async () => {
  const connections = await Promise.all(peers.map(runTraffic));
  onTestFinished(async () => void (await Promise.all(connections.map((connection) => connection.close()))));
  await expect.poll(() => unexplained(READINGS), PATIENCE).toEqual([]);
  const clients = ['', '/channels'].map((below): Request => [`GET connections/CONNECTION${below}`]);
  const channels = [1, 2, 3].map((number): Request => [`GET channels/CONNECTION%20(${number})`]);
  await expect.poll(() => unexplained([...clients, ...channels]), PATIENCE).toEqual([]);
});

test('changes and mistakes get the same statuses and errors', async () => {
  expect(await unexplained(CHANGES)).toEqual([]);
});

test('every listed difference is still one', () => {
  expect(KNOWN.map(({ reason }) => reason).filter((reason) => !reasonsUsed.has(reason))).toEqual([]);
});
