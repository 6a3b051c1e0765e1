/** A queue and a session both keep these. */
export class DeliveryCounts {
  /** The first four do not overlap. */
  delivered = 0;
  deliveredNoAck = 0;
  got = 0;
  gotNoAck = 0;
  getEmpty = 0;
  redelivered = 0;
  acked = 0;
}

export class QueueCounts extends DeliveryCounts {
  enqueued = 0;
  requeued = 0;
  rejected = 0;
  expired = 0;
  overflowed = 0;
  deadLettered = 0;
}
