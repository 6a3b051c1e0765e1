/** What became of a publish, as bits that add up over its queues. */
export const ROUTED = 1;
export const STORED = 2;
export const REFUSED = 4;
