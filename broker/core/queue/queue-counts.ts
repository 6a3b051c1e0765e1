export class QueueCounts {
  enqueued = 0;
  /** The next four do not overlap. */
  delivered = 0;
  deliveredNoAck = 0;
  got = 0;
  gotNoAck = 0;
  getEmpty = 0;
  redelivered = 0;
  acked = 0;
  requeued = 0;
  rejected = 0;
  expired = 0;
  overflowed = 0;
  deadLettered = 0;
}

/** A session keeps these too. */
export type DeliveryCounts = Pick<
  QueueCounts,
  'delivered' | 'deliveredNoAck' | 'got' | 'gotNoAck' | 'getEmpty' | 'redelivered' | 'acked'
>;
