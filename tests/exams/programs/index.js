import amqp10 from './amqp10.js';
import publishers from './publishers.js';
import repeats from './repeats.js';
import retries from './retries.js';
import rpc from './rpc.js';
import subscribers from './subscribers.js';
import workers from './workers.js';

const listed = (byExam) =>
  Object.entries(byExam).flatMap(([exam, byCode]) =>
    Object.entries(byCode).flatMap(([code, byName]) =>
      Object.entries(byName).map(([name, run]) => ({ exam, code, name, run, isAmqp10: byExam === amqp10 })),
    ),
  );

/** Programs as people write them, right and wrong, each with the code of the verdict that it must get. */
export const PROGRAMS = [publishers, workers, subscribers, repeats, retries, rpc, amqp10].flatMap(listed);
