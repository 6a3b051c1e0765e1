import { arch, availableParallelism } from 'node:os';
import type { LessonSummary } from '#tutorials/contract';
import { Peer } from './peers.ts';

const warren = await Peer.start('Warren');
const api = `http://127.0.0.1:${warren.ports.httpPort}/api/warren/lessons`;
const headers = { authorization: `Basic ${btoa('guest:guest')}` };

async function timeMove(lesson: string, type: 'open' | 'reset'): Promise<number> {
  const startedAt = performance.now();
  const response = await fetch(`${api}/${lesson}/play`, { method: 'POST', headers, body: JSON.stringify({ type }) });
  const answer = await response.text();
  if (!response.ok) throw new Error(`${type} of ${lesson} failed: ${answer}`);
  return performance.now() - startedAt;
}

function spread(times: number[]): Record<string, number> {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  return { 'median ms': sorted[sorted.length >> 1] ?? 0, 'slowest ms': sorted.at(-1) ?? 0 };
}

try {
  const lessons = (await (await fetch(api, { headers })).json()) as LessonSummary[];
  const opens: number[] = [];
  const resets: number[] = [];
  for (const { id } of lessons) {
    opens.push(await timeMove(id, 'open'));
    resets.push(await timeMove(id, 'reset'));
  }
  console.log(`${availableParallelism()} cores (${arch()}), Node ${process.versions.node}`);
  console.table({
    'First lesson, which starts the actors': spread(opens.slice(0, 1)),
    'Open any other': spread(opens.slice(1)),
    Reset: spread(resets),
  });
} finally {
  await warren.stop();
}
