/** These bits say what became of a publish, and add up over its queues. */
export const ROUTED = 1;
export const STORED = 2;
export const REFUSED = 4;
/** Only a probe gives this outcome, which comes alone and is never answered. */
export const LOST = 8;
