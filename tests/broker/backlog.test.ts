import { test } from 'vitest';
import { holdBacklog } from '../support/backlog.ts';

test('a million waiting messages keep the process under 170 MiB', async ({ skip }) => {
  skip(process.platform !== 'linux', "a process's peak memory is read from /proc");
  await holdBacklog(1_000_000, 170);
});
