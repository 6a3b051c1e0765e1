// Plays the same random operations against Warren and RabbitMQ, and compares every answer and all that follows it.
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../support/random.ts';
import { usePair } from './pair.ts';
import { plan } from './plan.ts';
import { Player } from './player.ts';

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 8) }, (_, n) => n + 1);

const GAMES = {
  // 3.10 records no last death, takes CC off a dead letter, and makes nothing of a maximum priority of 0.
  // Past the default seeds it also shows a fault that 4.x lacks: a new single active consumer can be left waiting.
  RabbitMQ: [{ queueType: 'classic', maxPriorities: [3], unknown: /^x-last-death|^CC$/ }],
  'RabbitMQ 4': [
    { queueType: 'classic' },
    { queueType: 'classic', policies: true },
    { queueType: 'quorum' },
    { queueType: 'quorum', policies: true },
    { queueType: 'stream' },
  ],
};

describe.for(Object.keys(GAMES))('beside %s', (rabbitmq) => {
  const newVhost = usePair(rabbitmq);
  const games = GAMES[rabbitmq].flatMap((game) => SEEDS.map((seed) => ({ policies: false, ...game, seed })));

  test.for(games)('$queueType queues, policies $policies, seed $seed', async (game) => {
    const players = await Promise.all((await newVhost()).map((side) => Player.join(side, game)));
    const steps = plan(seededRandom(`${game.queueType} ${game.policies} ${game.seed}`), game);
    for (const [place, step] of steps.entries()) {
      const [ours, theirs] = await Promise.all(
        players.map(async (player) => ({
          answer: await player.act(step).catch(({ code }) => code),
          ...(await player.aftermath(game.queueType === 'classic' ? 1 : 8)),
        })),
      );
      const told = process.env.STORY ? steps.slice(0, place + 1) : [step];
      const story = `step ${place} (STORY=1 prints them all):\n${told.map((each) => JSON.stringify(each)).join('\n')}`;
      expect(ours, story).toEqual(theirs);
    }
    const [ours, theirs] = await Promise.all(players.map((player) => player.leftovers()));
    expect(ours).toEqual(theirs);
    await Promise.all(players.map(({ connection }) => connection.close()));
  });
});
