import type { Subject } from '../../judge/subject.ts';
import type { Exam } from '../../judge/trial.ts';
import { AFTERMATH_MS, jsonTo, membersOf, unexpected } from '../../kit/messages.ts';
import { unfinished } from '../../kit/unfinished.ts';

/** Each is an account and the number of its update. */
const UPDATES = ['a1', 'b1', 'a2', 'a3', 'c1', 'b2', 'b3', 'c2', 'a4', 'c3', 'b4', 'c4'];
const NACKS = new Map<Subject['name'], number>([
  ['a2', 1],
  ['b2', 2],
]);
/** Each nack is late, so that whatever can overtake its update does. */
const LATE_NACK_MS = 300;

const accountOf = ({ name }: Subject): string => String(name).slice(0, 1);

export const exam: Exam = {
  lesson: 'duplicates',
  async judge(trial) {
    const updates = trial.subjects('update', UPDATES);
    const applied = new Set<Subject>();
    const isDone = (update: Subject): boolean => applied.has(update);
    trial.rules = {
      identify(message) {
        const { account, seq } = membersOf(message);
        return updates.find(({ name }) => name === `${String(account)}${String(seq)}`);
      },
      publishing(publish) {
        const { subject, queues, mode } = publish;
        if (!queues.includes('ledger')) return 'accept';
        if (!subject?.deliveries) {
          trial.fail(unexpected(publish));
          return 'accept';
        }
        if (mode !== 'tx' && subject.count('nacked') < (NACKS.get(subject.name) ?? 0)) {
          if (mode === 'plain') trial.fail({ code: 'no-confirms', subject, facts: { to: 'ledger' } });
          trial.vhost.withholdConfirms(LATE_NACK_MS);
          return 'refuse';
        }
        const ofAccount = updates.filter((update) => accountOf(update) === accountOf(subject));
        const place = ofAccount.indexOf(subject);
        const skipped = ofAccount.slice(0, place).find((update) => !isDone(update));
        const newer = ofAccount.slice(place + 1).find(isDone);
        if (skipped) trial.fail({ code: 'overtaken', subject: skipped, facts: { later: subject } });
        else if (newer) trial.fail({ code: 'stale-repeat', subject, facts: { later: newer } });
        applied.add(subject);
        return 'accept';
      },
    };
    trial.declare('updates', 'ledger');
    for (const update of updates)
      trial.send(update, jsonTo('updates', { account: accountOf(update), seq: Number(String(update.name).slice(1)) }));
    trial.start();

    if (await trial.until(() => updates.every(isDone) && trial.depth('updates') === 0)) await trial.pause(AFTERMATH_MS);
    return unfinished(updates, { from: 'updates', to: 'ledger', isDone });
  },
};
