import { setTimeout as sleep } from 'node:timers/promises';
import { learner } from '../course/learner.ts';
import { saveProject, terminal, type SavedProject } from './projects.ts';
import type { ServedWarren } from './serve.ts';

/** A person takes this long to go on to the next line of a plan, when told to wait, and to see that a program is blocked. */
const PACE_MS = { next: 400, wait: 3000, blocked: 30_000 };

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
export async function followPlan(
  warren: ServedWarren,
  play: ReturnType<typeof learner>,
  { cwd, files, plan }: SavedProject,
) {
  const shell = terminal(cwd);
  const pending = [];
  let running;
  for (const instruction of plan.steps) {
    if (instruction.do === 'run') {
      const { run, path } = files.find((file) => file.path === instruction.path);
      if (/receive/i.test(path)) running = await shell.listen(run);
      else {
        // Under a memory alarm a sender cannot end until a later press.
        pending.push(shell.finish(run));
        await Promise.race([pending.at(-1), sleep(PACE_MS.blocked, undefined, { ref: false })]);
      }
    }
    if (instruction.do === 'press') {
      // A challenge's run lasts until the program has done its part.
      pending.push(play.press(instruction.control, instruction.values));
      await (instruction.control === 'run' ? sleep(PACE_MS.wait) : pending.at(-1));
    }
    for (const type of instruction.do === 'reconnect' ? ['stop', 'start'] : [])
      await warren.api('POST', `/api/warren/actors/${play.vhost}/commands`, {
        actor: instruction.actor,
        command: { type },
      });
    if (instruction.do === 'suspend') running.signal('SIGSTOP');
    if (instruction.do === 'stop') await Promise.all([running.signal('SIGINT'), running.ended]);
    await sleep(instruction.do === 'wait' ? PACE_MS.wait : PACE_MS.next);
  }
  await Promise.all(pending);
  await play.passes();
}
