import type { Cue } from './animations.ts';

/** What the nodes and links need to know of the drawing that goes on above them. */
export interface Activity {
  /** A node must not show these messages as resting there, since they are on their way. `travelKey` makes the keys. */
  travelling: ReadonlySet<string>;
  /** These exchanges are routing a message, and these bindings of theirs matched it. */
  routing: ReadonlySet<string>;
  matched: ReadonlySet<string>;
}

export const NO_ACTIVITY: Activity = { travelling: new Set(), routing: new Set(), matched: new Set() };

export function travelKey(message: number, node: string): string {
  return `${message} ${node}`;
}

function keepIfSame(next: Set<string>, previous: ReadonlySet<string>): ReadonlySet<string> {
  return next.size === previous.size && [...next].every((key) => previous.has(key)) ? previous : next;
}

/** Whatever has not changed keeps its identity, so that a quiet frame touches no node. */
export function describeActivity(cues: readonly Cue[], now: number, previous: Activity): Activity {
  const [travelling, routing, matched] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const cue of cues) {
    if (cue.start > now) continue;
    if (cue.type === 'leg') {
      travelling.add(travelKey(cue.message, cue.to));
    } else if (cue.type === 'highlight') {
      routing.add(cue.exchange);
      for (const id of cue.matched) matched.add(id);
    }
  }
  const next = {
    travelling: keepIfSame(travelling, previous.travelling),
    routing: keepIfSame(routing, previous.routing),
    matched: keepIfSame(matched, previous.matched),
  };
  const isSame =
    next.travelling === previous.travelling && next.routing === previous.routing && next.matched === previous.matched;
  return isSame ? previous : next;
}
