import {
  eachTested,
  finishedByProgram,
  hasEntered,
  missing,
  producer,
  sentByProgram,
  storyOf,
  writingStep,
} from '../../kit/index.ts';

export const write = writingStep({
  scene: [producer('sender', '', 'hello', { body: 'Hello from sender' })],
  test: (driver) => driver.send('sender'),
  goals: {
    sent(seen) {
      const sent = sentByProgram(seen);
      const last = sent.at(-1);
      return (
        sent.some((each) => hasEntered(each, 'hello')) || (last ? storyOf(last, seen) : missing('programSentNothing'))
      );
    },
    received: eachTested(1, finishedByProgram),
  },
});
