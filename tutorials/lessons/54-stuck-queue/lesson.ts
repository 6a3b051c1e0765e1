import { all, challenge, consumer, counted, deadLetterTo, empty, producer, queue, when } from '../../kit/index.ts';

const GOOD = 4;
const CORRUPT = 'corrupt';

/** The bad photo is waiting in some queue where it holds nothing up. */
const setAside = when((seen) =>
  [...seen.state.queues.values()].some(
    ({ name, messages }) =>
      !['photos', 'thumbnails'].includes(name) &&
      messages.some(({ id }) => seen.summary(id)?.preview?.includes(CORRUPT)),
  ),
);

export const lesson = challenge({
  scene: [
    queue('photos'),
    queue('thumbnails'),
    producer('uploads', '', 'photos', { body: 'Photo {n}', persistent: true }),
    consumer('resizer', 'photos', { workMs: 400, failOn: CORRUPT, outputQueue: 'thumbnails' }),
  ],
  async traffic(driver) {
    await driver.change('resizer', { failOn: CORRUPT });
    await driver.send('uploads');
    await driver.send('uploads', { body: `Photo {n} (${CORRUPT})` });
    await driver.send('uploads', { count: GOOD - 1 });
  },
  prediction: { options: ['1', '4', '5'], answer: '1' },
  symptom: counted('photos', 'delivered', 5),
  cured: { flowing: all(counted('thumbnails', 'enqueued', GOOD), empty('photos')), kept: setAside },
  async repair(driver) {
    await driver.add(queue('failed'), queue('photos', deadLetterTo('failed')));
    await driver.change('resizer', { onFailure: 'reject' });
  },
  provokes: ['requeue-loop'],
});
