import type { Arrival } from '#broker/contract';
import type { ActorRegistry } from '../playground/actor-registry.ts';
import type { OpenLessons } from './open-lessons.ts';

/**
 * Stops the built-in consumer under whose name a program has connected, as a generated receiver does. The two would
 * otherwise take turns. The program's own user must have the right to stop it.
 */
export async function makeWay(
  { vhost, name, user }: Arrival,
  registry: ActorRegistry,
  lessons: OpenLessons,
): Promise<void> {
  if (!registry.knows(vhost)) return;
  const place = { user, vhost };
  const actor = registry.list(place).find((status) => status.actor.name === name)?.actor;
  if (actor?.kind !== 'consumer') return;
  const lesson = lessons.at(place);
  if (!lesson) await registry.command(place, name, { type: 'stop' });
  else if (!lesson.state.aside.includes(name)) await lesson.make({ type: 'aside', actor: name, aside: true });
}
