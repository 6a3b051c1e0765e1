// One of the Code tab's projects for each client, on Warren and on RabbitMQ. tests/long runs those of every lesson.
import { afterAll, beforeAll, test } from 'vitest';
import type { Peer } from '../../bench/peers.ts';
import { runEverything } from '../support/everything.ts';
import { CLIENTS, startRabbitmq } from '../support/projects.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

let warren: ServedWarren;
let rabbit: Peer;
beforeAll(async () => {
  [warren, rabbit] = await Promise.all([serveWarren(), startRabbitmq()]);
}, 180_000);
afterAll(() => Promise.all([warren?.stop(), rabbit?.stop()]));

test.for(CLIENTS)(
  'the %s project works as its README says, with quotes, newlines, Chinese, retries, subscriptions and replies',
  { timeout: 400_000 },
  async (client) => {
    await runEverything(warren, rabbit, client);
  },
);
