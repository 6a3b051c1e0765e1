// "Use my code", for every actor of every step, in every client. Use `-t 'amqplib hello-world'` to run a part.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sceneOf } from '../../tutorials/kit/parts.ts';
import { LESSON_PLUGINS } from '../course/plugins.ts';
import { entries } from '../../tutorials/runner/library.ts';
import { followPlan, stepAside } from '../support/plans.ts';
import { AMQP10_CLIENTS, CLIENTS, installOnce } from '../support/projects.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

let warren: ServedWarren;
beforeAll(async () => void (warren = await serveWarren({ plugins: LESSON_PLUGINS })));
afterAll(() => warren?.stop());

// The program for a challenge's repair is the broken one, for the learner to mend. A step with an editor offers no plan.
const PARTS = entries.flatMap(({ id, lesson }) =>
  lesson.steps
    .filter(({ repair, program }) => !repair && !program)
    .flatMap((step) =>
      sceneOf(step.scene).actors.map((actor) => ({ lesson: id, step: step.id, actor, staged: step.staged })),
    ),
);

describe.for([...CLIENTS, ...AMQP10_CLIENTS])('%s', (client) => {
  for (const { lesson, step, actor, staged } of PARTS) {
    // Another protocol's programs are the same for every client.
    if (actor.speaks && client !== 'amqplib') continue;
    test(
      `${lesson} ${step}: the plan for ${actor.name} meets the goals, or says why not`,
      { timeout: 180_000 },
      async () => {
        const { play, project } = await stepAside(warren, lesson, step, actor.name, client);
        await installOnce(project);
        if (project.plan.caveat === 'crash') expect(actor).toMatchObject({ onFailure: 'crash' });
        else if (project.plan.caveat === 'timed') expect(actor).toMatchObject({ kind: 'producer' });
        else if (project.plan.caveat === 'staged') expect(actor.speaks ? [actor.name] : staged).toContain(actor.name);
        else await followPlan(warren, play, project);
      },
    );
  }
});
