import type { Probe, ProbedClient, ProbedPublish, PublishFate } from '#broker/contract';
import type { StepKind } from '../words/index.ts';
import type { Origin } from './exam.ts';
import type { Trial } from './trial.ts';

/** No exam needs a tenth of these, even of a program that sends a whole batch again after each nack. */
const MOST_PUBLISHES = 10_000;
const MOST_MEGABYTES = 16;
const MOST_DELIVERIES_OF_ONE = 200;

const SETTLED = { ack: 'acked', requeue: 'requeued', reject: 'rejected' } as const;

function stepOf({ isRouted, mode }: ProbedPublish, fate: PublishFate): StepKind {
  if (fate === 'lose') return 'lost';
  if (fate === 'refuse') return mode === 'plain' ? 'dropped' : 'nacked';
  return isRouted ? 'published' : 'unrouted';
}

/** Shows a trial's rules what its runs do, records each message's steps, and stops a flood. */
export function probeFor(trial: Trial): Probe {
  let publishes = 0;
  let bytes = 0;

  /** Whoever else comes into the vhost, such as the learner at the studio, is not judged. */
  function originOf({ username, connection }: ProbedClient): Origin | undefined {
    const run = trial.runs.find((candidate) => candidate.username === username);
    return run && { run, connection };
  }

  return {
    connected(client) {
      const run = originOf(client)?.run;
      if (run) trial.protocols.add(client.protocol);
      if (!run || run.hasConnected) return;
      run.hasConnected = true;
      trial.progress();
    },

    reading(client, queue) {
      const reads = originOf(client)?.run.reads;
      if (reads?.size === 0) trial.progress();
      reads?.add(queue);
    },

    holds(client) {
      const origin = originOf(client);
      return origin !== undefined && (origin.run.state === 'killed' || trial.rules.holds?.(origin) === true);
    },

    publishing(client, publish) {
      const origin = originOf(client);
      if (!origin) return 'accept';
      const { message, queues } = publish;
      if (++publishes > MOST_PUBLISHES || (bytes += message.size) > MOST_MEGABYTES * 2 ** 20)
        trial.fail({ code: 'flood', facts: { messages: MOST_PUBLISHES, megabytes: MOST_MEGABYTES } });
      if (origin.run.state === 'killed') return 'lose';
      const subject = trial.rules.identify(message, origin.run);
      const fate = trial.rules.publishing?.({ ...publish, ...origin, subject }) ?? 'accept';
      if (subject) trial.note(subject, stepOf(publish, fate), queues.join(', ') || message.routingKey);
      return fate;
    },

    delivering(client, delivery, autoAck) {
      const origin = originOf(client);
      const subject = origin && trial.rules.identify(delivery.message, origin.run);
      if (!subject) return;
      trial.note(subject, autoAck ? 'auto-acked' : delivery.redelivered ? 'redelivered' : 'delivered', delivery.queue);
      if (subject.deliveries > MOST_DELIVERIES_OF_ONE)
        trial.fail({ code: 'loop', subject, facts: { count: MOST_DELIVERIES_OF_ONE } });
      if (origin.run.state !== 'killed') trial.rules.delivering?.({ ...delivery, ...origin, subject, autoAck });
    },

    settling(client, deliveries, how) {
      const origin = originOf(client);
      if (!origin) return true;
      if (origin.run.state === 'killed') return false;
      for (const delivery of deliveries) {
        const subject = trial.rules.identify(delivery.message, origin.run);
        if (!subject) continue;
        trial.note(subject, SETTLED[how], delivery.queue);
        trial.rules.settling?.({ ...delivery, ...origin, subject, how });
      }
      return true;
    },

    refused(client, reason) {
      if (originOf(client)?.run.state !== 'killed') trial.lastRefusal = reason;
    },
  };
}
