import type { Detector } from '../detector.ts';
import { idleArguments } from './topology/arguments.ts';
import { atLeastOnce } from './dead-lettering/at-least-once.ts';
import { autoAckCrash } from './consuming/auto-ack-crash.ts';
import { bindingKeys } from './topology/binding-keys.ts';
import { blockedPublisher } from './publishing/blocked-publisher.ts';
import { hastyClose } from './connections/closing.ts';
import { deadLetters } from './dead-lettering/dead-letters.ts';
import { delayedLosses } from './publishing/delayed-losses.ts';
import { endedConsumer } from './consuming/ended-consumer.ts';
import { expiredBehindHead } from './dead-lettering/expired-behind-head.ts';
import { fleetingSubscription } from './topology/fleeting-subscription.ts';
import { fragileTopology } from './topology/fragile-topology.ts';
import { holding } from './consuming/holding.ts';
import { leaks } from './connections/leaks.ts';
import { messageHabits } from './publishing/message-habits.ts';
import { mqttMissed } from './mqtt/missed.ts';
import { mqttTopics } from './mqtt/topics.ts';
import { nextRun } from './connections/next-run.ts';
import { oldBinding } from './topology/old-binding.ts';
import { overflow } from './publishing/overflow.ts';
import { idlePolicies } from './topology/policies.ts';
import { busyPolling } from './consuming/polling.ts';
import { idlePrefetch } from './consuming/prefetch.ts';
import { rabbitmqDifferences } from './topology/rabbitmq-differences.ts';
import { refusedCopies } from './publishing/refused-copies.ts';
import { requeueLoop } from './consuming/requeue-loop.ts';
import { restart } from './topology/restart.ts';
import { retryLoop } from './dead-lettering/retry-loop.ts';
import { streamBatches } from './publishing/stream-batches.ts';
import { stillLinks } from './consuming/links.ts';
import { streamStart } from './consuming/stream-start.ts';
import { timeouts } from './connections/timeouts.ts';
import { unkept } from './publishing/unkept.ts';
import { unroutable } from './publishing/unroutable.ts';
import { vanishedQueue } from './topology/vanished-queue.ts';
import { wrongPort } from './connections/wrong-port.ts';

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
  fleetingSubscription,
  fragileTopology,
  holding,
  leaks,
  messageHabits,
  mqttMissed,
  mqttTopics,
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
  streamBatches,
  stillLinks,
  streamStart,
  timeouts,
  unkept,
  unroutable,
  vanishedQueue,
  wrongPort,
];
