import { createMatcher } from '../../../routing/index.ts';
import { type Binding, type Exchange, incomingOf } from '../exchange.ts';
import type { Queue } from '../../queue/queue.ts';

/** From this many on, a list that loses most of its bindings is made again from the rest, which is far quicker. */
const FEWEST_REBUILT = 1000;

/** Enters a binding in the lists of its two ends. */
export function link(binding: Binding): void {
  binding.isLinked = true;
  linkToSource(binding);
  incomingOf(binding.destination).add(binding);
}

function linkToSource(binding: Binding): void {
  binding.source.bindings.set(binding.identity, binding);
  binding.source.matcher.add(binding);
}

function unlinkFromSource(binding: Binding): void {
  binding.source.bindings.delete(binding.identity);
  binding.source.matcher.remove(binding);
}

/** Empties a long list that is losing most of its bindings, and returns those that stay. Any other is left as it is. */
function takeSurvivors(list: Map<string, Binding> | Set<Binding>, lost: Binding[]): Binding[] | undefined {
  if (lost.length < FEWEST_REBUILT || 2 * lost.length < list.size) return undefined;
  const survivors = lost.length === list.size ? [] : [...list.values()].filter(({ isLinked }) => isLinked);
  list.clear();
  return survivors;
}

function leaveSource(source: Exchange, lost: Binding[]): void {
  const survivors = takeSurvivors(source.bindings, lost);
  if (!survivors) return lost.forEach(unlinkFromSource);
  source.matcher = createMatcher(source.routingType, source.arguments);
  survivors.forEach(linkToSource);
}

function leaveDestination(destination: Queue | Exchange, lost: Binding[]): void {
  const incoming = incomingOf(destination);
  const survivors = takeSurvivors(incoming, lost);
  if (survivors) for (const binding of survivors) incoming.add(binding);
  else for (const binding of lost) incoming.delete(binding);
}

/** Takes bindings out of the lists of their ends, and returns their sources. */
export function unlink(bindings: Binding[]): Exchange[] {
  const bySource = new Map<Exchange, Binding[]>();
  const byDestination = new Map<Queue | Exchange, Binding[]>();
  for (const binding of bindings) {
    const { source, destination } = binding;
    binding.isLinked = false;
    if (!bySource.get(source)?.push(binding)) bySource.set(source, [binding]);
    if (!byDestination.get(destination)?.push(binding)) byDestination.set(destination, [binding]);
  }
  bySource.forEach((lost, source) => leaveSource(source, lost));
  byDestination.forEach((lost, destination) => leaveDestination(destination, lost));
  return [...bySource.keys()];
}
