import {
  about,
  challenge,
  consumer,
  deadLetterTo,
  everyMessage,
  firstFault,
  missing,
  noShortcut,
  numbered,
  placesOf,
  producer,
  queue,
  TrialError,
  workedOnce,
  type Trail,
  type Trial,
} from '../../kit/index.ts';

const CORRUPT = 'corrupt';
const PHOTOS = numbered('Photo', 5).with(1, `Photo 2 (${CORRUPT})`);
/** Support cannot be expected to look sooner than this. */
const KEPT_MS = 3_600_000;

interface Upload {
  good: Trail[];
  corrupt: Trail[];
}

/** Lists the queues that hold a photo now, and says of each whether the resizer works from it. */
function restingPlaces(
  trial: Trial,
  photo: Trail,
  { good }: Upload,
): { name: string; isInTheWay: boolean; lifeMs: number }[] {
  const worked = good.flatMap((each) => trial.resultsOf(each, 'thumbnails').map(({ cause }) => cause?.delivery.queue));
  return trial
    .copiesOf(photo)
    .flatMap((copy) => placesOf(copy, trial.seen))
    .map(({ queue: { name, messageTtlMs, arguments: table } }) => ({
      name,
      isInTheWay: name === 'photos' || worked.includes(name),
      lifeMs: Math.min(messageTtlMs ?? Infinity, Number(table['x-expires']) || Infinity),
    }));
}

export const lesson = challenge<Upload>({
  scene: [
    queue('photos'),
    queue('thumbnails'),
    producer('uploads', '', 'photos', { body: 'Photo {n}', persistent: true }),
    consumer('resizer', 'photos', { workMs: 400, failOn: CORRUPT, outputQueue: 'thumbnails' }),
  ],
  async run(trial) {
    const photos = await trial.send('uploads', PHOTOS);
    const corrupt = photos.filter(({ body }) => body.includes(CORRUPT));
    if (corrupt.length === 0) throw new TrialError(missing('noCorruptPhoto'));
    await trial.settle();
    return { corrupt, good: photos.filter((photo) => !corrupt.includes(photo)) };
  },
  prediction: { options: ['1', '4', '5'], answer: '1' },
  invariants: {
    flowing: (upload, trial) =>
      firstFault([
        ...upload.corrupt.flatMap((photo) => [
          !restingPlaces(trial, photo, upload).some(({ isInTheWay }) => isInTheWay) || trial.storyOf(photo),
          noShortcut(trial, photo, 'thumbnails'),
          trial.resultsOf(photo, 'thumbnails').length === 0 || about(photo, 'unwantedResult', { queue: 'thumbnails' }),
        ]),
        ...upload.good.map((photo) => workedOnce(trial, photo, 'thumbnails')),
      ]),
    kept: (upload, trial) =>
      everyMessage(upload.corrupt, (photo) => {
        const places = restingPlaces(trial, photo, upload).filter(
          ({ name, isInTheWay }) => !isInTheWay && name !== 'thumbnails',
        );
        if (places.some(({ lifeMs }) => lifeMs >= KEPT_MS)) return true;
        return places[0] ? about(photo, 'willExpire', { queue: places[0].name }) : trial.storyOf(photo);
      }),
  },
  async repair(driver) {
    await driver.add(queue('failed'), queue('photos', deadLetterTo('failed')));
    await driver.change('resizer', { onFailure: 'reject' });
  },
  provokes: ['requeue-loop'],
});
