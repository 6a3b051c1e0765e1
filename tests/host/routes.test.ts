import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROUTES, type RouteSpec, splitRoute } from '#broker/contract';
import { COURSE_ROUTES } from '#tutorials/contract';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

const routes = Object.entries<RouteSpec>({ ...ROUTES, ...COURSE_ROUTES })
  .map(([key, spec]) => ({ key, ...splitRoute(key), ...spec }))
  .filter(({ method }) => method !== 'WS');

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren();
  await warren.api('PUT', '/api/users/viewer', { password: 'viewer', tags: 'management' });
});
afterAll(() => warren.stop());

/** Every name in the path is one that does not exist, but for the default vhost where `vhost` says so. */
async function call(method: string, path: string, { user = 'guest', vhost = 'absent', body = '' } = {}) {
  const url = `${warren.httpUrl}/api${path.replace(':vhost', vhost).replace(/:\w+/g, 'absent')}`;
  const headers = { authorization: `Basic ${btoa(`${user}:${user}`)}` };
  const response = await fetch(url, { method, headers, body: body || undefined });
  return { status: response.status, allow: response.headers.get('allow'), text: await response.text() };
}

test('every route of the table is served', async () => {
  const unknown = await call('GET', '/warren/absent');
  for (const { key, method, path } of routes) {
    // The management API lists a path's methods. Warren's other routes have their own words for what is missing.
    const { status, allow } = await call('OPTIONS', path);
    if (status === 405) expect(allow, key).toContain(method);
    else expect(await call(method, path), key).not.toEqual(unknown);
  }
});

test('a route with a role refuses a user without it, before it looks at the body', async () => {
  for (const { key, method, path, body } of routes.filter(({ role }) => role))
    expect(await call(method, path, { user: 'viewer', body: body && '{' }), key).toMatchObject({ status: 401 });
});

test('a route with a body refuses one that is not JSON, or not an object', async () => {
  for (const { key, method, path } of routes.filter(({ body }) => body)) {
    for (const body of ['{', '7'])
      expect(await call(method, path, { vhost: '%2F', body }), key).toMatchObject({ status: 400 });
  }
});
