import { type Client, type Exchange, type Observer, type Queue, REPLY_TO } from '../../../core/index.ts';
import type { Diagnose, Tools } from '../detector.ts';
import { type Advice, type Case, placeOf } from '../findings.ts';
import { isDeclarable, queueFix } from '../fixes.ts';
import { onceDeclared } from '../memory.ts';
import { speaksAmqp10 } from './amqp10.ts';
import { unknownVhost } from './connecting.ts';

/** A program that asks this often for something that is never there is waiting for it, not checking. */
const MOST_PROBES = 3;

/** Something is used before anything has declared it. */
export function missingObjects(tools: Tools): { diagnose: Diagnose; observer: Observer } {
  const { findings, memory, profiles } = tools;
  /** It holds, by channel number, the failed publish whose followers are being discarded. */
  const failedPublishes = new WeakMap<Client, Map<number, { current: Case; facts: { publishes: number } }>>();

  function followPublishes(client: Client, channel: number, current: Case): void {
    const byChannel = failedPublishes.get(client) ?? new Map<number, never>();
    failedPublishes.set(client, byChannel.set(channel, { current, facts: { publishes: 0 } }));
  }

  const diagnose: Diagnose = (refusal) => {
    const { client, session, error, request } = refusal;
    const { vhost, user } = client;
    const { kind, name = '' } = error.facts;
    if (kind === 'vhost') return unknownVhost(refusal, tools);
    if (!vhost || !session || (kind !== 'queue' && kind !== 'exchange')) return undefined;
    if (kind === 'queue' && name === REPLY_TO) return { code: 'direct-reply-to', variant: 'not-a-queue' };
    const isOver = onceDeclared(kind, name);
    const reserved = isDeclarable(name) ? undefined : 'reserved';
    // Any declare of a reply address only asks whether its caller is still there.
    const isOfCaller = name.startsWith(REPLY_TO) && request?.action === 'declare-queue';
    const isPassive = isOfCaller || (request !== undefined && 'passive' in request && request.passive);
    if (isPassive) {
      const probe = { code: 'passive-probe', [kind]: name, variant: reserved, isOver } as const;
      const probes = findings.find({ ...probe, vhost, client: profiles.of(client) })?.finding.count ?? 0;
      if (probes < MOST_PROBES - 1 || isOfCaller) return probe;
    }
    const variant = speaksAmqp10(client) ? 'link' : (reserved ?? (isPassive ? 'passive' : undefined));
    const isPublish = request?.action === 'publish';
    const advise = (): Advice => ({ hints: memory.whyMissing(vhost, kind, name, user, isPublish) });
    if (kind === 'queue')
      return { code: 'missing-queue', variant, queue: name, fix: queueFix(vhost, name, memory), advise, isOver };
    return {
      code: 'missing-exchange',
      variant: variant ?? (isPublish ? 'publish' : undefined),
      exchange: name,
      advise,
      isOver,
      reported: (current) => followPublishes(client, session.number, current),
    };
  };

  /** They go at once, or a program that checks, creates and deletes in quick rounds would seem to be waiting. */
  function forgetProbes(target: Queue | Exchange): void {
    findings.withdraw(findings.find({ code: 'passive-probe', ...placeOf(target) }));
  }

  const observer: Observer = {
    queueAdded: forgetProbes,
    exchangeAdded: forgetProbes,
    publishDiscarded(client, number, after) {
      const failed = after === 'channel' ? failedPublishes.get(client)?.get(number) : undefined;
      if (!failed) return;
      const { current, facts } = failed;
      if (++facts.publishes === 1) findings.amend(current, { code: 'discarded-after', facts });
      else findings.add(current, 0);
    },
    // The number now names another channel, whose discards have another cause.
    sessionOpened: ({ client, number }) => failedPublishes.get(client)?.delete(number),
  };
  return { diagnose, observer };
}
