import { connect } from 'amqplib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchWarren } from '../support/scratch.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { takeExam } from './driver.ts';
import { EXAMS } from './projects.ts';

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren();
  for (const name of ['ada', 'lin'])
    await warren.api('PUT', `/api/users/${name}`, { password: name, tags: 'management' });
});
afterAll(() => warren?.stop());

const as = (name: string) => async (method: string, path: string, body?: unknown) => {
  const headers = { authorization: `Basic ${btoa(`${name}:${name}`)}` };
  const response = await fetch(warren.httpUrl + path, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.status === 204 ? undefined : response.json();
};
const [ada, lin] = [as('ada'), as('lin')];
const names = async (api, resource: string) => (await api('GET', `/api/${resource}`)).map(({ name }) => name);
const POLLS = { exam: 'safe-worker', name: 'polls', code: 'passed' };

test('a user who is no administrator passes, and can look into that vhost alone until their next attempt', async () => {
  const first = await takeExam(ada, POLLS);
  expect(first.verdict.passed).toBe(true);
  expect(await names(ada, 'vhosts')).toEqual([first.vhost]);
  expect(await names(ada, `queues/${first.vhost}`)).toEqual(['results', 'tasks']);
  expect(await names(lin, 'vhosts')).toEqual([]);
  await expect(lin('GET', `/api/warren/attempts/${first.id}`)).rejects.toThrow('404');
  await expect(lin('DELETE', `/api/warren/attempts/${first.id}`)).rejects.toThrow('404');

  const second = await ada('POST', '/api/warren/exams/topics/attempts', {});
  await expect.poll(() => names(ada, 'vhosts')).toEqual([second.vhost]);
  await ada('DELETE', `/api/warren/attempts/${second.id}`);
  expect(await names(ada, 'vhosts')).toEqual([]);
});

test("a run's login works in its vhost alone, is in no list, and ends with the attempt", async () => {
  const { id, runs } = await warren.api('POST', '/api/warren/exams/topics/attempts', {});
  const [{ amqpUrl }] = runs;
  const { username, password } = new URL(amqpUrl);
  await (await connect(amqpUrl)).close();
  await expect(connect(new URL('/%2F', amqpUrl).href)).rejects.toThrow();
  const headers = { authorization: `Basic ${btoa(`${username}:${password}`)}` };
  expect((await fetch(`${warren.httpUrl}/api/overview`, { headers })).status).toBe(401);
  expect(await names(warren.api.bind(warren), 'users')).toEqual(['ada', 'guest', 'lin']);
  await warren.api('DELETE', `/api/warren/attempts/${id}`);
  await expect(connect(amqpUrl)).rejects.toThrow('403');
});

test('an exam whose vhost is deleted is interrupted, not blamed on the program', async () => {
  const { id, vhost } = await lin('POST', '/api/warren/exams/routing/attempts', {});
  await warren.api('DELETE', `/api/vhosts/${vhost}`);
  await expect.poll(async () => (await lin('GET', `/api/warren/attempts/${id}`)).verdict?.code).toBe('interrupted');
});

test('one user can have only so many exams under way', async () => {
  const begin = () => lin('POST', '/api/warren/exams/hello-world/attempts', {});
  const attempts = await Promise.all(Array.from({ length: 32 }, begin));
  await expect(begin()).rejects.toThrow('409');
  await Promise.all(attempts.map(({ id }) => lin('DELETE', `/api/warren/attempts/${id}`)));
});

test("a killed host's exams leave no vhost behind", async () => {
  const own = await scratchWarren();
  const { vhost } = await own.api('POST', '/api/warren/exams/topics/attempts', {});
  // This is answered once the definitions are on disk.
  await own.api('PUT', `/api/queues/${vhost}/mine`, { durable: true });
  await own.restart('SIGKILL');
  expect(await names(own.api.bind(own), 'vhosts')).toEqual(['/']);
});

test.for(['en', 'zh-CN'])('every starter has a gap that its solution fills, in %s', async (language) => {
  for (const exam of EXAMS) {
    for (const client of ['amqplib', 'pika', 'java', 'spring', 'java-amqp10', 'python-amqp10']) {
      const [starter, solution] = await Promise.all(
        ['starter', 'solution'].map(async (variant) => {
          const path = `/api/warren/exams/${exam}/project?client=${client}&variant=${variant}&language=${language}`;
          return JSON.stringify((await warren.api('GET', path)).files);
        }),
      );
      expect(starter).toContain('TODO: ');
      expect(solution).not.toMatch(/TODO|END|\{\{/);
      expect(solution.length).toBeGreaterThan(starter.length);
    }
  }
});
