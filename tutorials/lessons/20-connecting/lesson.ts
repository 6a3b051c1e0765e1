import { atLeast, follow, form, noticed, queue, when, type Lesson, type Seen } from '../../kit/index.ts';

const scene = [queue('hello')];
const greeting = [{ do: 'publish', queue: 'hello', body: 'Hello from your app' }] as const;

const arrived = follow({ to: 'hello', where: ({ sender }) => sender !== undefined });

/** The most channels on which one connection is consuming. */
function mostChannels(seen: Seen): number {
  const everyone = seen.consumersOf('hello');
  const channelsOf = (client: string): number =>
    new Set(everyone.filter((other) => other.client === client).map(({ channel }) => channel)).size;
  return Math.max(0, ...everyone.map(({ client }) => channelsOf(client)));
}

export const lesson: Lesson = {
  chapter: 'connecting',
  minutes: 8,
  provokes: ['unknown-vhost', 'login-refused', 'plain-to-tls-port', 'amqp-to-http-port'],
  steps: [
    {
      id: 'url',
      scene,
      controls: { connect: (driver) => driver.connectOnce({ operations: greeting, stay: true }) },
      goals: { connected: when(({ arrivals }) => arrivals.length > 0), arrived },
    },
    {
      id: 'channels',
      scene,
      prediction: { options: ['1', '3', '4'], answer: '1' },
      controls: {
        consume: form({ channels: ['1', '2', '3'] }, (driver, { channels }) =>
          driver.connectOnce({
            operations: [{ do: 'consume', queue: 'hello', channels: Number(channels) }],
            stay: true,
          }),
        ),
      },
      goals: { three: atLeast(3, mostChannels) },
      solution: [['consume', { channels: '3' }]],
    },
    {
      id: 'vhost',
      scene,
      prediction: { options: ['same', 'created', 'refused'], answer: 'refused' },
      controls: {
        connect: form({ vhost: ['/lesson-connecting', 'lesson-connecting'] }, (driver, { vhost }) =>
          driver.connectOnce({
            operations: greeting,
            address: (_, own) => ({ vhost: vhost.startsWith('/') ? `/${own}` : own }),
          }),
        ),
      },
      goals: { refused: noticed('unknown-vhost'), arrived },
      solution: ['connect', ['connect', { vhost: 'lesson-connecting' }]],
    },
    {
      id: 'login',
      scene,
      prediction: { options: ['which', 'vague'], answer: 'vague' },
      controls: {
        connect: form({ password: ['wrong', 'right'] }, (driver, { password }) =>
          driver.connectOnce({
            operations: greeting,
            address: (endpoint) =>
              password === 'wrong' ? { endpoint: { ...endpoint, password: 'not the password' } } : {},
          }),
        ),
      },
      goals: { refused: noticed(['login-refused', 'unknown-user']), arrived },
      solution: ['connect', ['connect', { password: 'right' }]],
    },
    {
      id: 'tls',
      scene,
      prediction: { options: ['upgrade', 'fails'], answer: 'fails' },
      controls: {
        secure: form({ scheme: ['amqp', 'amqps'] }, (driver, { scheme }) =>
          driver.connectOnce({
            operations: greeting,
            stay: true,
            address: ({ tls }) => ({ tls: scheme === 'amqps', port: tls?.port }),
          }),
        ),
      },
      goals: {
        mismatch: noticed('plain-to-tls-port'),
        secure: when(({ arrivals }) => arrivals.some(({ tls }) => tls)),
      },
      solution: ['secure', ['secure', { scheme: 'amqps' }]],
    },
    {
      id: 'ports',
      scene,
      prediction: { options: ['5672', '5671', '15672', '4369', '25672'], answer: ['5672', '5671'] },
      controls: {
        connect: form({ port: ['http', 'client'] }, (driver, { port }) =>
          driver.connectOnce({
            operations: greeting,
            address: ({ httpPort }) => (port === 'http' ? { port: httpPort } : {}),
          }),
        ),
      },
      goals: { wrong: noticed('amqp-to-http-port'), arrived },
      solution: ['connect', ['connect', { port: 'client' }]],
    },
  ],
};
