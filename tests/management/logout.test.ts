import { once } from 'node:events';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { socketProtocols } from '#broker/contract';
import { sharedWarren } from './support.ts';

const { warren, api, newUser } = sharedWarren();

const logIn = async (username = 'guest', password = 'guest') =>
  (await api('POST', 'warren/session', { username, password })).token;
const request = (token, path, method = 'GET') =>
  fetch(`${warren().httpUrl}/api/${path}`, { method, headers: { authorization: `Bearer ${token}` } });
const statusWith = async (token) => (await request(token, 'whoami')).status;

async function openWith(token) {
  const socket = new WebSocket(`${warren().httpUrl}/api/warren/feed/%2F`, socketProtocols(token));
  await once(socket, 'message');
  const trace = await request(token, 'warren/trace/%2F?key=%23');
  return { socket, ended: Promise.all([once(socket, 'close').then(([code]) => code), trace.text()]) };
}

test('logging out ends that token alone, with its feed and its trace, and for good', async () => {
  const [token, other] = await Promise.all([logIn(), logIn()]);
  const [mine, others] = [await openWith(token), await openWith(other)];
  others.ended.catch(() => undefined);
  expect((await request(token, 'warren/session', 'DELETE')).status).toBe(204);
  expect(await mine.ended).toEqual([1008, '']);
  expect([await statusWith(token), await statusWith(`${token}.`), await statusWith(other)]).toEqual([401, 401, 200]);
  expect(others.socket.readyState).toBe(WebSocket.OPEN);
  await warren().restart('SIGKILL');
  expect([await statusWith(token), await statusWith(other)]).toEqual([401, 200]);
});

test.each([
  ['a new password', (name) => api('PUT', `users/${name}`, { password: 'new', tags: 'management' })],
  [
    'losing the tag',
    async (name) => api('PUT', `users/${name}`, { ...(await api('GET', `users/${name}`)), tags: 'impersonator' }),
  ],
  ['deleting the user', (name) => api('DELETE', `users/${name}`)],
])('%s ends an idle feed and trace', async (_what, change) => {
  const [name, password] = (await newUser('management', '%2F')).split(':');
  const { ended } = await openWith(await logIn(name, password));
  await change(name);
  expect(await ended).toEqual([1008, '']);
});

test("an attached RabbitMQ's feed ends with the administrator tag", async () => {
  await api('PUT', 'warren/remote', { url: warren().httpUrl, username: 'guest', password: 'guest' });
  const [name, password] = (await newUser('administrator')).split(':');
  const socket = new WebSocket(
    `${warren().httpUrl}/api/warren/remote/feed/%2F`,
    socketProtocols(await logIn(name, password)),
  );
  expect(JSON.parse((await once(socket, 'message'))[0]).type).toBe('snapshot');
  const closed = once(socket, 'close');
  await api('PUT', `users/${name}`, { ...(await api('GET', `users/${name}`)), tags: 'monitoring' });
  expect((await closed).map(String)).toEqual(['1008', 'Not administrator user']);
});
