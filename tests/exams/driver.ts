import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';

export const PROGRAM_FILE = fileURLToPath(new URL('programs/main.js', import.meta.url));

/** These verdicts come only when patience has run out, so their programs get little. */
const STALLS = [
  'never-connected',
  'never-exited',
  'not-taken',
  'not-acked',
  'missed',
  'missed-by-copy',
  'retry-lost',
  'no-timeout',
  'no-result',
  'unanswered',
  'taken-for-repeat',
];
export const patienceFor = (code: string) => (STALLS.includes(code) ? 3 : 20);

/** Drives an attempt over the HTTP API as the studio's editor does, with a thread for each run. Returns its last state. */
export async function takeExam(api, { exam, name, code }, language = 'en') {
  let attempt = await api('POST', `/api/warren/exams/${exam}/attempts`, {
    language,
    patienceSeconds: patienceFor(code),
  });
  const path = `/api/warren/attempts/${attempt.id}`;
  const threads = new Map<number, Worker>();
  const reports: Promise<unknown>[] = [];
  for (; ; attempt = await api('GET', `${path}?after=${attempt.revision}`)) {
    for (const [number, thread] of threads)
      if (!attempt.runs.some((run) => run.number === number)) await thread.terminate();
    if (attempt.verdict) return Promise.all(reports).then(() => attempt);
    for (const { number, amqpUrl } of attempt.runs.filter((run) => !threads.has(run.number))) {
      const thread = new Worker(PROGRAM_FILE, { argv: [exam, name], env: { AMQP_URL: amqpUrl }, execArgv: [] });
      threads.set(number, thread);
      const ended = once(thread, 'exit').catch(() => [1]);
      reports.push(ended.then(([exit]) => api('PUT', `${path}/runs/${number}/end`, { exit })));
    }
  }
}
