import {
  all,
  consumer,
  consumers,
  counted,
  delivered,
  either,
  empty,
  everyMessage,
  expired,
  finished,
  follow,
  form,
  messagesFrom,
  offline,
  produced,
  producer,
  queue,
  stocked,
  storyOf,
  unattended,
  waitingIn,
  when,
  type Check,
  type Driver,
  type Lesson,
  type Origin,
} from '../../kit/index.ts';
import { write } from './write.ts';

const CALLER = { body: 'Question {n}', calls: 'series', timeoutMs: 20_000 } as const;
const base = [queue('rpc'), consumer('server', 'rpc', { workMs: 500 }), producer('client', '', 'rpc', CALLER)];
const serverDown = [
  ...base,
  consumer('server', 'rpc', { workMs: 500, running: false }),
  producer('client', '', 'rpc', { ...CALLER, timeoutMs: 1500 }),
];

const ask = (driver: Driver): Promise<number> => driver.send('client');
const start = (driver: Driver): Promise<void> => driver.start('server');

const request: Origin = { to: 'rpc' };
const unanswered: Origin = { ...request, where: unattended('rpc') };
const repliedTo = (isWanted: (name: string) => boolean): Check =>
  follow(request, produced('rpc', { to: (queues) => queues.some((name) => name !== 'rpc' && isWanted(name)) }));

const overtaken = when((seen) => {
  const replies = messagesFrom(request, seen).flatMap(({ effects }) => effects[0]?.id ?? []);
  return replies.some((id, index) => id < (replies[index - 1] ?? 0));
});
const nothingServed: Check = (seen) =>
  everyMessage(messagesFrom(request, seen), (message) => message.deliveries.length === 0 || storyOf(message, seen));

export const lesson: Lesson = {
  chapter: 'patterns',
  minutes: 12,
  steps: [
    {
      id: 'reply-to',
      scene: base,
      prediction: { options: ['broker', 'server'], answer: 'server' },
      controls: { ask },
      goals: { asked: follow(request, delivered('rpc')), answered: repliedTo(() => true) },
      spotlight: ['client'],
    },
    {
      id: 'correlation',
      scene: [
        ...base,
        consumer('server', 'rpc', { workMs: 2000, arguments: { 'x-priority': 1 } }),
        consumer('server-2', 'rpc', { workMs: 200 }),
      ],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { two: (driver) => Promise.all([ask(driver), ask(driver)]) },
      goals: { overtaken },
      spotlight: ['client'],
    },
    {
      id: 'direct',
      scene: base,
      prediction: { options: ['0', '1'], answer: '0' },
      controls: {
        ask: form({ via: ['exclusive', 'direct'] }, async (driver, { via }) => {
          await driver.change('client', { replyQueue: via === 'direct' ? 'direct' : 'exclusive' });
          await ask(driver);
        }),
      },
      goals: { replied: repliedTo((name) => name.startsWith('amq.rabbitmq.reply-to')) },
      solution: [['ask', { via: 'direct' }]],
      spotlight: ['client'],
    },
    {
      id: 'timeout',
      scene: serverDown,
      prediction: { options: ['cancelled', 'runs'], answer: 'runs' },
      controls: { ask, start },
      goals: { waiting: follow(unanswered, waitingIn('rpc')), late: follow(unanswered, finished('rpc')) },
      requires: { waiting: offline('server'), late: either(offline('server'), stocked('rpc', 1, 'used')) },
      judged: 'inOrder',
      spotlight: ['client', 'server'],
    },
    {
      id: 'expiry',
      scene: serverDown,
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        ask: form({ expires: ['off', 'on'] }, async (driver, { expires }) => {
          // An earlier request with no expiry would stand in front of this one, and keep it from expiring.
          await driver.purge('rpc');
          await driver.send('client', { expirationMs: expires === 'on' ? 1500 : undefined });
        }),
        start,
      },
      goals: { expired: follow(request, expired('rpc')), clean: all(consumers('rpc', 1), empty('rpc'), nothingServed) },
      requires: { expired: offline('server'), clean: nothingServed },
      judged: 'inOrder',
      solution: [['ask', { expires: 'on' }], counted('rpc', 'expired'), 'start'],
      spotlight: ['client', 'server'],
    },
    write,
  ],
};
