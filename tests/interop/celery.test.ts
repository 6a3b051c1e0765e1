import { expect, test } from 'vitest';
import { launch, runToEnd, scratchWarren } from '../support/scratch.ts';

// Debian's own interpreter, since the first on PATH may lack its packages.
const PYTHON = '/usr/bin/python3';

test('a Celery worker runs tasks, retries one and answers a ping, and the coach has no complaint', async () => {
  const warren = await scratchWarren();
  const env = { BROKER_URL: warren.amqpUrl(), PYTHONDONTWRITEBYTECODE: '1' };
  const options = { cwd: import.meta.dirname, env };
  const worker = launch(PYTHON, '-m celery -A celery_tasks worker -c 2 -n one@test -l info'.split(' '), options);
  await expect.poll(() => worker.output, { timeout: 45_000 }).toContain('one@test ready');

  expect(await runToEnd(PYTHON, ['celery_tasks.py'], options)).toEqual({
    code: 0,
    output: "380\nsecond try\n[{'one@test': {'ok': 'pong'}}]\n",
  });
  worker.child.kill('SIGTERM');
  expect(await worker.ended).toBe(0);

  expect(await warren.api('GET', '/api/queues/%2F/celery')).toMatchObject({ messages: 0 });
  const { messages } = await warren.api('GET', '/api/warren/messages/%2F?queue=celery&limit=1');
  const flow = await warren.api('GET', `/api/warren/flows/%2F/${messages[0].id}`);
  expect(flow.messages.map(({ link }) => link)).toEqual([null, 'celery', 'reply', 'reply']);
  const findings = await warren.api('GET', '/api/warren/findings');
  expect(findings.filter(({ kind }) => kind !== 'note')).toEqual([]);
});
