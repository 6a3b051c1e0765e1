import { challenge, consumer, counted, drained, producer, queue, shares } from '../../kit/index.ts';

const WORKERS = ['worker-1', 'worker-2', 'worker-3'];
const JOBS = 12;

export const lesson = challenge({
  scene: [
    queue('videos'),
    producer('uploads', '', 'videos', { body: 'Video {n}', persistent: true }),
    ...WORKERS.map((name) => consumer(name, 'videos', { workMs: 600, prefetch: 250 })),
  ],
  async traffic(stage) {
    for (const name of WORKERS) await stage.stop(name);
    await stage.send('uploads', { count: JOBS });
    await stage.start(...WORKERS);
  },
  prediction: { options: ['4', '12'], answer: '12' },
  symptom: counted('videos', 'delivered', JOBS),
  cured: {
    shared: shares('videos', JOBS, (split) => split.length >= WORKERS.length),
    finished: drained('videos', JOBS),
  },
  async repair(stage) {
    for (const name of WORKERS) await stage.change(name, { prefetch: 1 });
  },
});
