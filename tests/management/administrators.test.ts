import { expect, test } from 'vitest';
import { sharedWarren } from './support.ts';

const { warren, http, api } = sharedWarren();
const ADMIN = { password: 'guest', tags: 'administrator' };

test.each([
  ['PUT', 'users/guest', { password: 'guest', tags: 'monitoring' }, "lose the 'administrator' tag"],
  ['PUT', 'users/guest', { tags: 'administrator' }, 'have no password that works'],
  ['PUT', 'users/guest', { tags: 'administrator', password_hash: 'abcd' }, 'have no password that works'],
  ['DELETE', 'users/guest', undefined, 'be deleted'],
  ['POST', 'users/bulk-delete', { users: ['bystander', 'guest'] }, 'be deleted'],
  ['POST', 'definitions', { users: [{ name: 'guest', password: 'guest' }] }, "lose the 'administrator' tag"],
  [
    'POST',
    'warren/definitions?preview=true',
    { users: [{ name: 'guest', tags: 'administrator' }] },
    'have no password',
  ],
])('the last administrator stays after %s %s %j', async (method, path, body, loss) => {
  // An administrator with no password is no way back in.
  await api('PUT', 'users/bystander', { tags: 'administrator', password_hash: '' });
  const before = await api('GET', 'users');
  expect(await http(method, path, body)).toMatchObject({
    status: 400,
    body: { reason: expect.stringContaining(`'guest' would ${loss}`) },
  });
  expect(await api('GET', 'users')).toEqual(before);
});

test('guest can go once there is another administrator, and one import can hand over', async () => {
  await api('PUT', 'users/boss', ADMIN);
  await api('DELETE', 'users/guest');
  const users = [
    { name: 'boss', password: 'guest' },
    { name: 'guest', ...ADMIN },
  ];
  expect(await api('POST', 'warren/definitions', { users }, 'boss:guest')).toMatchObject({ endsOwnLogin: true });
  expect(await api('GET', 'whoami')).toMatchObject({ tags: ['administrator'] });
});

test('ctl, which needs no user, may delete guest before it adds an administrator', async () => {
  await warren().api('DELETE', '/api/users/guest');
  await warren().api('PUT', '/api/users/guest', ADMIN);
  expect(await api('GET', 'whoami')).toMatchObject({ tags: ['administrator'] });
});
