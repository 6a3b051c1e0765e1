/** The width inside a queue's track. */
const TRACK_WIDTH = 150;

/** As wide as `MessageChip` is for this number. */
export function chipWidth(message: number): number {
  return Math.max(24, 10 + String(message).length * 7.2);
}

/** How many chips of this size fit side by side. */
export function slotCount(message: number, width = TRACK_WIDTH): number {
  return Math.max(1, Math.floor((width + 3) / (chipWidth(message) + 3)));
}
