import {
  about,
  challenge,
  consumer,
  everyMessage,
  firstFault,
  hasEntered,
  missing,
  numbered,
  producer,
  queue,
  type Delivery,
  type Missing,
  type Trail,
  type Trial,
} from '../../kit/index.ts';

const WORKERS = ['worker-1', 'worker-2', 'worker-3'];
const JOBS = 12;
const WORK_MS = 600;
/** An even share is 4, and a worker that starts a little earlier may fairly do one more. */
const MOST_EACH = 5;

const appetite = (prefetch: number, autoAck: boolean): number => (autoAck || prefetch === 0 ? JOBS : prefetch);

/** Lists the deliveries in which a video was worked on, and leaves out those of a program that only passed it on. */
function workOn(trial: Trial, video: Trail): Delivery[] {
  const isPassedOn = (copy: Trail): boolean =>
    trial
      .copiesOf(copy)
      .slice(1)
      .some(({ completions }) => completions.length > 0);
  return trial.copiesOf(video).flatMap((copy) => (isPassedOn(copy) ? [] : copy.completions));
}

/** The run cannot make the learner's program start first, so it asks what each consumer's limit would then allow. */
function isLimited(
  video: Trail,
  { state, consumer: id, clientName, queue: from }: Delivery,
  videos: Trail[],
): true | Missing {
  const view = state.consumers.get(id);
  if (!view || view.polling || videos.filter((each) => hasEntered(each, from)).length <= MOST_EACH) return true;
  const have = Math.min(JOBS, appetite(view.prefetch, view.autoAck));
  return have <= MOST_EACH || about(video, 'unlimited', { client: clientName, have });
}

export const lesson = challenge({
  scene: [
    queue('videos'),
    producer('uploads', '', 'videos', { body: 'Video {n}', persistent: true }),
    ...WORKERS.map((name) => consumer(name, 'videos', { workMs: WORK_MS, prefetch: 250 })),
  ],
  async run(trial) {
    const { driver } = trial;
    const hasOwnWorker = trial.hasOutsideConsumer || WORKERS.some((name) => driver.isAside(name));
    const greediestFirst = trial.workers.toSorted(
      (a, b) => appetite(b.prefetch, b.ack === 'auto') - appetite(a.prefetch, a.ack === 'auto'),
    );
    const setRunning = async (running: boolean, workers = greediestFirst): Promise<void> => {
      for (const { name } of workers) await driver.change(name, { workMs: WORK_MS, running });
    };
    const upload = (): Promise<Trail[]> => trial.send('uploads', numbered('Video', JOBS));
    await setRunning(hasOwnWorker);
    const videos = await (hasOwnWorker ? driver.whilePaused(upload) : upload());
    await setRunning(true, greediestFirst.slice(0, 1));
    // Its head start must be its prefetch, and not however long a busy machine takes to connect the others.
    await driver.whilePaused(() => setRunning(true, greediestFirst.slice(1)));
    await trial.settle();
    return { videos, hasOwnWorker };
  },
  prediction: { options: ['4', '12'], answer: '12' },
  invariants: {
    shared({ videos, hasOwnWorker }, trial) {
      const work = videos.flatMap((video) => workOn(trial, video).map((delivery) => ({ video, delivery })));
      const byWorker = [...new Set(work.map(({ delivery }) => delivery.consumer))].map((id) =>
        work.filter(({ delivery }) => delivery.consumer === id),
      );
      const hoarding = byWorker.flatMap(({ [MOST_EACH]: extra, length: have }) =>
        extra ? about(extra.video, 'hoarded', { client: extra.delivery.clientName, have, need: JOBS }) : [],
      );
      const limits = work.map(({ video, delivery }) => isLimited(video, delivery, videos));
      const split = byWorker.map(({ length }) => length).join(', ') || '0';
      return firstFault([
        ...(hasOwnWorker ? limits : hoarding),
        byWorker.length >= WORKERS.length || missing('shares', { split }),
      ]);
    },
    finished: ({ videos }, trial) =>
      everyMessage(videos, (video) => {
        const times = workOn(trial, video).length;
        return times === 1 || (times === 0 ? trial.storyOf(video) : about(video, 'doneAgain', { times }));
      }),
  },
  async repair(driver) {
    for (const name of WORKERS) await driver.change(name, { prefetch: 1 });
  },
});
