import { challenge, consumer, counted, drained, producer, queue, shares } from '../../kit/index.ts';

const WORKERS = ['worker-1', 'worker-2', 'worker-3'];
const JOBS = 12;

export const lesson = challenge({
  scene: [
    queue('videos'),
    producer('uploads', '', 'videos', { body: 'Video {n}', persistent: true }),
    ...WORKERS.map((name) => consumer(name, 'videos', { workMs: 600, prefetch: 250 })),
  ],
  async traffic(driver) {
    for (const name of WORKERS) await driver.stop(name);
    await driver.send('uploads', { count: JOBS });
    await driver.start(...WORKERS);
  },
  prediction: { options: ['4', '12'], answer: '12' },
  symptom: counted('videos', 'delivered', JOBS),
  cured: {
    shared: shares('videos', JOBS, (split) => split.length >= WORKERS.length),
    finished: drained('videos', JOBS),
  },
  async repair(driver) {
    for (const name of WORKERS) await driver.change(name, { prefetch: 1 });
  },
});
