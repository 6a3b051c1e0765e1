import {
  about,
  eachTested,
  finishedByProgram,
  missing,
  producer,
  queue,
  storyOf,
  writingStep,
  type Missing,
  type Seen,
  type Trail,
} from '../../kit/index.ts';

const CALLERS = ['alice', 'bob'];

function isAnswered(request: Trail, seen: Seen): true | Missing {
  const [reply] = request.effects;
  if (!reply) return request.deliveries.length > 0 ? about(request, 'noReply') : storyOf(request, seen);
  const { route, state } = reply.published;
  const isAtCaller = route.queues.some((name) => state.queues.get(name)?.owner === request.sender?.id);
  return isAtCaller || about(reply, 'replyAstray');
}

export const write = writingStep({
  scene: [
    queue('rpc'),
    ...CALLERS.map((name) =>
      producer(name, '', 'rpc', { body: `Hello from ${name}`, calls: 'series', timeoutMs: 3000 }),
    ),
  ],
  async test(driver) {
    await Promise.all(CALLERS.map((name) => driver.send(name)));
    await driver.catchUp();
    // The broker does not read a correlation id, so only the caller can say that it recognised its reply.
    const actor = CALLERS.find((name) => driver.status(name).counts.replies === 0);
    driver.report({ results: { matched: actor === undefined || missing('replyUnmatched', { actor }) } });
  },
  goals: {
    answered: eachTested(CALLERS.length, isAnswered),
    matched: ({ trial }) => (trial && 'results' in trial && trial.results.matched) || missing('running'),
    acked: eachTested(CALLERS.length, finishedByProgram),
  },
  spotlight: CALLERS,
});
