import type { FoldedQueue } from '../../contract/index.ts';
import type { SurveyedQueue } from './survey.ts';

/** Programs that move a failed message themselves, such as MassTransit, name its queue after the one it came from. */
const DEAD_NAME =
  /^(.+?)[-_.:](?:dlq|dlx|dead(?:[-_.]?letters?)?|errors?|failed|skipped|parked|parking(?:[-_.]?lot)?)$/i;
const RETRY_NAME = /^(.+?)[-_.:](?:retry|retries|delay|delayed|wait)(?:[-_.:]?\d+[a-z]*)?$/i;

export interface Folding {
  role: FoldedQueue['role'];
  owners: Set<SurveyedQueue>;
}

/**
 * Finds the retry and dead-letter queues, and whose they are. Nobody consumes either kind. A retry queue's messages expire
 * into its owner. A dead-letter queue is filled only by its owners, or by the services that consume those.
 */
export function foldQueues(
  queues: ReadonlyMap<string, SurveyedQueue>,
  serviceOf: ReadonlyMap<string, string>,
): Map<SurveyedQueue, Folding> {
  const folded = new Map<SurveyedQueue, Folding>();
  const idle = [...queues.values()].filter(({ consumers }) => consumers.size === 0);
  const targetsOf = ({ name, deadLetterTargets }: SurveyedQueue): SurveyedQueue[] =>
    [...deadLetterTargets].flatMap((target) => (target !== name && queues.get(target)) || []);
  const namedAfter = (pattern: RegExp, { name }: SurveyedQueue): SurveyedQueue[] => {
    const owner = queues.get(pattern.exec(name)?.[1] ?? '');
    return owner ? [owner] : [];
  };
  const sources = new Map<SurveyedQueue, SurveyedQueue[]>(idle.map((queue) => [queue, []]));
  for (const queue of queues.values()) for (const target of targetsOf(queue)) sources.get(target)?.push(queue);

  for (const queue of idle) {
    const leadsBack = (target: SurveyedQueue): boolean => target.deadLetterTargets.has(queue.name) && !target.hasTtl;
    const named = namedAfter(RETRY_NAME, queue);
    const expiresInto = targetsOf(queue).filter(
      (target) => queue.hasTtl && (target.consumers.size > 0 || leadsBack(target)),
    );
    const owners = expiresInto.length > 0 ? expiresInto : queue.hasTtl || targetsOf(queue).length > 0 ? named : [];
    if (owners.length > 0) folded.set(queue, { role: 'retry', owners: new Set(owners) });
  }

  const ownersOf = (queue: SurveyedQueue): SurveyedQueue[] => [...(folded.get(queue)?.owners ?? [queue])];
  const retryOwners = new Set([...folded.values()].flatMap(({ owners }) => [...owners]));
  for (const queue of idle) {
    if (folded.has(queue) || retryOwners.has(queue)) continue;
    const owners = new Set([...(sources.get(queue) ?? []), ...namedAfter(DEAD_NAME, queue)].flatMap(ownersOf));
    owners.delete(queue);
    const services = new Set([...owners].flatMap(({ consumers }) => [...consumers].map((each) => serviceOf.get(each))));
    const isTheirs = [...queue.senders.keys()].every((client) => services.has(serviceOf.get(client)));
    if (owners.size > 0 && isTheirs) folded.set(queue, { role: 'dead', owners });
  }

  // An owner may have been folded since, as when a dead-letter queue passes its own dead letters on.
  for (const { owners } of folded.values()) {
    for (const owner of owners) for (const above of folded.get(owner)?.owners ?? []) owners.add(above);
  }
  const inside = new Set(folded.keys());
  for (const [queue, { owners }] of folded) {
    for (const owner of owners) if (inside.has(owner)) owners.delete(owner);
    if (owners.size === 0) folded.delete(queue);
  }
  return folded;
}
