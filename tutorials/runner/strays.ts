import type { FeedEvent } from '#broker/contract';
import type { Control, LessonStatus } from '../contract/index.ts';
import type { Place } from '../playground/place.ts';

/** This is enough for a learner's machine. Watching every vhost of a large installation would cost more than it tells. */
const VHOSTS_WATCHED = 40;

function strayIn(event: FeedEvent, vhost: string, home: string): LessonStatus['stray'] | undefined {
  if (event.type === 'client' && event.added && event.client.actor === null) {
    return vhost === home ? null : { client: event.client.name, vhost };
  }
  if (event.type !== 'finding' || event.finding.code !== 'unknown-vhost') return undefined;
  return { client: event.finding.client?.name ?? '', vhost: String(event.finding.facts.name) };
}

/** Reports an outside program that connects to any vhost but the lesson's, and `null` when one arrives there. */
export async function watchForStrays(
  control: Control,
  { user, vhost: home }: Place,
  report: (stray: LessonStatus['stray']) => void,
): Promise<() => void> {
  const vhosts = (await (await control.request(user.name, '/api/vhosts?columns=name')).json()) as { name: string }[];
  const watched = new Set([home, ...vhosts.slice(0, VHOSTS_WATCHED).map(({ name }) => name)]);
  const stops = [...watched].map((vhost) =>
    control.watch(user.name, vhost, (message) => {
      if (message.type !== 'batch') return;
      for (const event of message.events) {
        const stray = strayIn(event, vhost, home);
        if (stray !== undefined) report(stray);
      }
    }),
  );
  return () => stops.forEach((stop) => stop());
}
