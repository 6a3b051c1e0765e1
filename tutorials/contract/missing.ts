/** These speak of the vhost, or of several messages. */
type StateCode =
  | 'nothingPublished'
  | 'lastReached'
  | 'lastDropped'
  | 'enqueued'
  | 'delivered'
  | 'acked'
  | 'requeued'
  | 'rejected'
  | 'expired'
  | 'overflowed'
  | 'ready'
  | 'unacked'
  | 'consumers'
  | 'noQueue'
  | 'queueStillThere'
  | 'noBinding'
  | 'shares'
  | 'order'
  | 'count'
  | 'notYet';

/** These say why a goal is out of reach. */
type DeadEndCode =
  | 'noExchange'
  | 'bindingRemoved'
  | 'bindingChanged'
  | 'queueChanged'
  | 'consumerRemoved'
  | 'actorOffline'
  | 'actorOnline'
  | 'usedUp'
  | 'noSymptom';

/** These speak of a challenge's run as a whole. */
type RunCode =
  | 'notRun'
  | 'running'
  | 'awaitsProducer'
  | 'awaitsConsumer'
  | 'notSent'
  | 'tooFewSent'
  | 'noExpress'
  | 'noCorruptPhoto';

/** These name one message, whose number and body are the facts `message` and `body`. */
type MessageCode =
  | 'otherExchange'
  | 'viaDefault'
  | 'notViaDefault'
  | 'reached'
  | 'reachedNone'
  | 'resultElsewhere'
  | 'queueExists'
  | 'nothingSince'
  | 'notMandatory'
  | 'otherKind'
  | 'wasAttended'
  | 'isWaiting'
  | 'isHeld'
  | 'isLooping'
  | 'isDelayed'
  | 'wasUnroutable'
  | 'wasTaken'
  | 'wasRejected'
  | 'wasDeleted'
  | 'hasExpired'
  | 'hitLengthLimit'
  | 'hitDeliveryLimit'
  | 'deadLetterDropped'
  | 'lostInRestart'
  | 'lostInCrash'
  | 'ackedEarly'
  | 'noResult'
  | 'resultLost'
  | 'unwantedResult'
  | 'repeated'
  | 'doneAgain'
  | 'bypassed'
  | 'strayed'
  | 'movedByHand'
  | 'hoarded'
  | 'unlimited'
  | 'takenEarly'
  | 'splitKey'
  | 'readAgain'
  | 'notRead'
  | 'willExpire';

/** These speak of the learner's program, in a step that asks for one. */
type ProgramCode =
  | 'awaitsProgram'
  | 'programSentNothing'
  | 'programTookNothing'
  | 'bodyNotSent'
  | 'missedProgram'
  | 'lastingQueue'
  | 'replyUnmatched'
  | 'takenByAutoAck'
  | 'takenWithoutLimit'
  | 'requeuedInVain'
  | 'ackedUndone'
  | 'unconfirmed'
  | 'notSentAgain'
  | 'acceptedTwice'
  | 'noReply'
  | 'replyAstray';

/** Says why a goal is not met. Each code has its words in the studio's catalogues; the facts may be anyone's text. */
export interface Missing {
  code: StateCode | DeadEndCode | RunCode | MessageCode | ProgramCode;
  facts: Record<string, string | number>;
}
