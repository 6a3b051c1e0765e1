import type { BindingVerdict, Explanation, Hint } from '../../../../contract/index.ts';
import {
  type Exchange,
  explainRoute,
  findRoute,
  type Message,
  owningVhost,
  type Queue,
  type QueueHost,
  recordRoute,
  REPLY_TO,
  type Requester,
  type Route,
  type Vhost,
} from '../../../../core/index.ts';
import { topicWords } from '../../../../routing/index.ts';
import type { Detector } from '../../detector.ts';
import type { Advice, Case } from '../../findings.ts';
import { isDeclarable, queueFix } from '../../fixes.ts';
import { LossCounter } from '../../loss-counter.ts';
import { onceDeclared } from '../../memory.ts';
import { speaksAmqp10 } from '../../refusals/amqp10.ts';
import { keyMistake } from '../topology/binding-keys.ts';

/** Celery broadcasts events and commands to whoever happens to listen, which is often nobody. */
const BEST_EFFORT = /^celeryev$|\.pidbox$/;
/** Missing queues get a finding each up to this many in a vhost, and share the default exchange's from then on. */
const MOST_MISSING_QUEUES = 20;
const LATE_WITHIN_MS = 600_000;

interface Drop {
  current: Case;
  routingKey: string;
  message: Pick<Message, 'flags' | 'properties'>;
  at: number;
}

function asksTooMuchOfStar(pattern: string, key: string): boolean {
  const words = topicWords(pattern);
  return words.includes('*') && !words.includes('#') && words.length !== topicWords(key).length;
}

function missHints({ routingKey: bound, destination, detail }: BindingVerdict, key: string): Hint[] {
  if (detail.kind === 'headers') {
    return detail.headers
      .filter(({ result }) => result === 'type')
      .map(({ expected, actual }) => ({
        code: 'header-type',
        facts: { header: expected.name, expected: expected.type, actual: actual?.type ?? '' },
      }));
  }
  const hints: Hint[] = [{ code: 'nearest-binding', facts: { routingKey: bound, destination } }];
  const wrong =
    detail.kind === 'topic' ? detail.words.filter(({ matched }) => !matched) : [{ pattern: bound, words: [key] }];
  if (wrong.every(({ pattern, words }) => pattern?.toLowerCase() === words.join('.').toLowerCase())) {
    hints.push({ code: 'letter-case', facts: {} });
  }
  const literal = keyMistake(detail.kind, bound);
  if (literal) hints.push({ code: literal, facts: {} });
  else if (detail.kind === 'topic' && asksTooMuchOfStar(bound, key))
    hints.push({ code: 'star-is-one-word', facts: {} });
  return /[*#]/.test(key) ? [...hints, { code: 'wildcard-in-key', facts: {} }] : hints;
}

/** Names the binding that came nearest, and offers one with the very key to the same queue. */
export function adviseOnMiss({ bindings, nearestMiss, routingKey, omitted }: Explanation, vhost: Vhost): Advice {
  if (bindings.length + omitted === 0) return { hints: [{ code: 'no-bindings', facts: {} }] };
  const nearest = bindings.find(({ id }) => id === nearestMiss);
  if (!nearest) return {};
  const queue = nearest.destinationKind === 'queue' ? vhost.queues.get(nearest.destination) : undefined;
  const canBind =
    queue && !queue.owner && nearest.source !== '' && nearest.detail.kind !== 'headers' && !/[*#]/.test(routingKey);
  const fix = canBind ? ({ action: 'bind', exchange: nearest.source, queue: queue.name, routingKey } as const) : null;
  return { hints: missHints(nearest, routingKey), fix };
}

export const readsKeys = ({ routingType }: Exchange): boolean => routingType === 'direct' || routingType === 'topic';

function variantFor(exchange: Exchange): Advice['variant'] {
  if (exchange.name === '') return 'by-name';
  if (exchange.routingType === 'headers') return 'headers';
  return readsKeys(exchange) ? undefined : 'keyless';
}

function alternateHints({ exchange: { name, alternateExchange: alternate, vhost }, hops }: Route): Hint[] {
  // An alternate is not tried once a binding has matched, even one to an exchange that leads nowhere.
  if (name === '' || hops[0]?.matched.length) return [];
  if (alternate === undefined) return [{ code: 'use-alternate', facts: {} }];
  return [{ code: vhost.exchanges.has(alternate) ? 'alternate-missed' : 'alternate-missing', facts: { alternate } }];
}

/** No queue takes a message and it is not returned, perhaps because a binding or a queue came too late. */
export const unroutable: Detector = ({ findings, profiles, memory }) => {
  const losses = new LossCounter(findings);
  const releases = new LossCounter(findings);
  const lastDrops = new WeakMap<Exchange, Drop>();
  const missingQueues = new WeakMap<QueueHost, Map<string, object>>();

  function isReplyToGoneCaller({ exchange: { vhost }, routingKey }: Route, message: Message): boolean {
    if (routingKey.startsWith(REPLY_TO) || routingKey.startsWith('amq.gen-')) return true;
    return (
      message.properties.correlationId !== undefined && memory.departureOf(vhost, 'queue', routingKey) !== undefined
    );
  }

  function missingQueue({ exchange: { vhost }, routingKey }: Route): object | undefined {
    const places = missingQueues.get(vhost) ?? new Map<string, object>();
    if (places.size === 0) missingQueues.set(vhost, places);
    if (!places.has(routingKey) && places.size < MOST_MISSING_QUEUES) places.set(routingKey, {});
    return places.get(routingKey);
  }

  /** Every AMQP 1.0 publisher is told `released`, whether or not it has asked, so many never look. */
  function noteReleased(requester: Requester, message: Message, route: Route): void {
    const { exchange, routingKey } = route;
    const { name } = exchange;
    const vhost = owningVhost(exchange);
    releases.count(exchange, message.traceId, () => {
      const recorded = recordRoute(route, message);
      const advise = (): Advice =>
        name === ''
          ? { hints: memory.whyMissing(vhost, 'queue', routingKey, requester.user, true) }
          : adviseOnMiss(explainRoute(recorded, vhost), vhost);
      return {
        code: 'released',
        vhost,
        client: profiles.behind(requester),
        exchange: name,
        facts: { routingKey },
        advise,
      };
    });
  }

  function cameLate(exchange: Exchange, queue: Queue | Exchange): void {
    const drop = lastDrops.get(exchange);
    if (!drop) return;
    const lateMs = Date.now() - drop.at;
    const [taker] = lateMs < LATE_WITHIN_MS ? findRoute(exchange, drop.routingKey, drop.message).queues : [];
    if (taker || lateMs >= LATE_WITHIN_MS) lastDrops.delete(exchange);
    if (taker === queue) findings.amend(drop.current, { code: 'bound-too-late', facts: { queue: queue.name, lateMs } });
  }

  return {
    unroutable({ requester, vhost }, message, route, returned) {
      const { exchange, routingKey } = route;
      const byName = exchange.name === '';
      const isAmqp10 = speaksAmqp10(requester.client);
      if (returned && !isAmqp10) return;
      if (byName ? isReplyToGoneCaller(route, message) : BEST_EFFORT.test(exchange.name)) return;
      if (returned) noteReleased(requester, message, route);
      if (returned || message.retained) return;
      const missing = byName ? missingQueue(route) : undefined;
      const current = losses.count(missing ?? exchange, message.traceId, () => {
        const about = { vhost, client: profiles.behind(requester), exchange: exchange.name, facts: { routingKey } };
        if (missing) {
          const advise = (): Advice => ({ hints: memory.whyMissing(vhost, 'queue', routingKey, requester.user, true) });
          return {
            code: 'no-queue-for-key',
            variant: isDeclarable(routingKey) ? undefined : 'unnamable',
            ...about,
            subject: routingKey,
            fix: queueFix(vhost, routingKey, memory),
            advise,
            isOver: onceDeclared('queue', routingKey),
          };
        }
        const recorded = recordRoute(route, message);
        const precautions: Hint[] = [
          ...(requester.client && !isAmqp10 && requester.client.clientId === undefined
            ? [{ code: 'hear-of-drops', facts: {} } as const]
            : []),
          ...alternateHints(route),
        ];
        function advise(): Advice {
          const { hints = [], fix } = byName ? {} : adviseOnMiss(explainRoute(recorded, vhost), vhost);
          return { hints: [...hints, ...precautions], fix: fix ?? null };
        }
        return { code: 'unroutable', variant: variantFor(exchange), ...about, advise };
      });
      if (message.traceId === 0) return;
      lastDrops.set(exchange, {
        current,
        routingKey,
        message: { flags: message.flags, properties: message.properties },
        at: Date.now(),
      });
    },

    bindingAdded: ({ source, destination }) => cameLate(source, destination),
    queueAdded(queue) {
      missingQueues.get(queue.vhost)?.delete(queue.name);
      cameLate(owningVhost(queue).defaultExchange, queue);
    },
  };
};
