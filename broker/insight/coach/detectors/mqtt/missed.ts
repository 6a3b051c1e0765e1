import { incomingOf, owningVhost, type Queue, type Vhost } from '../../../../core/index.ts';
import { EMPTY_TABLE } from '../../../../fields/index.ts';
import { createMatcher, type Matcher, type Rule } from '../../../../routing/index.ts';
import type { Detector } from '../../detector.ts';

/** The coach watches this many ended subscriptions in a vhost, each for this long. */
const MOST_ABSENCES = 200;
const LONGEST_ABSENCE_MS = 600_000;

/** A clean session has ended, and with it this subscription. */
interface Absence extends Rule {
  exchange: string;
  since: number;
  missed: number;
  message: number;
}

/** The key of an absence is its program and its binding key. */
type Absences = { byPlace: Map<string, Absence>; matcher: Matcher<Absence> };

const isOfSession = ({ name }: Queue): boolean => name.startsWith('mqtt-subscription-');

/** A clean MQTT session misses what is sent while it is away, and a clean start discards what a session had kept. */
export const mqttMissed: Detector = ({ findings, profiles }) => {
  const absences = new WeakMap<Vhost, Absences>();

  function take(vhost: Vhost, place: string): Absence | undefined {
    const here = absences.get(vhost);
    const absence = here?.byPlace.get(place);
    if (!here || !absence) return undefined;
    here.byPlace.delete(place);
    here.matcher.remove(absence);
    if (here.byPlace.size === 0) absences.delete(vhost);
    return absence;
  }

  function watch(vhost: Vhost, place: string, absence: Absence): void {
    take(vhost, place);
    const here = absences.get(vhost) ?? {
      byPlace: new Map<string, Absence>(),
      matcher: createMatcher('topic', EMPTY_TABLE),
    };
    absences.set(vhost, here);
    here.byPlace.set(place, absence);
    here.matcher.add(absence);
    const [oldest] = here.byPlace.size > MOST_ABSENCES ? here.byPlace.keys() : [];
    if (oldest !== undefined) take(vhost, oldest);
  }

  return {
    clientClosing(client) {
      for (const queue of client.clientId === undefined ? [] : client.exclusiveQueues) {
        for (const { key, source, destination } of [...incomingOf(queue)].slice(0, MOST_ABSENCES)) {
          const absence = {
            key,
            arguments: EMPTY_TABLE,
            destination: { kind: 'queue', name: destination.name },
          } as const;
          const place = JSON.stringify([profiles.of(client).program, key]);
          watch(owningVhost(queue), place, {
            ...absence,
            exchange: source.name,
            since: Date.now(),
            missed: 0,
            message: 0,
          });
        }
      }
    },
    published({ vhost }, message, { exchange, routingKey }) {
      const matched: Absence[] = [];
      absences.get(vhost)?.matcher.match(routingKey, message, matched);
      for (const absence of matched) {
        if (absence.exchange !== exchange.name) continue;
        absence.missed++;
        absence.message = message.traceId;
      }
    },
    mqttAsked(client, request) {
      if (request.action !== 'subscribe' || !client.vhost) return;
      const profile = profiles.of(client);
      const absence = take(client.vhost, JSON.stringify([profile.program, request.key]));
      // A retained message is how it catches up on a topic.
      if (!absence?.missed || client.vhost.retainedMessages.get(request.key)) return;
      const { missed: count, message, since } = absence;
      const facts = { topic: request.topic, awayMs: Date.now() - since };
      findings.report({ code: 'mqtt-missed', vhost: client.vhost, client: profile, count, message, facts });
    },
    queueRemoved(queue, cause, requester) {
      const isDiscarded = cause === 'deleted' && requester.client?.clientId !== undefined && isOfSession(queue);
      if (!isDiscarded || queue.ready === 0) return;
      const about = { vhost: queue.vhost, client: profiles.behind(requester), subject: 'discarded' };
      findings.report({ code: 'mqtt-missed', variant: 'discarded', ...about, count: queue.ready });
    },
    survey(vhost) {
      for (const [place, { since }] of absences.get(vhost)?.byPlace ?? [])
        if (Date.now() - since > LONGEST_ABSENCE_MS) take(vhost, place);
      return [];
    },
  };
};
