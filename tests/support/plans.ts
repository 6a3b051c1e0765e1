import { setTimeout as sleep } from 'node:timers/promises';
import { learner } from '../course/learner.ts';
import { saveProject, terminal, type SavedProject } from './projects.ts';
import type { ServedWarren } from './serve.ts';

/** A person takes this long to go on to the next line of a plan, and this long when told to wait. */
const PACE_MS = { next: 400, wait: 3000 };

/** Enters a step afresh with only this actor set aside, and saves the project that "Use my code" shows for it. */
export async function stepAside(warren: ServedWarren, lesson: string, step: string, actor: string, client: string) {
  const play = learner(warren, lesson);
  for (const name of (await play.move({ type: 'open' })).aside)
    await play.move({ type: 'aside', actor: name, aside: false });
  await play.move({ type: 'go', step });
  await play.move({ type: 'reset' });
  await play.move({ type: 'aside', actor, aside: true });
  return { play, project: await saveProject(warren, play.vhost, { client, actor }) };
}

/** Follows the plan line by line, and waits for the step's goals. */
export async function followPlan(play: ReturnType<typeof learner>, { cwd, files, plan }: SavedProject) {
  const shell = terminal(cwd);
  const presses = [];
  let running;
  for (const instruction of plan.steps) {
    if (instruction.do === 'run') {
      const { run, path } = files.find((file) => file.path === instruction.path);
      if (/receive/i.test(path)) running = await shell.listen(run);
      else await shell.finish(run);
    }
    if (instruction.do === 'press') {
      // A challenge's run lasts until the program has done its part.
      presses.push(play.press(instruction.control, instruction.values));
      await (instruction.control === 'run' ? sleep(PACE_MS.wait) : presses.at(-1));
    }
    if (instruction.do === 'suspend') running.signal('SIGSTOP');
    if (instruction.do === 'stop') await Promise.all([running.signal('SIGINT'), running.ended]);
    await sleep(instruction.do === 'wait' ? PACE_MS.wait : PACE_MS.next);
  }
  await Promise.all(presses);
  await play.passes();
}
