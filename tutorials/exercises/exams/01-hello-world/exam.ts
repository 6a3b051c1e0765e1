import type { Exam } from '../../judge/trial.ts';
import type { Subject } from '../../judge/subject.ts';
import { unexpected } from '../../kit/messages.ts';
import { badExit } from '../../kit/unfinished.ts';

const GREETING = 'Hello World!';

export const exam: Exam = {
  lesson: 'hello-world',
  async judge(trial) {
    const [subject] = trial.subjects('text', [GREETING]) as [Subject];
    trial.rules = {
      identify: ({ body }) => (body.trim() === GREETING ? subject : undefined),
      publishing(publish) {
        if (!publish.subject && publish.queues.includes('hello')) trial.fail(unexpected(publish));
        return 'accept';
      },
    };
    const run = trial.start();
    await trial.until(() => run.state === 'over');

    if (trial.vhost.browse('hello').length > 0) return badExit(run);
    const facts = { to: 'hello' };
    if (subject.steps.length === 0) return { code: 'not-published', subject, facts };
    const hadArrived = subject.steps.some(({ kind, place }) => kind === 'published' && place === 'hello');
    return { code: hadArrived ? 'vanished' : 'misrouted', subject, facts };
  },
};
