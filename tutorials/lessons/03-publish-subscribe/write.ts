import {
  all,
  bind,
  consumer,
  deliveriesToProgram,
  eachTested,
  exchange,
  missing,
  producer,
  queue,
  reachesProgram,
  writingStep,
  type Missing,
  type Trail,
} from '../../kit/index.ts';

const LINES = 3;
const heard = eachTested(LINES, reachesProgram);

function avoidsLastingQueues(line: Trail): true | Missing {
  const lasting = deliveriesToProgram(line).find(({ queue: name, state }) => {
    const { exclusive, autoDelete, arguments: table } = state.queues.get(name) ?? {};
    return !exclusive && !autoDelete && table?.['x-expires'] === undefined;
  });
  return lasting ? missing('lastingQueue', { queue: lasting.queue }) : true;
}

export const write = writingStep({
  scene: [
    exchange('logs', 'fanout'),
    producer('app', 'logs', '', { body: 'Log line {n}' }),
    queue('disk'),
    bind('logs', 'disk'),
    consumer('writer', 'disk'),
  ],
  test: (driver) => driver.send('app', { count: LINES }),
  goals: { heard, temporary: all(eachTested(LINES, avoidsLastingQueues), heard) },
});
