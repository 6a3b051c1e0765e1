const TRACK_WIDTH = 150;

/** This must agree with the width of `MessageChip`. */
export function chipWidth(message: number): number {
  return Math.max(24, 10 + String(message).length * 7.2);
}

export function slotCount(message: number, width = TRACK_WIDTH): number {
  return Math.max(1, Math.floor((width + 3) / (chipWidth(message) + 3)));
}
