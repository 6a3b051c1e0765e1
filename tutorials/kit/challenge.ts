import { NO_FAULTS } from '#broker/contract';
import type { Actor, Missing } from '../contract/index.ts';
import type { Driver } from '../runner/driver.ts';
import type { Check } from '../runner/seen.ts';
import { missing } from './checks.ts';
import type { Lesson, Step } from './lesson.ts';
import { sceneOf, type Part } from './parts.ts';
import { hasOutsideClient, Trial, TrialError } from './trial.ts';

interface Challenge<Run> extends Pick<Lesson, 'provokes'>, Required<Pick<Step, 'prediction' | 'repair'>> {
  /** This is the broken system. */
  scene: readonly Part[];
  /** Sends the traffic and tries to break the invariants. It starts on empty queues, and returns what it sent. */
  run: (trial: Trial) => Promise<Run>;
  /** Each is a goal of the step `repair`, judged once at the run's end. They speak of messages, never of settings. */
  invariants: Record<string, (run: Run, trial: Trial) => true | Missing>;
}

/** Puts back the settings that stand for the job itself, which no repair can change, and starts the actor. */
function withJobOf(original: Actor | undefined, actor: Actor, mayBeReplaced: boolean): Actor {
  if (original?.kind === 'producer' && actor.kind === 'producer')
    return { ...actor, running: true, ratePerSecond: 0, workMs: 0 };
  if (original?.kind !== 'consumer' || actor.kind !== 'consumer') return actor;
  const { workMs, failureRate, failOn, parsesJson, outputQueue } = original;
  // A consumer that the learner has stopped, with a program of their own connected, has made way for that.
  return { ...actor, running: actor.running || !mayBeReplaced, workMs, failureRate, failOn, parsesJson, outputQueue };
}

function ofRun(judge: (results: Record<string, true | Missing>) => true | Missing): Check {
  return ({ trial }) => (trial && 'results' in trial ? judge(trial.results) : (trial?.lacks ?? missing('notRun')));
}

const holds = (results: Record<string, true | Missing>): boolean =>
  Object.values(results).every((result) => result === true);

/** Makes two steps: see an invariant broken, then repair the system so that the same run cannot break any. */
export function challenge<Run>(definition: Challenge<Run>): Lesson {
  const { scene, invariants, prediction, repair, provokes } = definition;
  const goals = Object.keys(invariants);

  async function run(driver: Driver): Promise<void> {
    const { actors } = sceneOf(scene);
    const originals = new Map(actors.map((actor) => [actor.name, actor]));
    try {
      driver.report({ lacks: missing('running') });
      await driver.fault(NO_FAULTS);
      await driver.catchUp();
      await driver.startEmpty((actor) => withJobOf(originals.get(actor.name), actor, hasOutsideClient(driver.seen)));
      driver.report({ lacks: missing('running') });
      const trial = new Trial(
        driver,
        actors.filter((actor) => actor.kind === 'consumer'),
      );
      const sent = await definition.run(trial);
      const results = Object.entries(invariants).map(([id, rule]) => [id, rule(sent, trial)] as const);
      driver.report({ results: Object.fromEntries(results) });
    } catch (error) {
      driver.report({ lacks: error instanceof TrialError ? error.reason : missing('notRun') });
      if (!(error instanceof TrialError)) throw error;
    }
  }

  const symptom = ofRun((results) => !holds(results) || missing('noSymptom'));
  const isBroken: Check = ({ trial }) => !(trial && 'results' in trial && holds(trial.results)) || missing('noSymptom');
  return {
    chapter: 'challenges',
    minutes: 8,
    provokes,
    steps: [
      { id: 'symptom', scene, prediction, controls: { run }, goals: { symptom }, requires: { symptom: isBroken } },
      {
        id: 'repair',
        scene,
        carriesOn: true,
        controls: { run },
        goals: Object.fromEntries(goals.map((id) => [id, ofRun((results) => results[id] ?? missing('notRun'))])),
        judged: 'eachRun',
        repair,
      },
    ],
  };
}
