import type { Driver } from '../runner/driver.ts';
import type { Lesson, Step } from './lesson.ts';
import type { Part } from './parts.ts';
import type { Check } from '../runner/seen.ts';

interface Challenge extends Pick<Lesson, 'provokes'>, Required<Pick<Step, 'prediction' | 'repair'>> {
  /** The broken system. */
  scene: readonly Part[];
  /** Fresh traffic. It starts on empty queues, and all that was seen before it is forgotten. */
  traffic: (driver: Driver) => Promise<unknown>;
  /** What the traffic does to the broken system. */
  symptom: Check;
  /** What it does to a sound one. They name outcomes only, so that any right repair passes. */
  cured: Record<string, Check>;
}

/** Two steps: see the symptom and name its cause, then repair the system on the canvas. */
export function challenge({ scene, traffic, symptom, cured, prediction, repair, provokes }: Challenge): Lesson {
  const run = async (driver: Driver): Promise<void> => {
    await driver.startEmpty();
    await traffic(driver);
  };
  return {
    chapter: 'challenges',
    minutes: 8,
    provokes,
    steps: [
      { id: 'symptom', scene, prediction, controls: { run }, goals: { symptom } },
      { id: 'repair', scene, carriesOn: true, controls: { run }, goals: cured, judged: 'together', repair },
    ],
  };
}
