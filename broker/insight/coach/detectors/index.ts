import type { Detector } from '../detector.ts';
import { badArguments } from './arguments.ts';
import { autoAckCrash } from './auto-ack-crash.ts';
import { bindingKeys } from './binding-keys.ts';
import { blockedPublisher } from './blocked-publisher.ts';
import { hastyClose } from './closing.ts';
import { deadLetters } from './dead-letters.ts';
import { exclusiveUse } from './exclusive-use.ts';
import { expiredBehindHead } from './expired-behind-head.ts';
import { holding } from './holding.ts';
import { login } from './login.ts';
import { messageHabits } from './message-habits.ts';
import { missingObject } from './missing-object.ts';
import { oldBinding } from './old-binding.ts';
import { overflow } from './overflow.ts';
import { plainRefusals } from './plain-refusals.ts';
import { idlePrefetch } from './prefetch.ts';
import { rabbitmqDifferences } from './rabbitmq-differences.ts';
import { redeclaration } from './redeclaration.ts';
import { requeueLoop } from './requeue-loop.ts';
import { restart } from './restart.ts';
import { timeouts } from './timeouts.ts';
import { unknownTag } from './unknown-tag.ts';
import { unroutable } from './unroutable.ts';
import { vanishedQueue } from './vanished-queue.ts';
import { wrongPort } from './wrong-port.ts';

/** A refusal is explained by the first that recognises it, so `exclusiveUse` stays ahead of `redeclaration`. */
export const DETECTORS: Detector[] = [
  badArguments,
  autoAckCrash,
  bindingKeys,
  blockedPublisher,
  hastyClose,
  deadLetters,
  exclusiveUse,
  expiredBehindHead,
  holding,
  login,
  messageHabits,
  missingObject,
  oldBinding,
  overflow,
  plainRefusals,
  idlePrefetch,
  rabbitmqDifferences,
  redeclaration,
  requeueLoop,
  restart,
  timeouts,
  unknownTag,
  unroutable,
  vanishedQueue,
  wrongPort,
];
