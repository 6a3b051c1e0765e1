import { prefersReducedMotion } from 'svelte/motion';
import { createSubscriber } from 'svelte/reactivity';

const STEP_MS = 110;
const STEP = 2.5;
/** One period is a dot and the gap after it. */
const PERIOD = 10;

let offset = 0;

// A CSS animation would have the browser work on every frame, which in a flood is taken from the user's clicks.
const followSteps = createSubscriber((update) => {
  const timer = setInterval(() => {
    if (document.hidden) return;
    offset = (offset - STEP) % PERIOD;
    update();
  }, STEP_MS);
  return () => clearInterval(timer);
});

/** Says how far the dots of a flowing link have moved, and makes its reader follow each step. */
export function flowOffset(): number {
  if (!prefersReducedMotion.current) followSteps();
  return offset;
}
