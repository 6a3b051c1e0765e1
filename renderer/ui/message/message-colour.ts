/** Each carries white text at 4.5:1 or better, and stands out on both themes' canvas. */
const COLOURS = ['#0e7490', '#2563eb', '#7c3aed', '#c2410c', '#15803d', '#be185d', '#a16207', '#4f46e5'] as const;

/** A message keeps this colour wherever it appears. */
export function messageColour(number: number): string {
  return COLOURS[number % COLOURS.length] ?? COLOURS[0];
}
