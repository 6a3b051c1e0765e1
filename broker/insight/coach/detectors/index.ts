import type { Detector } from '../detector.ts';
import { idleArguments } from './arguments.ts';
import { atLeastOnce } from './at-least-once.ts';
import { autoAckCrash } from './auto-ack-crash.ts';
import { bindingKeys } from './binding-keys.ts';
import { blockedPublisher } from './blocked-publisher.ts';
import { hastyClose } from './closing.ts';
import { deadLetters } from './dead-letters.ts';
import { delayedLosses } from './delayed-losses.ts';
import { endedConsumer } from './ended-consumer.ts';
import { expiredBehindHead } from './expired-behind-head.ts';
import { fragileTopology } from './fragile-topology.ts';
import { holding } from './holding.ts';
import { leaks } from './leaks.ts';
import { messageHabits } from './message-habits.ts';
import { nextRun } from './next-run.ts';
import { oldBinding } from './old-binding.ts';
import { overflow } from './overflow.ts';
import { idlePolicies } from './policies.ts';
import { busyPolling } from './polling.ts';
import { idlePrefetch } from './prefetch.ts';
import { rabbitmqDifferences } from './rabbitmq-differences.ts';
import { refusedCopies } from './refused-copies.ts';
import { requeueLoop } from './requeue-loop.ts';
import { restart } from './restart.ts';
import { retryLoop } from './retry-loop.ts';
import { streamStart } from './stream-start.ts';
import { timeouts } from './timeouts.ts';
import { unkept } from './unkept.ts';
import { unroutable } from './unroutable.ts';
import { vanishedQueue } from './vanished-queue.ts';
import { wrongPort } from './wrong-port.ts';

/** `nextRun` clears the notes on a program's last run, so it comes before those that make the new ones. */
export const DETECTORS: Detector[] = [
  nextRun,
  idleArguments,
  atLeastOnce,
  autoAckCrash,
  bindingKeys,
  blockedPublisher,
  hastyClose,
  deadLetters,
  delayedLosses,
  endedConsumer,
  expiredBehindHead,
  fragileTopology,
  holding,
  leaks,
  messageHabits,
  oldBinding,
  overflow,
  idlePolicies,
  busyPolling,
  idlePrefetch,
  rabbitmqDifferences,
  refusedCopies,
  requeueLoop,
  restart,
  retryLoop,
  streamStart,
  timeouts,
  unkept,
  unroutable,
  vanishedQueue,
  wrongPort,
];
