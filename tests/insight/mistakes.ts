import { describe, expect } from 'vitest';
import { findingText } from '#broker/contract';
import { test } from './support.ts';

/** Waits for a call that the broker refuses if the program is wrong. */
export async function attempt(wrong, call) {
  if (wrong) await expect(call).rejects.toThrow();
  else await call;
}

/** Waits until the broker has dealt with all that a channel has sent, or has closed it for that. */
export function caughtUp(channel) {
  return channel.checkExchange('amq.topic').catch(() => channel.failure);
}

export const hint = (code, facts = {}) => expect.arrayContaining([{ code, facts: expect.objectContaining(facts) }]);

/**
 * Runs one program twice against a real client: with `wrong` set it must raise the finding, and without, that
 * finding and no error or loss at all.
 */
export function mistake(name, expected, program) {
  describe(name, () => {
    test('is explained', async ({ broker, insight, channel }) => {
      await program({ broker, insight, channel, wrong: true });
      const found = () => insight.findings().find(({ code }) => code === expected.code);
      await expect.poll(found, { timeout: 10_000 }).toMatchObject(expected);
      const { title, why, hints, fix } = findingText(found());
      expect([title, why, ...hints, fix].join(' '), 'every fact is filled in').not.toMatch(/\{\w+/);
    });

    test('is not seen in the correct program', async ({ broker, insight, channel }) => {
      await program({ broker, insight, channel, wrong: false });
      expect(insight.findings().filter(({ code, kind }) => code === expected.code || kind !== 'note')).toEqual([]);
    });
  });
}

const TX_SELECT = (90 << 16) | 10;
const TX_COMMIT = (90 << 16) | 20;

// amqplib encodes the tx class but has no calls for it. Each reply's id is one above its request's.
export const selectTransactions = (channel) => channel.rpc(TX_SELECT, {}, TX_SELECT + 1);
export const commit = (channel) => channel.rpc(TX_COMMIT, {}, TX_COMMIT + 1);
