import type { PublishFate } from '#broker/contract';
import type { Failure, Origin } from '../../judge/exam.ts';
import type { Subject } from '../../judge/subject.ts';
import type { Exam } from '../../judge/trial.ts';
import { AFTERMATH_MS, byId, jsonTo, unexpected } from '../../kit/messages.ts';
import { SlowLink } from '../../kit/slow-link.ts';
import { unfinished } from '../../kit/unfinished.ts';

/** The least wait before the second try, and before the third, which is the last. */
const WAITS_MS = [500, 1000];
const TRIES = WAITS_MS.length + 1;
/** Timers of different clocks differ by a little. */
const SLACK_MS = 50;
/** How many tries of each of these emails fail. */
const NACKS = new Map<Subject['name'], number>([
  [2, Infinity],
  [4, 1],
  [5, 2],
]);

export const exam: Exam = {
  lesson: 'dead-letters',
  async judge(trial) {
    const emails = trial.subjects('email', 6);
    const link = new SlowLink(trial);
    const lastTriedAt = new Map<Subject, number>();
    const finished = new Set<Subject>();
    /** These are in the program's hands, and the broker has no other copy. */
    const onlyCopies = new Set<Subject>();

    function mistakeInTry(subject: Subject): Failure | undefined {
      const failed = subject.count('nacked');
      if (failed >= TRIES) return { code: 'too-many-tries', subject, facts: { tries: TRIES } };
      if (finished.has(subject)) return { code: 'passed-on-twice', subject, facts: { queue: 'outgoing' } };
      const leastMs = WAITS_MS[failed - 1] ?? 0;
      if (performance.now() - (lastTriedAt.get(subject) ?? -Infinity) < leastMs - SLACK_MS)
        return { code: 'retried-too-soon', subject, facts: { try: failed + 1, ms: leastMs } };
      const next = emails[emails.indexOf(subject) + 1];
      const holdsUp = failed === TRIES - 1 && next && !lastTriedAt.has(next);
      return holdsUp ? { code: 'held-up', subject: next, facts: { waiting: subject } } : undefined;
    }

    function tryToSend(subject: Subject, hasConfirms: boolean): PublishFate {
      const mistake = mistakeInTry(subject);
      if (mistake) trial.fail(mistake);
      lastTriedAt.set(subject, performance.now());
      if (subject.count('nacked') >= (NACKS.get(subject.name) ?? 0)) return 'accept';
      if (!hasConfirms) trial.fail({ code: 'no-confirms', subject, facts: { to: 'outgoing' } });
      return 'refuse';
    }

    function park(subject: Subject): void {
      if (finished.has(subject)) trial.fail({ code: 'passed-on-twice', subject, facts: { queue: 'parking' } });
      else if (subject.count('nacked') < TRIES) trial.fail({ code: 'parked-early', subject, facts: { tries: TRIES } });
    }

    function strike({ run }: Origin, subject: Subject, code: 'auto-ack' | 'only-in-memory'): void {
      trial.kill(run);
      trial.fail({ code, subject });
    }

    trial.rules = {
      identify: byId(emails),
      holds: (origin) => link.holds(origin),
      publishing(publish) {
        const { subject, queues, mode, isRouted } = publish;
        const [isTry, isParking] = [queues.includes('outgoing'), queues.includes('parking')];
        if (!subject?.deliveries) {
          if (isTry || isParking) trial.fail(unexpected(publish));
          return 'accept';
        }
        if (isTry && tryToSend(subject, mode !== 'plain') === 'refuse') return 'refuse';
        if (isParking) park(subject);
        if (isTry || isParking) finished.add(subject);
        if (isRouted) onlyCopies.delete(subject);
        return 'accept';
      },
      delivering(delivery) {
        const { subject, autoAck } = delivery;
        link.noteDelivery(delivery);
        if (autoAck) strike(delivery, subject, 'auto-ack');
        // A copy that was published straight to a queue can come back before the one it was made from is acked.
        if (!finished.has(subject) && subject.deliveries - subject.count('acked', 'requeued', 'rejected') === 1)
          onlyCopies.add(subject);
      },
      settling(delivery) {
        if (delivery.how === 'ack' && onlyCopies.has(delivery.subject))
          strike(delivery, delivery.subject, 'only-in-memory');
      },
    };
    trial.declare('emails', 'outgoing', 'parking');
    for (const email of emails) trial.send(email, jsonTo('emails', { id: email.name }));
    trial.start();

    const isAllOver = (): boolean =>
      finished.size === emails.length &&
      trial.vhost.queues().every(({ name, depth }) => depth === 0 || name === 'outgoing' || name === 'parking');
    if (await trial.until(isAllOver)) await trial.pause(AFTERMATH_MS);
    const failure = unfinished(emails, {
      from: 'emails',
      to: 'outgoing',
      isDone: (email) => finished.has(email),
      isSettled: (email) => email.count('acked', 'requeued', 'rejected') >= email.deliveries,
    });
    const wasGivenUp = failure?.code === 'no-result' && failure.subject?.count('nacked');
    return wasGivenUp ? { ...failure, code: 'retry-lost' } : failure;
  },
};
